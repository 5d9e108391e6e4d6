import { deepStrictEqual } from 'node:assert';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { concat, EMPTY, from, map, NEVER, of, range, take, throwError } from 'rxjs';
import {
  diagnose,
  earlyStopping,
  fromLoop,
  moments,
  scanClassification,
  scanMoments,
  serializeStats,
} from 'rxjs-metrics';
import { readLog, readParams, recordRun, writeLog } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect } from '../support/assertions.js';
import { runCommand } from '../support/command.js';
import { compared, folderWith, until } from '../support/logs.js';

const losses = (...values: number[]) => from(values).pipe(map((loss, step) => ({ step, metrics: { loss } })));
const described = (...path: string[]) => JSON.parse(readFileSync(join(...path, 'rxjs-metrics.json'), 'utf8'));
const entriesOf = (...path: string[]): Promise<any[]> => collect(readLog(join(...path)));
const scalar = (...values: number[]) => moments(values, { featureAxis: null });
const program = (body: string) => [
  '--input-type=module',
  '-e',
  `import { map, range, tap } from 'rxjs'; import { recordRun } from 'rxjs-metrics/node'; import fs from 'node:fs'; ${body}`,
];

test('compare names the winner of a recorded sweep, with its parameters and how each run ended', async () => {
  const root = folderWith();
  const record = (name: string, lr: number) => recordRun<any>(root, { name, params: { adam: { lr }, seed: 1 } });
  await collect(losses(4, 3, 2).pipe(record('slow', 0.01)));
  const fast$ = fromLoop([3, 1, 2, 0].entries(), ([step, loss]) => ({ step, loss }));
  await collect(fast$.pipe(record('fast', 0.1), earlyStopping({ select: 'loss', patience: 1 })));
  const crash$ = throwError(() => new RangeError('out of memory'));
  await assertFails(concat(losses(9), crash$).pipe(record('big', 1)), 'RangeError', 'out of memory');
  const running = concat(losses(5), NEVER).pipe(record('late', 0.5)).subscribe();

  const { stdout, stderr } = await runCommand(['compare', root]);
  running.unsubscribe();
  assert.is(stderr, '');
  assert.equal(
    stdout
      .split('\n')
      .slice(2, -1)
      .map((line) => line.replace(/ +/g, ' ')),
    [
      'run adam/lr best step last state',
      'fast 0.1 1 1 2 finished',
      'slow 0.01 2 2 2 finished',
      'late 0.5 5 0 5 running',
      'big 1 9 0 9 failed',
      '',
      'big failed: RangeError: out of memory',
    ],
  );
  assert.equal(
    ['slow', 'fast', 'big', 'late'].map((name) => described(root, name).state),
    ['finished', 'stopped', 'failed', 'unsubscribed'],
  );
});

test('a run that an error further down the pipe has ended is not shown as finished', async () => {
  const root = folderWith();
  const crash = map(() => {
    throw new RangeError('no room');
  });
  await assertFails(fromLoop([3, 2], (loss) => ({ loss })).pipe(recordRun(root), crash), 'RangeError', 'no room');
  assert.is((await compared(root)).rows[0].state, 'unknown');
});

test('a run that another subscriber stops early is stopped, and one with no entry is listed', async () => {
  const root = folderWith();
  const run = fromLoop([3, 4, 5, 6], (loss) => ({ loss }));
  await Promise.all([
    collect(run.pipe(recordRun(root))),
    collect(run.pipe(earlyStopping({ select: 'loss', patience: 1 }))),
  ]);
  assert.equal([described(root, 'run-1').state, (await entriesOf(root, 'run-1')).length], ['stopped', 2]);
  await collect(EMPTY.pipe(recordRun(root)));
  assert.equal(
    (await compared(root)).rows.map(({ run, reason }) => [run, reason]),
    [
      ['run-1', undefined],
      ['run-2', 'its log has no values'],
    ],
  );
});

