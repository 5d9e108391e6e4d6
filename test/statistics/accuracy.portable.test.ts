import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { from, lastValueFrom, range, map } from 'rxjs';
import { combineStats, mergeStats, moments, scanMoments, smoothedMean, windowedMean } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, collect } from '../support/assertions.js';
import { assertAccurate, assertAccurateMean, exactMoments } from '../support/exact.js';
import { sampleFolder } from '../support/samples.js';
import { check, dtypes, featureOfEach, flat, layOut, layouts, randomFrom, sizeOf } from '../support/tensors.js';

const hardData = fc.record({
  seed: fc.nat(),
  offset: fc.constantFrom(0, 1, -1e3, 1e6, 1e9, -1e13, 1e13),
  spread: fc.constantFrom(0, 1e-6, 1, 100, 1e6),
  outlier: fc.constantFrom(0, 0, 1e3, 1e9, -1e15),
});

/** Values around an offset, with the outlier added to the first `leading` of them. */
function generate(
  { seed, offset, spread, outlier },
  size: number,
  leading: number,
  Kind: any = Float64Array,
): number[] {
  const random = randomFrom(seed);
  const values = Array.from(
    { length: size },
    (_, index) => offset + spread * (random() - 0.5) + (index < leading ? outlier : 0),
  );
  return Array.from(Kind.from(values));
}

function assertColumns(stats, values: number[], features: number[], weights?: number[]) {
  const columns = flat(stats.mean).map(() => ({ values: [] as number[], weights: [] as number[] }));
  values.forEach((value, index) => {
    if (weights?.[index] === 0) return;
    columns[features[index]].values.push(value);
    columns[features[index]].weights.push(weights?.[index] ?? 1);
  });
  const [counts, mean, variance, min, max] = ['counts', 'mean', 'variance', 'min', 'max'].map((name) =>
    flat(stats[name]),
  );
  columns.forEach((column, feature) => {
    const exact = exactMoments(column.values, column.weights);
    assertAccurate({ mean: mean[feature], variance: variance[feature] }, exact, `feature ${feature}`);
    assertClose(counts[feature], exact.count);
    const sorted = Float64Array.from(column.values).sort();
    assertClose([min[feature], max[feature]], [sorted[0] ?? NaN, sorted.at(-1) ?? NaN], 0);
  });
}

const shapesAndAxes = fc.constantFrom<[number[], number[]]>(
  [[5, 3], [1]],
  [[32, 16], [1]],
  [[2, 300], [1]],
  [[9, 1031], [1]],
  [[70, 129], [1]],
  [[4099, 3], [1]],
  [[1500, 7], [-1]],
  [[20011], []],
  [[5, 2001], [0]],
  [[3, 3, 31, 33], [1]],
  [[2, 37, 29, 3], [-1]],
  [[40, 5, 3], [1]],
  [[300, 2, 2], [1]],
  [
    [6, 50, 4],
    [2, 0],
  ],
  [
    [50, 6, 4],
    [1, 2],
  ],
  [
    [7, 40],
    [0, 1],
  ],
);
const anyBatch = fc.record({
  data: hardData,
  form: shapesAndAxes,
  dtype: fc.oneof(fc.constantFrom('Float64Array', 'Float32Array'), fc.constantFrom(...Object.keys(dtypes))),
  layout: fc.oneof(fc.constant('row-major' as const), fc.constantFrom(...layouts)),
});

test('the oracle gives values that can be checked by hand', () => {
  assert.equal(exactMoments([1e12 + 1, 1e12 + 2, 1e12 + 6]), { count: 3, mean: 1e12 + 3, variance: 14 / 3 });
  assert.equal(exactMoments([-0.5, 0.25], [0.5, 1.5]), { count: 2, mean: 0.0625, variance: 27 / 256 });
  assert.equal(exactMoments([-(2 ** 500), 5e-324]), { count: 2, mean: -(2 ** 499), variance: 2 ** 998 });
  assert.equal(exactMoments([5e-324, 1.5e-323, 1e-323]), { count: 3, mean: 1e-323, variance: 0 });
});

test('a batch is accurate for any offset, outlier in the first row, dtype, layout and axes', () =>
  check(anyBatch, 200, ({ data, form: [shape, featureAxis], dtype, layout }) => {
    const values = generate(data, sizeOf(shape), Math.min(shape.at(-1)!, sizeOf(shape) / shape[0]), dtypes[dtype]);
    const stats = moments(layOut(values, shape, layout, dtypes[dtype]), { featureAxis });
    assertColumns(stats, values, featureOfEach(shape, featureAxis));
  }));

