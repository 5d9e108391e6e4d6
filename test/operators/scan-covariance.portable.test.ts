import { of } from 'rxjs';
import { correlation, moments, scanCovariance } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, plain } from '../support/assertions.js';
import { assertAccurate, exactCentralMoment, exactMoments } from '../support/exact.js';
import { byEveryRoad, lastOf } from '../support/splits.js';
import { randomFrom } from '../support/tensors.js';

const random = randomFrom(6);
const rowsAt = (offset: number) =>
  Array.from({ length: 400 }, () => {
    const shared = random();
    return [offset + shared, 3 * random() - shared - offset, 1e-3 * random(), offset + 0.1];
  });

/** Gives a check that each entry is within 1e-12 of the product of the two standard deviations. */
function checkerFor(rows: number[][], weights?: number[]) {
  const columns = rows[0].map((_, feature) => rows.map((row) => row[feature]));
  const own = columns.map((column) => exactMoments(column, weights));
  const exact = columns.map((x) => columns.map((y) => exactCentralMoment([x, y], weights)));
  return (stats, place: string) =>
    plain(stats.covariance).forEach((row: number[], i: number) => {
      assertAccurate({ mean: plain(stats.mean)[i], variance: row[i] }, own[i], place);
      row.forEach((value, j) => {
        const tolerance = 1e-12 * Math.sqrt(exact[i][i] * exact[j][j]);
        assert.ok(Math.abs(value - exact[i][j]) <= tolerance, `${place}: expected ${exact[i][j]}, got ${value}`);
      });
    });
}

for (const offset of [0, 1e9, 1e14]) {
  test(`the covariance keeps the variance's accuracy at an offset of ${offset}, by every road`, async () => {
    const rows = rowsAt(offset);
    const withOutlier = [[1e7, 5, -1e4, offset + 0.1], ...rows];
    for (const data of [rows, withOutlier]) {
      const check = checkerFor(data);
      for (const [road, stats] of await byEveryRoad(data, scanCovariance)) check(stats, road);
    }
  });
}

test('it keeps that accuracy with weights of very different sizes, and under decay', async () => {
  const rows = rowsAt(1e9);
  const weights = rows.map(() => 10 ** (12 * random() - 6));
  const check = checkerFor(rows, weights);
  check(await lastOf([rows], scanCovariance({ weight: () => weights })), 'one batch');
  check(await lastOf(rows, scanCovariance({ weight: (row: number[]) => weights[rows.indexOf(row)] })), 'row by row');
  const aged = rows.map((_, index) => 0.99 ** (rows.length - 1 - index));
  checkerFor(rows, aged)(await lastOf(rows, scanCovariance({ decay: 0.99 })), 'decay');
});

test('a far outlier of almost no weight does not spoil it', async () => {
  for (const [far, light] of [
    [1e17, 1e-60],
    [1e8, 1e-40],
  ]) {
    const rows = [
      [far, 1],
      [0.1, 2],
      [0.1, 4],
    ];
    const weights = [light, 1, 1];
    checkerFor(rows, weights)(await lastOf([rows], scanCovariance({ weight: () => weights })), `outlier ${far}`);
  }
});

test('a masked or skipped value drops its whole sample, and then nothing decays', async () => {
  const rows = [
    [1, 30],
    [500, NaN],
    [3, 10],
  ];
  const expected = [
    2,
    [2, 20],
    [
      [1, -10],
      [-10, 100],
    ],
  ];
  const values = (stats) => [stats.count, plain(stats.mean), plain(stats.covariance)];
  const mask = () => [
    [1, 1],
    [1, 0],
    [1, 1],
  ];
  assert.equal(values(await lastOf([rows], scanCovariance({ mask }))), expected);
  assert.equal(values(await lastOf([rows], scanCovariance({ weight: mask }))), expected);
  const skipping = await lastOf([rows, rows[1]], scanCovariance({ nonFinite: 'skip', decay: 0.5 }));
  assert.equal([values(skipping), skipping.skipped], [expected, 2]);
  await assertFails(of(rows).pipe(scanCovariance({ nonFinite: 'error' })), 'RangeError', 'NaN in feature 1');
  await assertFails(of(rows).pipe(scanCovariance({ weight: () => [[1, 2]] })), 'RangeError', 'one weight', '1 and 2');
});

test('NaN and Infinity spoil only their own row and column, in any order', async () => {
  for (const odd of [NaN, Infinity]) {
    const rows = [
      [odd, 1, 30],
      [2, 3, 10],
    ];
    for (const inputs of [[rows], rows, [...rows].reverse()]) {
      const { mean, covariance } = await lastOf(inputs, scanCovariance());
      assertClose(
        [plain(mean), plain(covariance)],
        [
          [odd, 2, 20],
          [
            [NaN, NaN, NaN],
            [NaN, 1, -10],
            [NaN, -10, 100],
          ],
        ],
      );
    }
  }
});

test('several kept axes give one flat matrix, and numbers give numbers', async () => {
  const stats = await lastOf(
    [
      [[1], [30]],
      [[3], [10]],
    ],
    scanCovariance({ featureAxis: 'all' }),
  );
  assert.equal(
    [plain(stats.mean), plain(stats.covariance)],
    [
      [[2], [20]],
      [
        [1, -10],
        [-10, 100],
      ],
    ],
  );
  const scalar = await lastOf([1, 5], scanCovariance());
  assert.equal([scalar.mean, scalar.covariance, correlation(scalar)], [3, 4, 1]);
});

test('correlation is 1 on the diagonal, within ±1, and NaN for a constant feature', async () => {
  const stats = await lastOf(
    [
      [1, 1, 0.1],
      [2, 3, 0.1],
      [3, 2, 0.1],
    ],
    scanCovariance(),
  );
  assertClose(plain(correlation(structuredClone(stats))), [
    [1, 0.5, NaN],
    [0.5, 1, NaN],
    [NaN, NaN, NaN],
  ]);
  const multiples = [0.3, 0.1, 7].map((x) => Array.from({ length: 30 }, (_, index) => x * (index - 14.7)));
  const matrix: number[][] = plain(correlation(await lastOf([multiples], scanCovariance())));
  assert.ok(matrix.every((row, i) => row[i] === 1 && row.every((r) => Math.abs(r) <= 1 && Math.abs(r) > 1 - 1e-14)));
  assertThrows(() => correlation(moments(1) as any), 'TypeError', 'correlation:', "'covariance'");
});

test('a covariance too large for memory is refused at its first input', async () => {
  await assertFails(of(new Uint8Array(150_528)).pipe(scanCovariance()), 'RangeError', 'input 0', '4096', '150528');
  await assertFails(
    of(new Uint8Array(2048)).pipe(scanCovariance({ window: 1000 })),
    'RangeError',
    'window of 1000',
    'decay',
  );
});

test.run();