test('its log is that of writeLog, its values pass unchanged, and a synchronous source stops with it', async () => {
  const root = folderWith();
  const inputs: any[] = [
    { epoch: 3, loss: NaN, done: true },
    null,
    2,
    { step: 7, phase: 'a', time: 5, metrics: { x: -0 } },
  ];
  const passed = await collect(from(inputs).pipe(recordRun(root), writeLog(join(root, 'plain.jsonl'))));
  assert.ok(passed.every((value, index) => value === inputs[index]));
  assert.is(readFileSync(join(root, 'run-1/metrics.jsonl'), 'utf8'), readFileSync(join(root, 'plain.jsonl'), 'utf8'));
  await collect(range(0, Infinity).pipe(recordRun(root), take(3)));
  assert.is((await entriesOf(root, 'run-2')).length, 3);
});

test('snapshots and layers come back to the bit, and the numbers of an evaluation can be ranked', async () => {
  const root = folderWith();
  const [val] = await collect(
    of({ predictions: [0, 1, 1, 1], targets: [0, 1, 1, 0] }).pipe(
      scanClassification({ task: 'binary', from: 'labels' }),
    ),
  );
  const [weights, bias] = [scalar(1, 2, 6), scalar(NaN)];
  const layers = { dense: { weights, gradients: undefined }, output: { weights: bias } };
  await collect(
    of<any[]>({ step: 0, phase: 'epoch', val, layers }, { step: 1, metrics: { loss: 2, weights }, bias }).pipe(
      recordRun(root),
    ),
  );
  const [first, second] = await entriesOf(root, 'run-1');
  assert.equal([first.phase, first.metrics['val/accuracy'], second.metrics.loss], ['epoch', 0.75, 2]);
  assert.equal(
    [first.snapshots.val, second.snapshots, first.layers.dense, first.layers.output].map((stats) =>
      serializeStats(stats),
    ),
    [val, { bias, weights }, { weights }, { weights: bias }].map((stats: any) => serializeStats(stats)),
  );
  const { rows } = await compared(root, '--best', 'val/accuracy');
  assert.equal(rows[0].metrics['val/accuracy'].max, 0.75);
  assert.not.ok(Object.keys(rows[0].metrics).some((name) => /snapshot|layers|version/.test(name)));

  await collect(of(1, 3).pipe(scanMoments(), recordRun(root)));
  assert.equal(
    (await entriesOf(root, 'run-2')).map(({ step, snapshots }) => [step, snapshots.value.mean]),
    [
      [0, 1],
      [1, 2],
    ],
  );
});

test('diagnose finds in a recorded run the layer that it finds in the live one', async () => {
  const root = folderWith();
  const entryAt = (step: number) => ({
    step,
    metrics: { loss: step < 5 ? 1 : NaN },
    layers: { first: { weights: scalar(step < 6 ? 1 : NaN) }, second: { weights: scalar(step < 5 ? 1 : NaN) } },
  });
  const live = await collect(range(0, 9).pipe(map(entryAt), recordRun(root), diagnose()));
  assert.equal([live[0].problem, live[0].layer, live[0].step], ['non-finite', 'second', 5]);
  assert.equal(await collect(readLog(join(root, 'run-1')).pipe(diagnose())), live);
});