test('a batch is accurate with a mask or weights, by row or by element, and NaN where they are 0', () => {
  const weighting = fc.record({ name: fc.constantFrom('mask', 'weight'), byRow: fc.boolean() });
  return check(
    fc.tuple(anyBatch, weighting),
    150,
    ([
      {
        data,
        form: [shape, featureAxis],
        dtype,
        layout,
      },
      { name, byRow },
    ]) => {
      const random = randomFrom(data.seed + 1);
      const weightShape = shape.map((length, axis) =>
        byRow && featureAxis.some((kept) => (kept + shape.length) % shape.length === axis) ? 1 : length,
      );
      const draw = () => (random() < 0.3 ? 0 : name === 'mask' ? 1 : 10 ** (8 * random() - 4));
      const given = Float64Array.from({ length: sizeOf(weightShape) }, draw);
      const varying = shape.map((_, axis) => axis).filter((axis) => weightShape[axis] > 1);
      const weights = featureOfEach(shape, varying).map((place) => given[place]);
      const values = generate(data, sizeOf(shape), 1, dtypes[dtype]).map((value, index) =>
        weights[index] === 0 ? NaN : value,
      );
      const stats = moments(layOut(values, shape, layout, dtypes[dtype]), {
        featureAxis,
        [name]: { data: given, shape: weightShape },
      });
      assertColumns(stats, values, featureOfEach(shape, featureAxis), weights);
    },
  );
});

test('any split into batches, merged in any order, is as accurate as one pass', () => {
  const split = fc.record({
    data: hardData,
    features: fc.constantFrom(1, 3, 17),
    rows: fc.array(fc.nat(200), { minLength: 2, maxLength: 12 }),
  });
  return check(split, 100, async ({ data, features, rows }) => {
    const total = rows.reduce((sum, count) => sum + count);
    const values = generate(data, total * features, features);
    const remaining = [...values];
    const parts = rows.map((count) => ({
      data: Float64Array.from(remaining.splice(0, count * features)),
      shape: [count, features],
    }));
    const columns = featureOfEach([total, features], [1]);
    assertColumns(await lastValueFrom(from(parts).pipe(scanMoments())), values, columns);

    const random = randomFrom(data.seed);
    const pile: any[] = parts.map((part) => moments(part));
    assertColumns(await lastValueFrom(from([...pile].reverse()).pipe(mergeStats())), values, columns);
    const draw = () => pile.splice(Math.floor(random() * pile.length), 1)[0];
    while (pile.length > 1) pile.push(combineStats(draw(), draw()));
    assertColumns(pile[0], values, columns);
  });
});

test('a long stream of numbers is accurate, whole and in a window', () =>
  check(fc.tuple(hardData, fc.constantFrom(1, 7, 100, 3000)), 40, async ([data, window]) => {
    const values = generate(data, 10_000, 1);
    assertAccurate(await lastValueFrom(from(values).pipe(scanMoments())), exactMoments(values));
    const means = await collect(from(values).pipe(windowedMean(window)));
    const snapshots = await collect(from(values.slice(0, 4000)).pipe(scanMoments({ window })));
    for (const end of [1, window, window + 1, 3999]) {
      const exact = exactMoments(values.slice(Math.max(0, end - window), end));
      assertAccurateMean(means[end - 1], exact);
      assertAccurate(snapshots[end - 1], exact);
    }
  }));

test('a light outlier beside a heavy part costs the mean no accuracy, whichever comes first', async () => {
  const parts = [
    { value: 1e9 / 3, weight: 1e-12 },
    { value: 0.1, weight: 3 },
  ];
  const exact = exactMoments(
    parts.map(({ value }) => value),
    parts.map(({ weight }) => weight),
  );
  const options = { select: ({ value }) => value, weight: ({ weight }) => weight };
  for (const order of [parts, [...parts].reverse()]) {
    assertAccurate(await lastValueFrom<any>(from(order).pipe(scanMoments(options))), exact);
    assertAccurateMean(await lastValueFrom<any>(from(order).pipe(windowedMean(2, options))), exact);
  }
});

test('constant data gives exactly that constant and no variance, at any magnitude', async () => {
  for (const constant of [0.1, -1 / 3, 1e13 + 0.1, 5e-324, 1.7e308]) {
    const constant$ = range(0, 300).pipe(map(() => constant));
    for (const mean of [windowedMean(7), windowedMean(200), smoothedMean(0.9)]) {
      assert.equal(new Set(await collect(constant$.pipe(mean))), new Set([constant]));
    }
    const batch = moments(new Float64Array(5000).fill(constant), { featureAxis: null });
    for (const { mean, variance } of [batch, await lastValueFrom(constant$.pipe(scanMoments({ decay: 0.9 })))]) {
      assert.equal([mean, variance], [constant, 0]);
    }
  }
});

