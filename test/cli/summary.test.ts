import { from, lastValueFrom } from 'rxjs';
import { moments, scanCovariance, scanHistogram, scanQuantiles, serializeStats } from 'rxjs-metrics';
import { encodeStats } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose } from '../support/assertions.js';
import { assertRefusal, runCommand } from '../support/command.js';
import { folderWith, record, scalarRecord } from '../support/logs.js';

async function summary(input: string | Uint8Array, ...flags: string[]) {
  const { status, stdout, stderr } = await runCommand(['summary', '-', ...flags], { input });
  assert.equal([status, stderr], [0, '']);
  return stdout;
}
const summaryJson = async (input: string | Uint8Array, ...flags: string[]) =>
  JSON.parse(await summary(input, '--json', ...flags));

test('summary prints a row and a sparkline for each metric', async () => {
  const expected = [
    '4 entries, from step 1 to step 4',
    '',
    'metric  count  non-finite  last  mean    std  min  max  trend',
    'loss        4           1     1     3  1.633    1    5  █▅!▁',
    '損失        1           0     2     2      0    2    2  ▁',
  ];
  assert.is(await summary('step,loss,損失\n1,5,2\n2,3,\n3,nan,\n4,1,\n'), `${expected.join('\n')}\n`);
});

test('--json counts non-finite values and leaves them out of the values', async () => {
  const values = await summaryJson('Step;__proto__;lost\n1;1,5;nan\n2;2,5;\n3;-inf;\n');
  assert.equal(Object.entries(values), [
    ['__proto__', { count: 3, nonFinite: 1, last: '-Infinity', mean: 2, std: 0.5, min: 1.5, max: 2.5 }],
    ['lost', { count: 1, nonFinite: 1, last: 'NaN', mean: null, std: null, min: null, max: null }],
  ]);
});

test('phases are kept apart, under the names that compare gives them', async () => {
  const log = 'mode,iter,loss\ntrain,1,1\nval,1,8\ntrain,2,3\n';
  assert.match(await summary(log), /train\/loss +2 +3 +2 .*\nval\/loss +1 +8 /);
  const means = Object.entries<any>(await summaryJson(log)).map(([name, { mean }]) => [name, mean]);
  assert.equal(Object.fromEntries(means), { 'train/loss': 2, 'val/loss': 8 });
});

test('a long log far from zero keeps its digits and its trend', async () => {
  const count = 150_000;
  const log = `x\n${Array.from({ length: count }, (_, row) => 1e9 + row).join('\n')}\n`;
  const { x } = await summaryJson(log);
  assertClose([x.count, x.mean, x.std], [count, 1e9 + (count - 1) / 2, Math.sqrt((count ** 2 - 1) / 12)], 1e-13);
  assert.match(await summary(log), /▁+▂+▃+▄+▅+▆+▇+█+\n/);
});

test('a name cannot give the terminal orders', async () => {
  const log = '{"a\\u001b[2J\\u009b\\nb": 1}\n';
  assert.not.match(await summary(log), /[^\P{Cc}\n]/u);
  const json = await summary(log, '--json');
  assert.not.match(json, /[^\P{Cc}\n]/u);
  assert.equal(Object.keys(JSON.parse(json)), ['a\x1b[2J\x9b\nb']);
});

test('the folder of a run is one log, and what was cut off is a warning', async () => {
  const cwd = folderWith({
    'run/a.tfevents.1': Buffer.concat([scalarRecord(1, 4), Buffer.of(9)]),
    'run/a.tfevents.2': scalarRecord(2, 2),
  });
  const { status, stdout, stderr } = await runCommand(['summary', 'run', '--json'], { cwd });
  assert.equal([status, JSON.parse(stdout).loss.mean], [0, 3]);
  assert.match(stderr, /^rxjs-metrics: warning: run.a\.tfevents\.1: .*cut off.*\n$/);
});

test('a file and the folder of a run both show their progress on a terminal', async () => {
  const cwd = folderWith({ 'run/a.tfevents.1': scalarRecord(1, 4) });
  const slowTerminal = `process.stderr.isTTY = true; process.env.TERM = 'xterm';
    let now = 0; performance.now = () => (now += 1000);`;
  const node = ['--import', `data:text/javascript,${encodeURIComponent(slowTerminal)}`];
  assert.match((await runCommand(['summary', 'run/a.tfevents.1'], { cwd, node })).stderr, '100%');
  assert.match((await runCommand(['summary', 'run'], { cwd, node })).stderr, 'MB/s');
});

test('a failure is one line with the file, the place and the cause, and a flag settles an ambiguity', async () => {
  const unclear = 'step;loss\n1;1,234\n';
  const cwd = folderWith({ 'unclear.csv': unclear, 'empty.csv': '' });
  await assertRefusal(['summary', 'unclear.csv'], { cwd }, 'unclear.csv: line 2', '"1,234"', '--decimal');
  await assertRefusal(['summary', 'empty.csv'], { cwd }, 'empty.csv', 'no entries');
  await assertRefusal(['summary', 'absent.csv'], { cwd }, 'absent.csv', 'no such file');
  await assertRefusal(['summary', 'unclear.csv', '--decimal', ';'], { cwd }, '--decimal');
  assert.is((await summaryJson(unclear, '--decimal', ',')).loss.last, 1.234);
});