test('frequent snapshots are thinned, but no number, no rare snapshot, not the last and not the first NaN', async () => {
  const root = folderWith();
  const row = Float64Array.from({ length: 2000 }, (_, index) => Math.sqrt(index));
  const wide = moments({ data: row, shape: [1, row.length] });
  const count = 1001;
  const entryAt = (step: number) => ({
    step,
    metrics: { loss: step, wide, rare: step % 100 === 0 ? scalar(step) : undefined },
    layers: { dense: { activations: wide, weights: scalar(step < 777 ? 1 : NaN) } },
  });
  await collect(range(0, count).pipe(map(entryAt), recordRun(root)));
  const entries = await entriesOf(root, 'run-1');
  const stepsWith = (has: (entry: any) => unknown) => entries.filter(has).map(({ step }) => step);
  assert.is(stepsWith(({ metrics }) => 'loss' in metrics).length, count);
  assert.is(stepsWith(({ snapshots }) => snapshots?.rare).length, 11);
  assert.equal(
    [stepsWith(({ snapshots }) => snapshots?.wide).at(-1), stepsWith(({ layers }) => layers).at(-1)],
    [1000, 1000],
  );
  assert.is(stepsWith(({ layers }) => Number.isNaN(layers?.dense.weights.mean))[0], 777);
  // At n snapshots to 2 MiB, k halvings last for n (2^k - 1) steps.
  const halvings = Math.ceil(Math.log2((count * serializeStats(wide).length) / 2 ** 21 + 1));
  assert.ok(statSync(join(root, 'run-1/metrics.jsonl')).size < 2 * (halvings + 0.5) * 2 ** 21);
});

test('a snapshot too large for a line is named in the run, and two that overflow a line are both kept', async () => {
  const root = folderWith();
  const sized = (length: number) =>
    moments({ data: Float64Array.from({ length }, (_, index) => Math.sqrt(index + 0.5)), shape: [1, length] });
  const large = sized(70_000);
  await collect(of({ loss: 1, a: large, b: large, huge: sized(200_000) }).pipe(recordRun(root)));
  const entries = await entriesOf(root, 'run-1');
  assert.equal(
    entries.map(({ snapshots }) => Object.keys(snapshots)),
    [['a'], ['b']],
  );
  assert.match((await compared(root)).rows[0].message, /Too large .*huge/);
});

test('a run that is killed keeps every entry that it emitted, and is not finished', async () => {
  const root = folderWith();
  const child = spawn(
    process.execPath,
    program(`range(0, Infinity).pipe(map((step) => ({ step, loss: 1 / (step + 1) })), recordRun(process.argv[1]))
      .subscribe(({ step }) => fs.appendFileSync(process.argv[1] + '/.emitted', step + '\\n'));`).concat(root),
  );
  const emitted = join(root, '.emitted');
  try {
    await until(() => existsSync(emitted) && statSync(emitted).size > 5000);
  } finally {
    child.kill('SIGKILL');
  }
  await once(child, 'exit');
  const steps = readFileSync(emitted, 'utf8').split('\n').slice(0, -1).map(Number);
  assert.equal((await entriesOf(root, 'run-1')).map(({ step }) => step).slice(0, steps.length), steps);
  assert.is((await compared(root)).rows[0].state, 'running');
});

test('runs that start at once, in one process or several, never share a folder or touch an old one', async () => {
  const root = folderWith({ 'same/notes.md': 'mine', 'run-7': 'a file' });
  const body = `const [, root, worker] = process.argv;
    fs.writeFileSync(root + '/.ready' + worker, '');
    while (fs.readdirSync(root).filter((name) => name.startsWith('.ready')).length < 3);
    for (let n = 0; n < 10; n++) for (const name of ['same', undefined])
      range(0, 3).pipe(map(() => ({ loss: Number(worker) })), recordRun(root, { name, params: { worker } })).subscribe();`;
  await Promise.all(
    ['1', '2', '3'].map((worker) => promisify(execFile)(process.execPath, [...program(body), root, worker])),
  );
  const { rows } = await compared(root);
  assert.is(rows.length, 60);
  for (const { params, metrics } of rows) {
    assert.equal([metrics.loss.count, metrics.loss.min, metrics.loss.max], [3, +params.worker, +params.worker]);
  }
  assert.equal(readdirSync(join(root, 'same')), ['notes.md']);

  const twice = folderWith();
  const recorded$ = concat(losses(1), NEVER).pipe(recordRun(twice, { name: 'a' }));
  for (const subscription of [recorded$.subscribe(), recorded$.subscribe()]) subscription.unsubscribe();
  assert.equal(readdirSync(twice), ['a', 'a-2']);
});

