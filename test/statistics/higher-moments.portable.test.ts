import { moments, scanMoments } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose } from '../support/assertions.js';
import { exactCentralMoment } from '../support/exact.js';
import { byEveryRoad, lastOf } from '../support/splits.js';
import { flat, randomFrom } from '../support/tensors.js';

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
