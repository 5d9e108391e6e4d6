import { appendFileSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readLog, readParams, type LogEntry } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, collect } from '../support/assertions.js';
import {
  event,
  field,
  fileBelow,
  fileWith,
  float64,
  folderWith,
  put,
  realRuns,
  record,
  until,
} from '../support/logs.js';
import { findRuns } from '../support/runs.js';

const seriesOf = (entries: LogEntry[], name: string) =>
  entries.filter(({ metrics }) => name in metrics).map(({ step, metrics }) => [step, metrics[name]]);

async function readWarned(path: string) {
  const warnings: string[] = [];
  const entries = await collect(readLog(path, { onWarning: (message) => warnings.push(message) }));
  return { entries, warnings };
}

const statusOf = { tensorboard: 'finished', mlruns: 'finished', wandb: 'finished', lightning: undefined };
for (const [writer, status] of Object.entries(statusOf)) {
  test(`a run in ${writer} gives the values, the parameters and the status that it was written with`, async () => {
    const runs = await findRuns([realRuns(`sweep/${writer}`)], {});
    assert.is(runs.length, 5);
    const run = runs.find(({ name }) => name.startsWith('wild-1'))!;
    // PyTorch writes true as 1.
    const params = { lr: 8, seed: 1, amp: writer === 'tensorboard' ? 1 : true, 'model/name': 'mlp' };
    assert.equal([run.params, await readParams(run.path), run.status], [params, params, status]);
    const { entries, warnings } = await readWarned(run.path);
    assert.equal(seriesOf(entries, 'val/loss').join(' '), '1,4 3,512 5,NaN');
    assert.equal(seriesOf(entries, 'train/loss').join(' '), '0,4 1,3.5 2,3 3,2.5 4,2 5,1.5');
    assert.equal(new Set(entries.flatMap(({ metrics }) => Object.keys(metrics))), new Set(['train/loss', 'val/loss']));
    assert.equal(warnings, []);
    if (writer !== 'lightning') assert.ok(entries.every(({ time }) => time! > 1e12 && time! < 1e13));
  });
}

test('a run that was killed while it wrote gives every value up to there, and is still running', async () => {
  const runs = await findRuns([realRuns('killed')], {});
  assert.equal(
    runs.map(({ status }) => status),
    ['running', undefined, 'running'],
  );
  for (const { path } of runs) {
    const { entries, warnings } = await readWarned(path);
    assert.ok(entries.length > 15);
    assert.equal(
      seriesOf(entries, 'loss'),
      entries.map((_, step) => [step, step]),
    );
    assert.ok(warnings.every((warning) => warning.includes('is cut off')));
  }
});

const wandbFile = fileBelow(realRuns('features'), /\.wandb$/);

test('Weights & Biases gives nested metrics, histograms, records longer than a block and late parameters', async () => {
  const entries = await collect(readLog(wandbFile, { histograms: true }));
  assert.equal(
    entries.map((entry) => ({ ...entry, time: 0 })),
    [
      {
        step: 0,
        time: 0,
        metrics: { loss: NaN, 'val/acc': 0.5 },
        histograms: { weights: { edges: [0, 1, 2, 3, 4], counts: [1, 2, 1, 4] } },
      },
      { step: 1, time: 0, epoch: 1, metrics: { loss: Infinity } },
    ],
  );
  assert.not.ok('histograms' in (await collect(readLog(wandbFile)))[0]);
  const params = { layers: '[8,4]', 'optimizer/lr': 0.5, late: 7 };
  assert.equal(await findRuns([realRuns('features')], {}), [
    { name: 'features', path: dirname(wandbFile), params, status: 'failed' },
  ]);
});

test('a run file of another version is refused by name, damage is an error, and a hole is a warning', async () => {
  const bytes = readFileSync(fileBelow(realRuns('killed'), /\.wandb$/));
  const changed = (change: (copy: Buffer) => unknown) => {
    const copy = Buffer.from(bytes);
    change(copy);
    return fileWith(copy);
  };
  await assertFails(readLog(changed((copy) => (copy[6] = 2))), 'FormatError', 'Weights & Biases', 'version 2');
  await assertFails(readLog(changed((copy) => (copy[bytes.indexOf('loss')] ^= 1))), 'FormatError', 'checksum');
  const whole = await readWarned(fileWith(bytes));
  const holed = await readWarned(changed((copy) => copy.fill(0, 8192, 12288)));
  assert.match(holed.warnings[0], 'NUL bytes');
  assert.ok(holed.entries.length < whole.entries.length);
  assert.equal([holed.entries[0], holed.entries.at(-1)], [whole.entries[0], whole.entries.at(-1)]);
});