test('any name stays in the folder, and is found under that name', async () => {
  const outside = folderWith();
  const root = join(outside, 'runs');
  const names = [
    '../up',
    '/etc/x',
    '..',
    '.hidden',
    'a\\b:c',
    'NUL',
    'node_modules',
    'checkpoint-5',
    'version_0',
    'x~',
    'lr=0.1',
    '\x1b[2J\0',
    '模型🙂',
    'é'.repeat(300),
    '-o',
    'files',
    'train',
    'x.synced',
    '__proto__',
  ];
  for (const name of names) await collect(losses(1).pipe(recordRun(root, { name })));
  assert.equal([readdirSync(outside), readdirSync(root).length], [['runs'], names.length]);
  assert.equal((await compared(root)).rows.map(({ run }) => run).sort(), names.sort());
  assert.ok(existsSync(join(root, 'lr=0.1')));
});

test('parameters keep their types, and no secret reaches the disk', async () => {
  const root = folderWith();
  const params = {
    sizes: [2, 3],
    clip: Infinity,
    none: null,
    on: false,
    id: '007',
    hub: { apiKey: 'hunter2' },
    db: 'pg://me:hunter2@db/x',
  };
  await assertFails(
    throwError(() => new Error('GET /?token=hunter2 failed')).pipe(recordRun(root, { params })),
    'Error',
  );
  assert.equal(await readParams(join(root, 'run-1')), {
    sizes: '[2,3]',
    clip: 'Infinity',
    on: false,
    id: '007',
    'hub/apiKey': '***',
    db: 'pg://***@db/x',
  });
  assert.is(described(root, 'run-1').message, 'GET /?token=*** failed');
});

test('bad options fail at the call, and a bad input fails the run after what came before', async () => {
  const root = folderWith({ file: '' });
  assertThrows(() => recordRun(root, { lr: 1 } as any), 'TypeError', 'recordRun', 'lr');
  assertThrows(() => recordRun(root, { params: { act: Math.tanh } }), 'TypeError', 'params', 'act');
  assertThrows(() => recordRun(root, { params: { text: 'x'.repeat(2 ** 20) } }), 'RangeError', '512 KiB');
  assert.equal(readdirSync(root), ['file']);
  await assertFails(of(1).pipe(recordRun(join(root, 'file/runs'))), 'Error', 'recordRun', 'file');
  await assertFails(of<any[]>({ loss: 1 }, { loss: [1, 2] }).pipe(recordRun(root)), 'TypeError', 'input 1', 'loss');
  assert.equal([described(root, 'run-1').state, (await entriesOf(root, 'run-1')).length], ['failed', 1]);
});

test('a run from a newer release says so, and numbers that another trainer logs under layers stay metrics', async () => {
  const root = folderWith({ 'other.jsonl': '{"step":1,"metrics":{"loss":2},"layers":{"a":{"norm":3}}}\n' });
  deepStrictEqual((await entriesOf(root, 'other.jsonl'))[0].metrics, { 'metrics/loss': 2, 'layers/a/norm': 3 });
  rmSync(join(root, 'other.jsonl'));
  await collect(losses(1).pipe(recordRun(root)));
  writeFileSync(join(root, 'run-1/rxjs-metrics.json'), JSON.stringify({ ...described(root, 'run-1'), version: 2 }));
  assert.match((await compared(root)).stderr, /got version 2; upgrade rxjs-metrics/);
  writeFileSync(
    join(root, 'run-1/rxjs-metrics.json'),
    JSON.stringify({ ...described(root, 'run-1'), version: 1, state: 'done' }),
  );
  assert.match((await compared(root)).stderr, /expected a state among .*finished.*got "done"/);
});

test.run();
