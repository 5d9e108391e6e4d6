import { join } from 'node:path';
import { lastValueFrom, of, Subject } from 'rxjs';
import {
  destandardize,
  minMaxScaler,
  moments,
  momentsFrom,
  parseStats,
  quantile,
  robustScaler,
  scanDistribution,
  scanMoments,
  serializeStats,
  standardize,
  standardizeOnline,
  standardScaler,
  toFeatures,
  toNdarray,
} from 'rxjs-metrics';
import { readBatches } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { folderWith } from '../support/logs.js';

const NAMES = ['age', 'income'];
const SWAPPED = ['income', 'age'];
const ROWS = [
  [20, 1000],
  [30, 2000],
  [40, 3000],
];
const stats = momentsFrom({ mean: [30, 2000], std: [10, 1000], featureNames: NAMES });
const swappedStats = momentsFrom({ mean: [2000, 30], std: [1000, 10], featureNames: SWAPPED });
const person = { age: 40, income: 4000, height: 180 };
const labelled = (output: any) => [output.featureNames, plain(output)];

test('every scaler matches columns by name, passes over others, and lists a missing one', async () => {
  const distribution = await lastValueFrom(of(ROWS).pipe(scanDistribution({ featureNames: NAMES })));
  const cases = [
    [standardScaler(stats), [1, 2]],
    [minMaxScaler(moments(ROWS, { featureNames: NAMES })), [1, 1.5]],
    [robustScaler(distribution), [0.5, 1]],
  ] as const;
  for (const [scaler, expected] of cases) {
    for (const names of [NAMES, SWAPPED, ['height', ...SWAPPED]]) {
      const scaled = scaler.transform(toFeatures(person, names));
      assert.equal(labelled(scaled), [NAMES, [expected]]);
      assert.equal(labelled(scaler.revert(scaled)), [NAMES, [[40, 4000]]]);
    }
    assertThrows(() => scaler.transform(toFeatures(person, ['height', 'age'])), 'ShapeError', 'named "income"');
  }
});

test('statistics of one table scale another that has its columns swapped', async () => {
  const folder = folderWith({ 'a.csv': 'age,income\n20,1000\n40,3000\n', 'b.csv': 'income,age\n2000,30\n5000,20\n' });
  const fitted = await lastValueFrom(readBatches(join(folder, 'a.csv')).pipe(scanMoments()));
  const [scaled] = await collect(readBatches(join(folder, 'b.csv')).pipe(standardize(fitted)));
  assert.equal([scaled.featureNames, ...scaled.data], [NAMES, 0, 0, -1, 3]);
});

test('columns are matched in a tensor of any rank and layout', () => {
  const transposed = { data: Float32Array.of(2000, 4000, 30, 40), shape: [1, 2, 2], stride: [0, 1, 2], offset: 0 };
  const scaled: any = standardScaler(stats).transform({ ...transposed, featureNames: SWAPPED });
  assert.instance(scaled.data, Float32Array);
  assert.equal([...scaled.data], [0, 0, 1, 2]);
  assert.equal(plain(standardScaler(stats).transform({ data: [4000, 40], shape: [2], featureNames: SWAPPED })), [1, 2]);
});

test('where one side has no names, columns go by position and take those of the other', () => {
  assert.equal(labelled(standardScaler(stats).transform([[40, 4000]])), [NAMES, [[1, 2]]]);
  const unnamed = standardScaler(momentsFrom({ mean: [2000, 30], std: [1000, 10] }));
  assert.equal(labelled(unnamed.transform(toFeatures(person, SWAPPED))), [SWAPPED, [[2, 1]]]);
});

test('names of another axis are not matched with those of the last', () => {
  const input = { data: [40, 4000], shape: [2, 1], featureNames: ['today'] };
  assert.equal(labelled(standardScaler(stats, { featureAxis: 0 }).transform(input)), [['today'], [[1], [2]]]);
});

test("a mask follows the input's columns, or its own names", () => {
  const input = toFeatures([person, person], SWAPPED);
  const masked = (mask: any) => [...standardScaler(stats).transform(input, { mask }).data];
  assert.equal(masked([[0, 1]]), [1, 0, 1, 0]);
  assert.equal(masked([0, 1]), [0, 0, 1, 2]);
  assert.equal(masked(toFeatures({ age: 1, income: 0 }, NAMES)), [1, 0, 1, 0]);
});

test('an out that would be left with wrong names is refused, and not written', () => {
  const input = toFeatures(person, SWAPPED);
  assertThrows(() => standardScaler(stats).transform(input, { out: input }), 'ShapeError', 'out', '"age", "income"');
  assert.equal(plain(input), [[4000, 40]]);
});