test("TensorBoard's histograms are the bins that TensorBoard shows", async () => {
  const expected: Record<string, number[][]> = JSON.parse(readFileSync(realRuns('histograms.expected.json'), 'utf8'));
  const entries = await collect(readLog(realRuns('histograms'), { histograms: true }));
  for (const [at, name] of ['even', 'default'].entries()) {
    const { edges, counts } = entries[at].histograms![name];
    assert.equal([entries[at].step, entries[at].metrics], [at + 1, {}]);
    // TensorBoard rounds them to float32.
    assertClose(
      counts.flatMap((count, bin) => [edges[bin], edges[bin + 1], count]),
      expected[name].flat(),
      1e-7,
    );
  }
  const withoutHistograms = await collect(readLog(realRuns('histograms')));
  assert.equal(
    withoutHistograms.map(({ metrics }) => metrics),
    [{ 'hparam/score': 0.75 }],
  );
});

test('a histogram may be a tensor, whose plugin only its first value names', async () => {
  const tensor = field(8, [8, 2], field(4, float64(0, 1, 5, 1, 3, 7)));
  const plugin = field(9, field(1, field(1, 'histograms')));
  const file = fileWith(
    Buffer.concat([record(event(1, field(1, 'w'), tensor, plugin)), record(event(2, field(1, 'w'), tensor))]),
  );
  const histograms = { w: { edges: [0, 1, 3], counts: [5, 7] } };
  assert.equal(
    await collect(readLog(file, { histograms: true })),
    [1, 2].map((step) => ({ step, metrics: {}, histograms })),
  );
});

test("Lightning's session, which ends before it trains, gives parameters and no status", async () => {
  const [run] = await findRuns([realRuns('lightning-board')], {});
  assert.equal([run.params, run.status], [{ lr: 0.25, betas: '[0.5,0.75]', data: 'data' }, undefined]);
});

test("MLflow's old and new lines are read, and its text becomes what it spells", async () => {
  const texts = { a: '1e-05', b: 'False', c: '007', d: "['x', 2]", e: 'None', f: '12345678901234567890', g: '' };
  const root = folderWith({
    'r/meta.yaml': 'status: 4\n',
    'r/tags/mlflow.runName': 'old',
    'r/metrics/loss': '1000 2.5\n2000 -inf 3 my data 9ab\n3000 1.',
    'r/metrics/acc': '1000 1 0\n',
    ...Object.fromEntries(Object.entries(texts).map(([key, text]) => [`r/params/${key}`, text])),
  });
  const [run] = await findRuns([root], {});
  const params = { a: 1e-5, b: false, c: '007', d: '["x",2]', f: texts.f, g: '' };
  assert.equal(run, { name: 'old', path: join(root, 'r'), params, status: 'failed' });
  const { entries, warnings } = await readWarned(run.path);
  assert.equal(seriesOf(entries, 'loss'), [
    [0, 2.5],
    [3, -Infinity],
  ]);
  assert.match(warnings.join(), 'line 3 is cut off');
  assert.equal(seriesOf(await collect(readLog(run.path, { columns: ['acc'] })), 'acc'), [[0, 1]]);
  await assertFails(readLog(run.path, { columns: ['lr'] }), 'FormatError', '"lr"', '"acc", "loss"');
});

test("MLflow's deleted runs, logged models and artifacts are no runs, and two runs never share a name", async () => {
  const runWith = (folder: string, meta: string) => ({
    [`${folder}/meta.yaml`]: meta,
    [`${folder}/metrics/loss`]: '1 1 0\n',
  });
  const root = folderWith({
    ...runWith('a', 'run_name: same'),
    ...runWith('b', 'run_name: same'),
    ...runWith('c', 'lifecycle_stage: deleted'),
    ...runWith('models/m-1', 'model_id: m-1'),
    'a/artifacts/metrics.csv': 'step,loss\n1,1\n',
  });
  const runs = await findRuns([root], {});
  assert.equal(
    runs.map(({ name }) => name),
    ['same', 'same (b)'],
  );
});

test('the runs of MLflow and of Weights & Biases are followed as they grow', async () => {
  const bytes = readFileSync(wandbFile);
  const root = folderWith({ 'w/run-a.wandb': bytes.subarray(0, 7), 'm/meta.yaml': '', 'm/metrics/loss': '1 9 0\n2 8' });
  const seen: string[] = [];
  const subscriptions = ['w', 'm'].map((run) =>
    readLog(join(root, run), { follow: true }).subscribe(({ step, metrics }) =>
      seen.push(`${run}${step} ${Object.values(metrics)}`),
    ),
  );
  try {
    await until(() => seen.length === 1);
    appendFileSync(join(root, 'w/run-a.wandb'), bytes.subarray(7, 20_000));
    appendFileSync(join(root, 'm/metrics/loss'), ' 1\n');
    await until(() => seen.length === 3);
    appendFileSync(join(root, 'w/run-a.wandb'), bytes.subarray(20_000));
    put(join(root, 'm/metrics/val/acc'), '3 0.5 2\n');
    await until(() => seen.length === 5);
    assert.equal(seen.sort(), ['m0 9', 'm1 8', 'm2 0.5', 'w0 NaN,0.5', 'w1 Infinity']);
  } finally {
    for (const subscription of subscriptions) subscription.unsubscribe();
  }
});

test.run();
