import { inspect } from 'node:util';
import { from, merge, of, range } from 'rxjs';
import {
  combineStats,
  mergeStats,
  moments,
  parseStats,
  quantile,
  robustScaler,
  scanQuantiles,
  serializeStats,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { toStored } from '../../src/statistics/index.js';
import { assertClose, assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { byEveryRoad, lastOf } from '../support/splits.js';
import { randomFrom } from '../support/tensors.js';

// Exact in binary, so that `byRank` does not round.
const SHARES = Array.from({ length: 257 }, (_, index) => index / 256);
const random = randomFrom(4);
const draws = {
  pareto: () => random() ** -3,
  cauchy: () => Math.tan(Math.PI * (random() - 0.5)),
  'mostly zeros': () => (random() < 0.7 ? 0 : Math.log(random() * 2)),
  'every magnitude': () => (random() < 0.5 ? -1 : 1) * 10 ** (600 * random() - 300),
};
const byRank = (values: number[]) => {
  const sorted = Float64Array.from(values).sort();
  return SHARES.map((q) => sorted[Math.max(0, Math.ceil(q * sorted.length) - 1)]);
};
const pooled = (values: number[], options = {}) => lastOf([values], scanQuantiles({ featureAxis: null, ...options }));
const readAll = (sketch, shares = SHARES): any[] => quantile(sketch, shares);

for (const relativeError of [0.01, 1e-6, 0.5]) {
  test(`quantiles of heavy-tailed and signed data are within ${relativeError} by every road`, async () => {
    const rows = Array.from({ length: 400 }, () => Object.values(draws).map((draw) => draw()));
    const operator = (options?) => scanQuantiles({ relativeError, maxBins: 400, ...options });
    for (const [road, sketch] of await byEveryRoad(rows, operator)) {
      const found = readAll(sketch).map(plain);
      Object.keys(draws).forEach((name, feature) => {
        const column = (table: number[][]) => table.map((row) => row[feature]);
        assertClose(column(found), byRank(column(rows)), relativeError, `${road}, ${name}`);
      });
    }
  });
}

test('the error holds on both sides of the edge of a bin', async () => {
  const width = 2 * (Math.atanh(0.01) - 1e-12);
  const edges = Array.from({ length: 90 }, (_, index) => Math.exp((2000 + 781 * index) * width - 745));
  const values = edges.flatMap((edge) => [-900, -30, -1, 0, 1, 30, 900].map((ulps) => edge * (1 + ulps * 2 ** -52)));
  const shares = values.map((_, rank) => (rank + 0.5) / values.length);
  assertClose(readAll(await pooled(values), shares), values, 0.01);
});

test('each snapshot of a stream of numbers is right when read later, and after a clone', async () => {
  const values = Array.from({ length: 1100 }, draws.cauchy);
  const sketches = await collect(from(values).pipe(scanQuantiles()));
  for (const count of [1, 2, 255, 256, 257, 511, 1100]) {
    const seen = values.slice(0, count);
    const sketch = structuredClone(sketches[count - 1]);
    assertClose(readAll(sketch), byRank(seen), 0.01);
    assert.equal(toStored(sketch).fields, toStored(await pooled(seen)).fields);
  }
});

test('a long stream of numbers shares its bins between snapshots, which clone and print briefly', async () => {
  const sketches = await collect(range(0, 51_199).pipe(scanQuantiles()));
  assert.ok(new Set(sketches.map(({ exact }: any) => exact.bins)).size < sketches.length / 100);
  const last = sketches.at(-1)!;
  assertClose(quantile(structuredClone(last), 0.5), 25_599, 0.01);
  assert.ok(inspect(last).length < 1000);
});

test("one rule holds with weights and without, after merges and storage too: NumPy's inverted_cdf", async () => {
  const values = [1, 10, 100, 1000];
  const weight = () => 1;
  const [low, high] = [await pooled([1, 10]), await pooled([100, 1000], { weight })];
  const sketches = [
    await lastOf(values, scanQuantiles()),
    await pooled([...values, 7], { mask: () => [1, 1, 1, 1, 0] }),
    combineStats(await pooled([NaN], { weight, nonFinite: 'skip' }), await pooled(values)),
    await lastOf(values, scanQuantiles({ weight })),
    await pooled(values, { decay: 0.5 }),
    combineStats(low, high),
    await lastOf([1, 10], scanQuantiles({ resumeFrom: high })),
  ];
  for (const sketch of sketches) {
    for (const copy of [sketch, parseStats(serializeStats(sketch)), await lastOf([sketch], mergeStats())]) {
      assertClose(readAll(copy, [0, 0.25, 0.3, 0.6, 0.9, 1]), [1, 1, 10, 100, 1000, 1000], 0.01);
    }
  }
});

test('the p99 of a small window shows its tail', async () => {
  assert.is(quantile(await pooled([...Array(9).fill(100), 9000]), 0.99), 9000);
});

test('a cumulative weight that equals q of the total reaches it', async () => {
  assertClose(quantile(await pooled([1, 50], { weight: () => [7, 93] }), [0.07, 0.0701]), [1, 50], 0.01);
});

test('decay weighs from the first input on, and drops a bin once its weight is gone', async () => {
  // The weights are 1/4, 1/2 and 1.
  const sketch = await lastOf([70, 5, -3], scanQuantiles({ decay: 0.5 }));
  assertClose(readAll(sketch, [0.57, 0.58, 0.85, 0.86]), [-3, 5, 5, 70], 0.01);
  const faded = await lastOf([70, ...Array(1500).fill(2)], scanQuantiles({ decay: 0.6 }));
  assert.equal([faded.max, toStored(faded).fields.binKeys.length], [70, 1]);
});

test('past maxBins the bins nearest to 0 are joined, for each sign, and the tails stay right', async () => {
  const powers = Array.from({ length: 20 }, (_, power) => 2 ** power);
  const values = [-Infinity, ...powers.map((value) => -value), 0, ...powers, Infinity];
  const expected = byRank(values).map((value) => Math.sign(value) * Math.max(Math.abs(value), 2 ** 15));
  for (const sketch of [await pooled(values, { maxBins: 5 }), await lastOf(values, scanQuantiles({ maxBins: 5 }))]) {
    assert.is(toStored(sketch).fields.binKeys.length, 13);
    assertClose(readAll(sketch), expected, 0.01);
  }
});

test('Infinity is a value, NaN spoils its own feature only, and both can be skipped or refused', async () => {
  const rows = [
    [Infinity, 1, 4],
    [Number.MAX_VALUE, NaN, 4],
    [-Infinity, 3, 4],
  ];
  const expected = [
    [-Infinity, NaN, 4],
    [Number.MAX_VALUE, NaN, 4],
    [Infinity, NaN, 4],
  ];
  for (const inputs of [rows, [...rows].reverse()]) {
    const sketch = parseStats(serializeStats(await lastOf(inputs, scanQuantiles())));
    assertClose(readAll(sketch, [0, 0.5, 1]).map(plain), expected, 0.01);
  }
  const skipping = await lastOf(rows, scanQuantiles({ nonFinite: 'skip' }));
  assert.equal(
    [skipping.skipped, plain(skipping.counts), plain(quantile(skipping, 1))],
    [3, [1, 2, 3], [Number.MAX_VALUE, 3, 4]],
  );
  await assertFails(from(rows).pipe(scanQuantiles({ nonFinite: 'error' })), 'RangeError', 'input 0', 'Infinity');
});

test('constant data, and the ends of unweighted data, are exact', async () => {
  assert.equal(
    readAll(await lastOf([900.1, 3e-6, 0.7, 0.7, 0.7], scanQuantiles({ window: 3 }))),
    SHARES.map(() => 0.7),
  );
  assert.equal(quantile(await lastOf([-5, -2, -8], scanQuantiles()), [0, 1]), [-8, -2]);
});

test('a bad q, option or kind throws at the call, and sketches of different accuracy do not merge', async () => {
  const sketch = await pooled([1]);
  assertThrows(() => quantile(sketch, 95), 'RangeError', 'quantile:', '[0, 1]', '95 / 100');
  assertThrows(() => quantile(sketch, [0.5, NaN]), 'RangeError', 'NaN');
  assertThrows(() => quantile(sketch, '0.5' as any), 'TypeError', '"0.5"');
  assertThrows(() => quantile(moments(1) as any, 0.5), 'TypeError', "'quantiles'", "'moments'");
  for (const relativeError of [0, 1e-7, 1, NaN])
    assertThrows(() => scanQuantiles({ relativeError }), 'RangeError', 'relativeError');
  assertThrows(() => scanQuantiles({ maxBins: 0 }), 'RangeError', 'maxBins');
  assertThrows(() => scanQuantiles({ resumeFrom: sketch, maxBins: 9 }), 'RangeError', 'maxBins 9', 'maxBins 4000');
  const both$ = merge(of(sketch), of(1).pipe(scanQuantiles({ relativeError: 0.02 })));
  await assertFails(both$.pipe(mergeStats()), 'RangeError', 'relativeError 0.01', 'relativeError 0.02');
});

test('robustScaler centres on the median and divides by the distance of two quantiles', async () => {
  const rows = [-50, 2, 4, 10, 1e9].map((value) => [value, 0.1, NaN]);
  const sketch = await lastOf([rows], scanQuantiles({ relativeError: 1e-6, nonFinite: 'skip' }));
  const scaled = (options?) => plain(robustScaler<any>(sketch, options).transform([20, 2.1, 7] as any));
  // The second feature is constant, and the third has no samples.
  assertClose(scaled(), [2, 2, 7], 1e-5);
  assertClose(scaled({ quantiles: [0, 0.75] }), [16 / 60, 2, 7], 1e-5);
  assertClose(scaled({ center: false }), [2.5, 2.1, 7], 1e-5);
  const scaler = robustScaler({ x: sketch });
  assert.is(plain(scaler.transform({ x: [0, 0.1, 0] }).x)[1], 0);
  assertClose(plain(scaler.revert(scaler.transform({ x: [20, 2.1, 7] })).x), [20, 2.1, 7]);
});

test('robustScaler refuses bad quantiles, moments and an empty sketch', async () => {
  const [sketch, empty] = [await pooled([1]), await pooled([])];
  assertThrows(() => robustScaler(sketch, { quantiles: [25, 75] }), 'RangeError', 'robustScaler:', '[25, 75]');
  assertThrows(() => robustScaler(sketch, { quantiles: [0.5, 0.5] }), 'RangeError', 'low < high');
  assertThrows(() => robustScaler(moments(1)), 'TypeError', "'quantiles'");
  assertThrows(() => robustScaler(empty), 'RangeError', 'count 0');
});

test.run();
