import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { bucketPoints, COUNT, History, keptPoints, MEAN, totalOf } from '../../src/dashboard/series/index.js';

const anyValue = fc.oneof(
  { weight: 20, arbitrary: fc.double({ noNaN: true }) },
  fc.constantFrom(NaN, Infinity, -Infinity),
);

function historyOf(values: number[], capacity: number) {
  const history = new History(capacity);
  values.forEach((value, step) => history.add(step, value));
  return history;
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

test.run();
