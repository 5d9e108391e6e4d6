import { moments, scanMoments } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose } from '../support/assertions.js';
import { exactCentralMoment } from '../support/exact.js';
import { byEveryRoad, lastOf } from '../support/splits.js';
import { flat, layOut, randomFrom } from '../support/tensors.js';

const random = randomFrom(7);
const rowsAt = (offset: number) =>
  Array.from({ length: 400 }, (_, index) =>
    [random(), -Math.log(random()), -(random() ** -2), index === 0 ? 1e6 : random()].map((value) => offset + value),
  );

/** Gives a check that both values are within 1e-12 of `1 + |value|`. */
function checkerFor(rows: number[][], weights?: number[]) {
  const exact = rows[0].map((_, feature) => {
    const column = rows.map((row) => row[feature]);
    const [m2, m3, m4] = [2, 3, 4].map((order) => exactCentralMoment(Array(order).fill(column), weights));
    return { skewness: m3 / m2 ** 1.5, kurtosis: m4 / m2 ** 2 - 3 };
  });
  return (stats, place: string) => {
    for (const name of ['skewness', 'kurtosis'] as const) {
      flat(stats[name]).forEach((value, feature) => {
        const expected = exact[feature][name];
        const isClose = Math.abs(value - expected) <= 1e-12 * (1 + Math.abs(expected));
        assert.ok(isClose, `${place}, feature ${feature}: expected the ${name} ${expected}, got ${value}`);
      });
    }
  };
}

for (const offset of [0, 1e9, -1e14]) {
  test(`skewness and kurtosis match exact arithmetic at an offset of ${offset}, by every road`, async () => {
    const rows = rowsAt(offset);
    const check = checkerFor(rows);
    for (const [road, stats] of await byEveryRoad(rows, (options) => scanMoments({ order: 4, ...options })))
      check(stats, road);
  });
}

test('skewness and kurtosis match exact arithmetic with weights and under decay', async () => {
  const rows = rowsAt(1e9);
  const weight = rows.map(() => 10 ** (8 * random() - 4));
  checkerFor(rows, weight)(moments(rows, { order: 4, weight }), 'weights');
  const aged = rows.map((_, index) => 0.97 ** (rows.length - 1 - index));
  checkerFor(rows, aged)(await lastOf(rows, scanMoments({ order: 4, decay: 0.97 })), 'decay');
});

test('skewness and kurtosis match exact arithmetic in any dtype, with masks, weights and gaps, as the mean drifts', async () => {
  // Each part starts from the mean of those before it, which is from 0 to many standard deviations off.
  const parts = [0, 0.3, 0.8, 2, 1e4, 1e4].map((offset) =>
    Array.from({ length: 70 }, () => Array.from({ length: 5 }, () => Math.fround(offset + random() ** 3))),
  );
  const keeps = parts[0].map(() => Number(random() < 0.8));
  const weights = parts[0].map(() => 4 * random());
  for (const length of [4, 6]) {
    const taken = parts.slice(0, length);
    const gapped = taken.map((rows) => rows.map((row, index) => (keeps[index] ? row : row.map(() => NaN))));
    for (const [inputs, options, byRow] of [
      [taken, {}, keeps.map(() => 1)],
      [gapped, { mask: () => keeps }, keeps],
      [gapped, { nonFinite: 'skip' }, keeps],
      [gapped, { weight: () => weights, nonFinite: 'skip' }, weights.map((weight, row) => weight * keeps[row])],
    ] as [number[][][], object, number[]][]) {
      const check = checkerFor(taken.flat(), Array(length).fill(byRow).flat());
      for (const Kind of [Float32Array, Float64Array]) {
        for (const layout of ['row-major', 'column-major'] as const) {
          const batches = inputs.map((rows) => layOut(rows.flat(), [70, 5], layout, Kind));
          check(await lastOf(batches, scanMoments({ order: 4, ...options })), `${Kind.name}, ${layout}`);
        }
      }
    }
  }
});

test('numbers with weights give the moments of one batch with those weights', async () => {
  const values = rowsAt(1e9).map((row) => row[1]);
  const weights = values.map((_, index) => (index % 7 === 0 ? 0 : 10 ** (8 * random() - 4)));
  const items = values.map((value, index) => ({ value, weight: weights[index] }));
  const stats = await lastOf(items, scanMoments({ order: 4, select: 'value', weight: ({ weight }: any) => weight }));
  checkerFor(
    values.map((value) => [value]),
    weights,
  )(stats, 'numbers');
  const figuresOf = ({ count, effectiveCount, mean, variance, min, max }) => [
    count,
    effectiveCount,
    mean,
    variance,
    min,
    max,
  ];
  assertClose(figuresOf(stats), figuresOf(moments(values, { featureAxis: null, weight: weights })), 1e-13);
});

test('skewness and kurtosis are NaN for constant data, no data and non-finite data', async () => {
  for (const values of [[0.1, 0.1, 0.1], [NaN], [1, Infinity, 2]]) {
    const { skewness, kurtosis } = await lastOf(values, scanMoments({ order: 4 }));
    assertClose([skewness, kurtosis], [NaN, NaN]);
  }
  assertClose(moments(1, { order: 4, mask: 0 }).kurtosis, NaN);
});

test('a value whose powers leave the range of float64 is NaN, never impossible', () => {
  const kurtosisAt = (unit: number) => moments([0, 0, unit, 3 * unit], { featureAxis: null, order: 4 }).kurtosis;
  assertClose([1e-70, 1, 1e70, 1e-79, 1e-100, 1e100].map(kurtosisAt), [-1, -1, -1, NaN, NaN, NaN]);
  assertClose(moments([0, 0, 1e-120, 3e-120], { featureAxis: null, order: 4 }).skewness, NaN);
});

test.run();
