import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import {
  createRunLog,
  differingParams,
  groupRuns,
  Purges,
  rankRuns,
  RepeatDetector,
  summarizeRuns,
  type Params,
} from '../../src/runs/index.js';
import type { LogEntry } from '../../src/runs/log-entry.js';
import { assertClose } from '../support/assertions.js';

function logged(run: string, entries: LogEntry[], params: Params = {}) {
  const log = createRunLog();
  for (const entry of entries) log.add(entry);
  return { run, params, log };
}
const series = (name: string, values: number[]) =>
  values.map((value, step) => ({ step: 10 * step, metrics: { [name]: value } }));
const summaryOf = (entries: LogEntry[]) => summarizeRuns([logged('run', entries)])[0];

test('a metric has its finite extremes at the first steps that reach them, and its last value as it is', () => {
  assert.equal(summaryOf(series('acc', [NaN, 2, 5, 1, 5, 1, Infinity])).metrics, {
    acc: { count: 7, last: Infinity, min: 1, minStep: 30, max: 5, maxStep: 20 },
  });
});

test('a loss diverges where it is not finite, or passes 100 times the larger of 1 and its first value', () => {
  const stepOf = (name: string, values: number[]) => summaryOf(series(name, values)).diverged?.step;
  assert.is(stepOf('loss', [2, 200, 200.5, NaN]), 20);
  assert.is(stepOf('Loss/train', [0.001, 100, 101]), 20);
  assert.is(stepOf('valLOSS', [-5, 100, -Infinity]), 20);
  assert.is(stepOf('loss', [NaN, 1]), 0);
  assert.is(stepOf('loss', [500, 1, 50_000]), undefined);
  assert.is(stepOf('grad_norm', [1, 1e9, NaN]), undefined);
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
  const runs = summarizeRuns([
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

const sweep = summarizeRuns([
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

test('the survivors of purges are those of a list that is cut at each one', () => {
  const events = fc.array(fc.record({ isPurge: fc.boolean(), step: fc.nat(12) }), { maxLength: 30 });
  const property = fc.property(events, (events) => {
    const purges = new Purges();
    let kept: typeof events = [];
    for (const event of events) {
      if (event.isPurge) purges.notePurge(event.step);
      else purges.noteEntry(event.step);
      kept = event.isPurge ? kept.filter(({ step }) => step < event.step) : [...kept, event];
    }
    const survives = purges.survivors();
    assert.equal(
      events.filter(({ isPurge, step }) => !isPurge && survives(step)),
      kept,
    );
  });
  fc.assert(property, { seed: 1 });
});

test('rows that are written again are noticed, and steps that merely go back are not', () => {
  function repeatedStep(...rows: [number, number][]) {
    const detector = new RepeatDetector();
    for (const [step, loss] of rows) detector.add({ step, metrics: { loss } });
    return detector.repeatedStep;
  }
  assert.is(repeatedStep([1, 9], [1, 9], [2, 6]), 1);
  assert.is(repeatedStep([1, 9], [2, 6], [3, NaN], [2, 6], [3, NaN], [4, 1]), 3);
  assert.is(repeatedStep([1, 9], [2, 6], [1, 8], [2, 5], [3, 5]), undefined);
});

test.run();