test('oversized input is refused under a heap of 256 MB', async () => {
  const size = 9 * 2 ** 20;
  const inputs: [string | Uint8Array, string][] = [
    ['1,'.repeat(size / 2), '8 MiB'],
    [`{\n${'"a": 1,\n'.repeat(size / 8)}`, '8 MiB'],
    [`step,x\n${','.repeat(size / 2)}\n`, 'columns'],
    [`step,x\n1,2\n${'"a'.repeat(size / 3)}\n`, 'quotes'],
    [record([], 2 ** 40), '256 MiB'],
  ];
  for (const [input, limit] of inputs) {
    await assertRefusal(['summary', '-'], { input, node: ['--max-old-space-size=256'] }, 'standard input', limit);
  }
});

const xs = moments([
  [1, 10],
  [3, 30],
]);

test('moments get a row for each feature, in any format', async () => {
  // With one degree of freedom, the critical t is 12.706.
  const rows =
    /feature +count +mean +mean, 95 % interval +std +min +max\n0 +2 +2 +-10.706 to 14.706 +1 +1 +3\n1 +2 +20 +-107.06 to 147.06 +10 +10 +30\n/;
  assert.match(await summary(encodeStats(xs, 'npz')), rows);
  assert.match(
    await summary(encodeStats(xs, 'dl4j')),
    /features: moments of an unknown number.*\n\nfeature +mean +std\n0 +2 +1\n/,
  );
  const { intervals, ...json } = await summaryJson(serializeStats(xs));
  // Student's t at 97.5 % with one degree of freedom.
  const t = Math.tan(0.475 * Math.PI);
  assertClose(intervals.mean.flat(), [2 - t, 2 + t, 20 - 10 * t, 20 + 10 * t], 1e-9);
  assert.equal(json, {
    kind: 'moments',
    count: 2,
    skipped: 0,
    featureAxis: [-1],
    shape: [2],
    counts: [2, 2],
    mean: [2, 20],
    std: [1, 10],
    min: [1, 10],
    max: [3, 30],
  });
});

test('the numbers of a record share a table, and a long list of features is cut short', async () => {
  const wide = moments([[Array(30).fill(1), Array(30).fill(2)]], { featureAxis: [1, 2] });
  const text = await summary(serializeStats({ loss: moments(1), accuracy: moments(0.5), wide }));
  assert.match(text, /\nloss +1 +1 .*\naccuracy +1 +0\.5 /);
  assert.match(text, /wide: .*\[2, 30\].*first 50[^]*\n1,19 +1 +2 .*\n$/);
});

test('quantiles, histograms and covariance have values of their own', async () => {
  const rows$ = from([
    [
      [1, 8, 0],
      [2, 6, 1],
      [3, 4, 1],
      [4, 2, 0],
    ],
  ]);
  const text = serializeStats({
    sketch: await lastValueFrom(from([...Array(101).keys()]).pipe(scanQuantiles())),
    counted: await lastValueFrom(rows$.pipe(scanHistogram({ edges: [1, 2, 3, 5] }))),
    paired: await lastValueFrom(rows$.pipe(scanCovariance())),
  });
  const { sketch, counted, paired } = await summaryJson(text);
  assertClose(
    [sketch.min, sketch.p5, sketch.p25, sketch.p50, sketch.p75, sketch.p95, sketch.max],
    [0, 5, 25, 50, 75, 95, 100],
    0.01,
  );
  assert.equal(
    [counted.edges, counted.bins, counted.below, counted.above],
    [
      [1, 2, 3, 5],
      [
        [1, 1, 2],
        [0, 1, 1],
        [2, 0, 0],
      ],
      [0, 0, 2],
      [0, 2, 0],
    ],
  );
  assertClose(
    [paired.std, paired.covariance[0].slice(0, 2)],
    [
      [Math.sqrt(1.25), Math.sqrt(5), 0.5],
      [1.25, -2.5],
    ],
  );
  const table = await summary(text);
  assert.match(table, /key +count +min +p5 .* max\nsketch +101 +0 .* 100\n/);
  assert.match(table, /\n1 +4 +0 +2 +0 +1 ▁██ 5\n/);
  assert.match(table, /strongest correlation +with\n0 +4 +2\.5 +1\.118 +-1 +1\n1 +4 +5 +2\.2361 +-1 +0\n/);
});

test('a folder that holds one log stands for it, and one with several lists them', async () => {
  const log = 'step,loss\n0,4\n1,2\n';
  const cwd = folderWith({ 'runs/a/metrics.csv': log, 'runs/b/metrics.csv': log });
  assert.is(JSON.parse((await runCommand(['summary', 'runs/a', '--json'], { cwd })).stdout).loss.mean, 3);
  await assertRefusal(['summary', 'runs'], { cwd }, 'runs/a/metrics.csv', 'runs/b/metrics.csv');
});

test.run();