test('results keep the order of the first statistics when live ones come in another', async () => {
  const stats$ = new Subject<any>();
  const inputs = new Subject<any>();
  const results = collect(inputs.pipe(standardize(stats$)));
  inputs.next(toFeatures(person, SWAPPED));
  const wider = momentsFrom({ mean: [0, 2000, 30], std: [1, 1000, 10], featureNames: ['height', ...SWAPPED] });
  for (const next of [stats, swappedStats, wider]) {
    stats$.next(next);
    inputs.next([[40, 4000]]);
    inputs.next(toFeatures(person, SWAPPED));
  }
  inputs.complete();
  assert.equal((await results).map(labelled), Array(7).fill([NAMES, [[1, 2]]]));

  const [reverted] = await collect(of([[1, 2]]).pipe(destandardize(of(stats, swappedStats))));
  assert.equal(labelled(reverted), [NAMES, [[40, 4000]]]);
});

test('live statistics that lose a feature fail the stream', async () => {
  const other = momentsFrom({ mean: [0, 0], std: [1, 1], featureNames: ['age', 'mass'] });
  await assertFails(of([[1, 2]]).pipe(standardize(of(stats, other))), 'ShapeError', '"income"', '"mass"');
});

test('standardizeOnline matches by name and keeps its first order, also after inputScale or a reset', async () => {
  const low = { age: 20, income: 8000, height: 170 };
  const inputs = [toFeatures(low, NAMES), toFeatures(person, ['height', ...SWAPPED])];
  const run = async (options: any, ...values: unknown[]) =>
    (await collect(of<any[]>(...values).pipe(standardizeOnline(options)))).map(labelled);
  for (const options of [{}, { inputScale: 0.5 }]) {
    assert.equal((await run(options, ...inputs))[1], [NAMES, [[1, -1]]]);
  }
  const afterReset = toFeatures([low, person], SWAPPED);
  const [, reset] = await run({ resetOn: (input: any) => input.shape[0] }, inputs[0], afterReset);
  assert.equal(reset, [NAMES, [[-1, 1], [1, -1]]]); // prettier-ignore
  assert.equal(await run({ featureNames: NAMES, update: () => false }, inputs[1]), [[NAMES, [[40, 4000]]]]);
  await assertFails(run({}, inputs[0], toFeatures(person, ['age'])), 'ShapeError', '"income"');
});

test("a NaN fails standardizeOnline, unless it is told to 'skip' those", async () => {
  const input$ = of({ xs: [[1, 10], [3, NaN]] }); // prettier-ignore
  await assertFails(input$.pipe(standardizeOnline()), 'RangeError', 'input 0', '"xs"', 'feature 1', "'skip'");
  const [{ xs }] = await collect(input$.pipe(standardizeOnline({ nonFinite: 'skip' })));
  assert.equal([...xs.data], [-1, 0, 1, NaN]);
});

test("statistics that are not finite are an error that names the feature and offers 'skip'", async () => {
  for (const bad of [null, Infinity]) {
    const rows = [[1, 10], [bad, 20], [3, 30]]; // prettier-ignore
    const poisoned = moments(rows, { featureNames: NAMES });
    const facts = ['RangeError', '"age"', "nonFinite: 'skip'"] as const;
    for (const options of [{}, { center: false }, { epsilon: 1 }, { minStd: 1 }]) {
      assertThrows(() => standardScaler(poisoned, options), ...facts);
    }
    assertThrows(() => minMaxScaler(poisoned), ...facts);
    assertThrows(() => standardize(poisoned), ...facts);
    await assertFails(of(rows).pipe(destandardize(of(poisoned))), ...facts);
    assert.equal(plain(standardScaler(moments(rows, { nonFinite: 'skip' })).transform([[3, 20]])), [[1, 0]]);
  }
  const distribution = await lastValueFrom(of([[1, NaN]]).pipe(scanDistribution()));
  assertThrows(() => robustScaler(distribution), 'RangeError', 'feature 1', "'skip'");
});

test('an option that would have no effect is an error', () => {
  assertThrows(() => standardize(stats, { maxPending: 5 }), 'TypeError', 'maxPending', 'final');
  assertThrows(() => standardScaler(moments(1), { featureAxis: 1 }), 'TypeError', 'featureAxis', 'one number');
  assertThrows(() => standardScaler({ xs: stats }, { featureAxis: { x: 1 } }), 'TypeError', 'featureAxis', '"x"');
});

test('a mean and a quantile carry their names, so other statistics match them by name', async () => {
  const scaler = standardScaler(momentsFrom({ mean: [10, 100], std: [1, 10], featureNames: ['age', 'income'] }));
  const rows = toFeatures({ age: 12, income: 130 }, ['income', 'age']);
  const stats = moments(rows);
  const median = quantile(await lastValueFrom(of(rows).pipe(scanDistribution())), 0.5);
  for (const point of [stats.mean, stats.max, parseStats<typeof stats>(serializeStats(stats)).mean, median]) {
    assert.equal([...toNdarray(scaler.transform(point)).data], [2, 3]);
  }
});

test.run();
