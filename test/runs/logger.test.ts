import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Recording } from '../../src/dashboard/recording/recording.js';
import { LogSummary } from '../../src/runs/log-summary.js';
import { Logger, Series } from '../../src/runs/logger.js';
import { MetricSummarizer, nameSeries, summarizeRun } from '../../src/runs/run-summary.js';

class Points {
  x: number[] = [];
  y: number[] = [];

  cutFrom(step: number) {
    this.x = this.x.filter((kept) => kept < step);
    this.y.length = this.x.length;
  }
}

/** Gives a function that adds a row of metrics, and one that reads a metric's points. */
function logged() {
  const logger = new Logger();
  const all: Record<string, Series<Points>> = {};
  function add(step: number, metrics: Record<string, number>, epoch?: number) {
    for (const name in metrics) {
      const series = (all[name] ??= new Series(name, new Points()));
      const position = logger.place(series, step, epoch)!;
      series.record.x.push(position);
      series.record.y.push(metrics[name]);
    }
  }
  return { logger, add, points: (name: string) => ({ ...all[name].record }) };
}

test('a resumed run also drops the stale points of a metric that is logged rarely', () => {
  const { add, points } = logged();
  [1, 2, 3, 4].forEach((step) => add(step, step % 2 === 0 ? { loss: 10 - step, val: step } : { loss: 10 - step }));
  add(3, { loss: 5 });
  assert.equal(points('loss'), { x: [1, 2, 3], y: [9, 8, 5] });
  assert.equal(points('val'), { x: [2], y: [2] });
});

test('a log that is written again without its first metric loses that one too', () => {
  const { add, points } = logged();
  [1, 2].forEach((step) => add(step, { loss: 1, acc: 1 }));
  add(1, { acc: 2 });
  assert.equal([points('loss').x, points('acc').y], [[], [2]]);
});

test('a metric that counts steps of its own cuts no other when it goes back', () => {
  const { add, points } = logged();
  for (const [step, name] of [
    [100, 'loss'],
    [1, 'val'],
    [200, 'loss'],
    [2, 'val'],
    [1, 'val'],
  ] as const)
    add(step, { [name]: 1 });
  assert.equal([points('loss').x, points('val').x], [[100, 200], [1]]);
});

test('steps that restart with each epoch go on after the last epoch, for every metric', () => {
  for (const first of [0, 1]) {
    const { add, points } = logged();
    for (const epoch of [0, 1, 2]) {
      add(first, { loss: 1 }, epoch);
      add(first + 1, { loss: 1, val: 1 }, epoch);
    }
    assert.equal(
      points('loss').x,
      [0, 1, 2, 3, 4, 5].map((step) => step + first),
    );
    assert.equal(
      points('val').x,
      [1, 3, 5].map((step) => step + first),
    );
  }
});

test('a run whose steps restart with each epoch can be resumed from an earlier epoch', () => {
  const { add, points } = logged();
  for (const epoch of [0, 1, 2]) for (const step of [0, 1]) add(step, { loss: 1 }, epoch);
  for (const epoch of [1, 2]) for (const step of [0, 1]) add(step, { loss: 2 }, epoch);
  assert.equal(points('loss'), { x: [0, 1, 2, 3, 4, 5], y: [1, 1, 2, 2, 2, 2] });
});

test('a repeated step keeps both values', () => {
  const { add, points } = logged();
  [7, 8].forEach((loss) => add(1, { loss }));
  assert.equal(points('loss'), { x: [1, 1], y: [7, 8] });
});

test('a resumed run drops the stale points of a metric that shares no step with the others', () => {
  const { add, points } = logged();
  for (const step of [10, 15, 20, 25, 30]) add(step, step % 10 === 0 ? { loss: 1 } : { val_loss: 1 });
  add(20, { loss: 2 });
  assert.equal(points('val_loss').x, [15]);
});

test('a new sitting replaces a repeated step, and from the top also a metric with steps of its own', () => {
  const { logger, add, points } = logged();
  for (const epoch of [1, 2]) {
    add(100 * epoch, { loss: 1 });
    add(epoch, { acc: 1 });
  }
  logger.beginSitting();
  add(200, { loss: 2 });
  assert.equal(
    [points('loss').y, points('acc').x],
    [
      [1, 2],
      [1, 2],
    ],
  );
  logger.beginSitting();
  add(100, { loss: 3 });
  assert.equal([points('loss').y, points('acc').x], [[3], []]);
});

test("Lightning's validation batches and its test at epoch 0 go back without taking the training with them", () => {
  const { logger, add, points } = logged();
  for (const step of [0, 1]) add(step, { val_loss_step: 1 });
  for (const step of [9, 19]) add(step, { val_loss_epoch: 1, epoch: 1 });
  logger.beginSitting();
  add(0, { val_loss_step: 1, epoch: 0 });
  assert.equal(points('val_loss_epoch').x, [9, 19]);
});

test('a summary that reads twice has what the charts have, whatever the steps do', () => {
  const metrics = fc.dictionary(fc.constantFrom('loss', 'val_loss', 'lr'), fc.nat(99), { noNullPrototype: true });
  const row = fc.record({ step: fc.nat(12), epoch: fc.option(fc.nat(2), { nil: undefined }), metrics });
  const events = fc.array(fc.oneof({ weight: 8, arbitrary: row }, fc.nat(12), fc.constant('sitting')), {
    maxLength: 40,
  });
  const property = fc.property(events, (events) => {
    function play(add: (entry: any, logger: Logger) => void) {
      const logger = new Logger();
      for (const event of events) {
        if (typeof event === 'string') logger.beginSitting();
        else if (typeof event === 'number') logger.restartAt(event);
        else add(event, logger);
      }
    }
    const recorder = new Recording().stream('run');
    play((entry, logger) => recorder.addEntry(entry, logger));
    const summary = new LogSummary((name) => new MetricSummarizer(name));
    play((entry, logger) => summary.add(entry, logger));
    summary.startAgain();
    play((entry, logger) => summary.add(entry, logger));
    const [charted, summarized] = nameSeries([recorder.summarizers(), summary.metrics]).map((series) =>
      summarizeRun(series, false),
    );
    assert.equal(summarized, charted);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.run();
