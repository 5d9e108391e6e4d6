import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import {
  BUCKET_SIZE,
  coarsen,
  COUNT,
  History,
  keptPoints,
  PageRing,
  PointSeries,
  totalOf,
} from '../../src/dashboard/series/index.js';

const EVERYTHING = [-Infinity, Infinity] as const;
const valueAt = (step: number) => Math.sin(step * step);
const stepsFrom = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => from + index);

function seriesOf(length: number, ring = new PageRing(1e6)) {
  const series = new PointSeries(16, ring);
  for (let step = 0; step < length; step++) series.add(step, valueAt(step));
  return series;
}

test('any range has only real points in order, with its extremes, in a bounded number of buckets', () => {
  const series = seriesOf(50_000);
  const property = fc.property(
    fc.nat(49_999),
    fc.nat(50_000),
    fc.integer({ min: 1, max: 500 }),
    (from, length, most) => {
      const steps = stepsFrom(from, Math.min(from + length + 1, 50_000));
      const { buckets, isPartial } = series.range([from, from + length], most);
      const { x, y } = keptPoints(buckets);
      assert.ok(!isPartial && buckets.length / BUCKET_SIZE <= 1.25 * most + 4);
      x.forEach((step, index) => assert.ok(y[index] === valueAt(step) && !(step <= x[index - 1])));
      const values = steps.map(valueAt);
      assert.ok(Math.max(...y) >= Math.max(...values) && Math.min(...y) <= Math.min(...values));
      if (steps.length <= most)
        assert.equal(
          x.filter((step) => step >= from && step <= from + length),
          steps,
        );
    },
  );
  fc.assert(property, { seed: 1 });
});

test('after any cuts, the points are those that a plain list would have, part by part', () => {
  const lap = fc.tuple(fc.nat(700), fc.nat(700));
  const property = fc.property(fc.array(lap, { minLength: 1, maxLength: 5 }), (laps) => {
    const series = new PointSeries(16, new PageRing(1e6));
    let expected: number[][] = [];
    laps.forEach(([from, length], value) => {
      series.cutFrom(from);
      expected = [
        ...expected.filter(([step]) => step < from),
        ...stepsFrom(from, from + length).map((step) => [step, value]),
      ];
      for (const step of stepsFrom(from, from + length)) series.add(step, value);
    });
    const found: number[][] = [];
    while (found.length < series.points(EVERYTHING, 0, 1).total) {
      const { x, y } = series.points(EVERYTHING, found.length, 300);
      x.forEach((step, index) => found.push([step, y[index]]));
    }
    assert.equal(found, expected);
  });
  fc.assert(property, { seed: 2 });
});

test('past the budget the oldest points are thinned, and only a range that reaches them says so', () => {
  const series = seriesOf(10_240, new PageRing(1280));
  const recent = series.points([8960, Infinity], 0, Infinity);
  assert.equal([recent.isPartial, [...recent.x]], [false, stepsFrom(8960, 10_240)]);
  const { x, y, isPartial } = series.points(EVERYTHING, 0, Infinity);
  assert.ok(isPartial && x[0] === 0 && x.length < 1400 && series.range([0, 100], 50).isPartial);
  x.forEach((step, index) => assert.ok(y[index] === valueAt(step) && !(step <= x[index - 1])));

  series.cutFrom(0);
  series.add(0, 1);
  assert.not(series.points(EVERYTHING, 0, 1).isPartial);
});

test('a page that cannot be written leaves thinned points, and never wrong ones', () => {
  const refusing = { write: () => false, read: (): never => assert.unreachable() as never };
  const { x, y, isPartial } = seriesOf(1000, new PageRing(1e6, refusing)).points(EVERYTHING, 0, Infinity);
  assert.ok(isPartial && x.at(-1) === 999);
  x.forEach((step, index) => assert.is(y[index], valueAt(step)));
});

test('coarser buckets count the same points, and keep the ends and the spike', () => {
  const history = new History(64);
  for (let step = 0; step < 50; step++) history.add(step, step === 17 ? 9 : 1);
  const buckets = coarsen(history.buckets, 4);
  const { x, y } = keptPoints(buckets);
  assert.equal(
    [buckets.length / BUCKET_SIZE, totalOf(buckets, COUNT), x[0], x.at(-1), x[y.indexOf(9)]],
    [4, 50, 0, 49, 17],
  );
});

test.run();
