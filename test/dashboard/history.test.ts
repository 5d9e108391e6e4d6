import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { bucketPoints, COUNT, History, keptPoints, MEAN, Timeline, totalOf } from '../../src/dashboard/series/index.js';

const anyValue = fc.oneof(
  { weight: 20, arbitrary: fc.double({ noNaN: true }) },
  fc.constantFrom(NaN, Infinity, -Infinity),
);

function historyOf(values: number[], capacity: number) {
  const history = new History(capacity);
  values.forEach((value, step) => history.add(step, value));
  return history;
}

/** Gives a function that adds a row of metrics, and one that reads a metric's points. */
function timeline() {
  const line = new Timeline();
  const all: Record<string, { record: History }> = {};
  function add(step: number, metrics: Record<string, number>, epoch?: number) {
    for (const name in metrics) {
      const member = (all[name] ??= { record: new History(64) });
      member.record.add(line.place(member, step, epoch), metrics[name]);
    }
  }
  return { add, points: (name: string) => keptPoints(all[name].record.buckets) };
}

test('thinning keeps real points in order, with both ends, the extremes and the first of each non-finite value', () => {
  const property = fc.property(fc.array(anyValue, { minLength: 1, maxLength: 400, size: 'max' }), (values) => {
    const history = historyOf(values, 8);
    const { x, y } = keptPoints(history.buckets);
    assert.ok(history.length <= 8);
    assert.is(totalOf(history.buckets, COUNT), values.length);
    x.forEach((step, index) => assert.ok(Object.is(y[index], values[step]) && !(step <= x[index - 1])));
    assert.equal([x[0], x.at(-1)], [0, values.length - 1]);
    const finite = values.filter(Number.isFinite);
    if (finite.length > 0) assert.ok(y.includes(Math.max(...finite)) && y.includes(Math.min(...finite)));
    for (const odd of [NaN, Infinity, -Infinity].filter((value) => values.includes(value))) {
      assert.ok(x.includes(values.findIndex((value) => Object.is(value, odd))));
    }
  });
  fc.assert(property, { seed: 1 });
});

test('a bucket has the mean of all its finite values, not of those that are kept', () => {
  const history = historyOf([0, 0, 0, 8, 1, NaN, 1, 4], 2);
  assert.equal(bucketPoints(history.buckets, MEAN), { x: [3, 7], y: [2, 2] });
});

test('a cut leaves nothing at or after its step, and every kept point before it', () => {
  const property = fc.property(fc.array(anyValue, { maxLength: 300, size: 'max' }), fc.nat(300), (values, cut) => {
    const history = historyOf(values, 16);
    const before = keptPoints(history.buckets);
    history.cutFrom(cut);
    const { x, y } = keptPoints(history.buckets);
    const earlier = before.y.filter((value, index) => before.x[index] < cut && Number.isFinite(value));
    assert.ok(x.every((step, index) => step < cut && Object.is(y[index], values[step])));
    if (earlier.length > 0) assert.ok(y.includes(Math.max(...earlier)) && y.includes(Math.min(...earlier)));
  });
  fc.assert(property, { seed: 2 });
});

test('a long run that starts again from 0 is no longer thinned', () => {
  const history = historyOf(new Array(10_000).fill(1), 16);
  history.cutFrom(0);
  [4, 3, 2, 1].forEach((value, step) => history.add(step, value));
  assert.is(history.length, 4);
});

test('a resumed run also drops the stale points of a metric that is logged rarely', () => {
  const { add, points } = timeline();
  [1, 2, 3, 4].forEach((step) => add(step, step % 2 === 0 ? { loss: 10 - step, val: step } : { loss: 10 - step }));
  add(3, { loss: 5 });
  assert.equal(points('loss'), { x: [1, 2, 3], y: [9, 8, 5] });
  assert.equal(points('val'), { x: [2], y: [2] });
});

test('a log that is written again without its first metric loses that one too', () => {
  const { add, points } = timeline();
  [1, 2].forEach((step) => add(step, { loss: 1, acc: 1 }));
  add(1, { acc: 2 });
  assert.equal([points('loss').x, points('acc').y], [[], [2]]);
});

test('a metric that counts steps of its own cuts no other when it goes back', () => {
  const { add, points } = timeline();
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
    const { add, points } = timeline();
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
  const { add, points } = timeline();
  for (const epoch of [0, 1, 2]) for (const step of [0, 1]) add(step, { loss: 1 }, epoch);
  for (const epoch of [1, 2]) for (const step of [0, 1]) add(step, { loss: 2 }, epoch);
  assert.equal(points('loss'), { x: [0, 1, 2, 3, 4, 5], y: [1, 1, 2, 2, 2, 2] });
});

test('a repeated step keeps both values', () => {
  const { add, points } = timeline();
  [7, 8].forEach((loss) => add(1, { loss }));
  assert.equal(points('loss'), { x: [1, 1], y: [7, 8] });
});

test.run();
