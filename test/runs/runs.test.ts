import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { differingParams, rankRuns, usualMetric } from '../../src/runs/compare-runs.js';
import { groupRuns } from '../../src/runs/groups.js';
import type { LogEntry } from '../../src/runs/log-entry.js';
import { LogSummary } from '../../src/runs/log-summary.js';
import { Logger } from '../../src/runs/logger.js';
import type { Params } from '../../src/runs/logs/run-details.js';
import { MetricSummarizer, nameSeries, summarizeRun } from '../../src/runs/run-summary.js';
import { assertClose } from '../support/assertions.js';

function logged(run: string, entries: LogEntry[], params: Params = {}) {
  const [log, logger] = [new LogSummary((name) => new MetricSummarizer(name)), new Logger()];
  for (const entry of entries) log.add(entry, logger);
  return { run, params, log };
}
const summarized = (runs: ReturnType<typeof logged>[]) =>
  nameSeries(runs.map(({ log }) => log.metrics)).map((named, at) => ({ ...runs[at], ...summarizeRun(named, false) }));
const series = (name: string, values: number[]) =>
  values.map((value, step) => ({ step: 10 * step, metrics: { [name]: value } }));
const summaryOf = (entries: LogEntry[]) => summarized([logged('run', entries)])[0];

test('a metric has its finite extremes at the first steps that reach them, and its last value as it is', () => {
  assert.equal(summaryOf(series('acc', [NaN, 2, 5, 1, 5, 1, Infinity])).metrics, {
    acc: { count: 7, last: Infinity, min: 1, minStep: 30, max: 5, maxStep: 20 },
  });
});

const divergenceOf = (log: Record<string, number[]>) =>
  summaryOf(Object.entries(log).flatMap(([name, values]) => series(name, values))).diverged?.step;

test('a loss diverges where it ends not finite, or far above its start', () => {
  assert.is(divergenceOf({ loss: [10.8, 3, 2.5, 900, 950] }), 30);
  assert.is(divergenceOf({ loss: [2, 500, 4] }), 10);
  assert.is(divergenceOf({ loss: [2, 200, 200.5, NaN] }), 20);
  assert.is(divergenceOf({ 'Loss/train': [0.001, 100, 101] }), 10);
  assert.is(divergenceOf({ valLOSS: [-5, 100, -Infinity] }), 20);
  assert.is(divergenceOf({ loss: [NaN, NaN] }), 0);
  assert.is(divergenceOf({ loss: [3, 2, 1], val_nll: [3, 2, NaN] }), 20);
  assert.is(divergenceOf({ val_loss: [NaN, 3, NaN, 2, NaN, NaN] }), 40);
  assert.is(divergenceOf({ box_loss: [1, 1], cls_loss: [1, 900] }), 10);
});

test('scales, running bests, gaps, parts that are warmed up and spikes that pass are healthy', () => {
  const loss = [500, 400, 300, 200, 100];
  const healthy: Record<string, number[]>[] = [
    { loss_scale: [128, 65_536] },
    { best_val_loss: [Infinity, 2, 1] },
    { val_loss: [NaN, NaN, 2, NaN, NaN] },
    { val_loss: [NaN, NaN] },
    { kl_loss: [0, 1, 50, 150] },
    { grad_norm: [1, 1e9, NaN] },
    { train_loss: [2, 1, 900, 1, NaN, 1] },
    { train_loss: [2, 500, 4, 3] },
  ];
  for (const log of healthy) assert.is(divergenceOf({ loss, ...log }), undefined, JSON.stringify(log));
});

test('a run diverges with the earliest of its losses, in whatever order they were read', () => {
  const [early, late] = [series('b_loss', [1, NaN]), series('a_loss', [1, 1, NaN])];
  assert.equal(summaryOf([...early, ...late]).diverged, { metric: 'b_loss', step: 10 });
  assert.equal(summaryOf([...late, ...early]).diverged, { metric: 'b_loss', step: 10 });
});

test('a final result that is logged at step 0 dates a divergence only if no other loss does', () => {
  const result = series('hparam/loss', [NaN]);
  assert.equal(summaryOf([...series('loss', [1, NaN]), ...result]).diverged, { metric: 'loss', step: 10 });
  assert.equal(summaryOf([...series('loss', [1, 2]), ...result]).diverged, { metric: 'hparam/loss', step: 0 });
});

test('a name with several phases in any run has its phase before it in all', () => {
  const train = { step: 0, phase: 'train', metrics: { loss: 1, lr: 1 } };
  const runs = summarized([
    logged('whole', [train, { step: 0, phase: 'val', metrics: { loss: 2 } }]),
    logged('killed', [train]),
  ]);
  assert.equal(
    runs.map(({ metrics }) => Object.keys(metrics)),
    [
      ['train/loss', 'val/loss', 'lr'],
      ['train/loss', 'lr'],
    ],
  );
});

test('parameters differ by value or by absence, but not by type or for a run that has none', () => {
  const runs: Params[] = [{ lr: 0.1, size: 32, seed: 1, constructor: 'a' }, { lr: 0.2, size: '32', seed: 1 }, {}];
  assert.equal(differingParams(runs.map((params) => ({ params }))), ['constructor', 'lr']);
});

const sweep = summarized([
  logged('none', series('other', [0]), { lr: 3 }),
  logged('run-10', series('loss', [9, 1, 2]), { lr: 1 }),
  logged('lost', series('loss', [NaN]), { lr: 2 }),
  logged('run-2', series('loss', [1, 4]), { lr: 2 }),
  logged('run-3', series('loss', [7, 6, 5]), { lr: 1 }),
]);

test('runs are ranked best first, equals by name, and those with no value last', () => {
  const order = (mode: 'min' | 'max') => rankRuns(sweep, { metric: 'loss', mode }).map(({ run }) => run);
  assert.equal(order('min'), ['run-2', 'run-10', 'run-3', 'lost', 'none']);
  assert.equal(order('max'), ['run-10', 'run-3', 'run-2', 'lost', 'none']);
});

test('a group has the mean and the sample std of the runs that have a value', () => {
  const groups = groupRuns(sweep, ['lr'], { metric: 'loss', mode: 'min' });
  assertClose(
    groups.map(({ params, runs, best }) => [params.lr, runs.length, best.count, best.mean, best.std]),
    [
      [2, 2, 1, 1, NaN],
      [1, 2, 2, 3, Math.sqrt(8)],
      [3, 1, 0, NaN, NaN],
    ],
  );
});

test('the usual metric is the one that the trainer went by, and never one that a single run of a sweep has', () => {
  const runs = summarized(['a', 'b', 'c'].map((run) => logged(run, [...series('loss', [1]), ...series('f1', [1])])));
  assert.is(usualMetric(runs), 'loss');
  assert.is(usualMetric(runs.map((run) => ({ ...run, goal: { metric: 'f1' } }))), 'f1');
  assert.is(usualMetric([...runs, ...summarized([logged('odd', series('val_loss', [1]))])]), 'loss');
});

test('the usual metric may be of validation by its phase alone, and is from the logger that has more of it', () => {
  const validation = { step: 0, phase: 'val', metrics: { 'accuracy/top1': 1 } };
  assert.is(usualMetric(summarized([logged('a', [...series('loss', [1]), validation])])), 'accuracy/top1');
  const [run] = summarized([logged('a', [...series('eval_f1', [1]), ...series('eval/f1', [1, 2])])]);
  assert.equal([usualMetric([run]), usualMetric([{ ...run, goal: { metric: 'eval_f1' } }])], ['eval/f1', 'eval/f1']);
});

test.run();