test('values whose differences overflow keep their mean, and give an infinite variance', async () => {
  const values = Array.from({ length: 400 }, (_, index) => (index % 4 === 0 ? -1.6e308 : 1.6e308));
  for (const { mean, variance } of [
    moments(values, { featureAxis: null }),
    await lastValueFrom(from(values).pipe(scanMoments())),
  ]) {
    assertClose([mean, variance], [0.8e308, Infinity], 1e-13);
  }
  assertClose(await lastValueFrom(from(values).pipe(windowedMean(8))), 0.8e308);
});

test('NaN and Infinity give what NumPy gives, anywhere in a large batch, and only in their own feature', () =>
  check(
    fc.tuple(
      shapesAndAxes,
      fc.nat(),
      fc.subarray([NaN, Infinity, -Infinity], { minLength: 1 }),
      fc.constantFrom(Float32Array, Float64Array),
    ),
    80,
    ([[shape, featureAxis], seed, poisons, Kind]) => {
      const random = randomFrom(seed);
      const values = generate({ seed, offset: 5, spread: 1, outlier: 0 }, sizeOf(shape), 0, Kind);
      for (const poison of poisons) values[random() < 0.3 ? 0 : Math.floor(random() * values.length)] = poison;
      const features = featureOfEach(shape, featureAxis);
      const tensor = layOut(values, shape, 'row-major', Kind);

      const skipping = moments(tensor, { featureAxis, nonFinite: 'skip' });
      assertColumns(
        skipping,
        values,
        features,
        values.map((value) => Number(Number.isFinite(value))),
      );
      assert.is(skipping.skipped, values.filter((value) => !Number.isFinite(value)).length);

      const stats = moments(tensor, { featureAxis });
      const spoiled = new Set(features.filter((_, index) => !Number.isFinite(values[index])));
      assert.equal(flat(stats.variance).filter(Number.isNaN).length, spoiled.size);
      for (const feature of spoiled) {
        const column = values.filter((_, index) => features[index] === feature);
        const expected = [
          column.length,
          column.reduce((a, b) => a + b),
          NaN,
          column.reduce((a, b) => Math.min(a, b)),
          column.reduce((a, b) => Math.max(a, b)),
        ];
        assertClose(
          [stats.counts, stats.mean, stats.variance, stats.min, stats.max].map((result) => flat(result)[feature]),
          expected,
          0,
        );
      }
    },
  ));

test('a decay near 1 piles up no error in the count', async () => {
  const [decay, steps] = [1 - 2 ** -16, 300_000];
  const { count } = await lastValueFrom(range(0, steps).pipe(scanMoments({ decay })));
  assertClose(count, -Math.expm1(steps * Math.log1p(-(2 ** -16))) * 2 ** 16, 2e-15);
});

const nist = sampleFolder(test, 'nist');
for (const file of nist ? readdirSync(nist).filter((name) => name.endsWith('.txt')) : []) {
  test(`NIST's ${file} gives the best values that float64 allows`, async () => {
    const lines = readFileSync(join(nist!, file), 'utf8')
      .split('\n')
      .map((line) => line.trim());
    const { count, dataStartsAtLine, float64Exact } = JSON.parse(
      readFileSync(join(nist!, `${file}.expected.json`), 'utf8'),
    );
    const values = lines
      .slice(dataStartsAtLine - 1)
      .filter(Boolean)
      .map(Number);
    assert.is(values.length, count);
    for (const stats of [
      moments(values, { featureAxis: null }),
      await lastValueFrom(from(values).pipe(scanMoments())),
    ]) {
      assertAccurate(stats, { mean: float64Exact.mean, variance: float64Exact.populationStd ** 2 });
    }
  });
}

test('a long window piles up no rounding error, in its first lap or the next', async () => {
  // The roundings of these two lean one way, so a plain sum of them drifts.
  const size = 100_000;
  const values = Array.from({ length: size + 2 }, (_, index) => (index % 2 === 0 ? 0.1 : 0.7));
  const means = await collect(from(values).pipe(windowedMean(size)));
  for (const mean of means.slice(size - 1)) assertAccurateMean(mean, exactMoments([0.1, 0.7]));
});

test.run();
