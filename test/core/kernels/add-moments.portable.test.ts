import { from, lastValueFrom } from 'rxjs';
import { moments, scanMoments, serializeStats, standardScaler } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose } from '../../support/assertions.js';
import { assertAccurate, exactMoments } from '../../support/exact.js';
import { dtypes, flat, layOut, layouts, randomFrom, sizeOf } from '../../support/tensors.js';
import { edgeForms, placesAlong } from './forms.js';

const random = randomFrom(5);
const below = (limit: number) => Math.floor(random() * limit);

/** Small integers with small integer weights, whose plain sums are exact. Returns how many values were NaN. */
function assertIntegerMoments(stats, values: Float64Array, features: Int32Array, weightAt: (index: number) => number) {
  const columns = flat(stats.mean).map(() => ({ count: 0, sum: 0, squares: 0, min: Infinity, max: -Infinity }));
  let gaps = 0;
  values.forEach((value, index) => {
    const [column, weight] = [columns[features[index]], weightAt(index)];
    if (weight === 0) return;
    if (Number.isNaN(value)) return void (gaps += 1);
    column.count += weight;
    column.sum += weight * value;
    column.squares += weight * value * value;
    column.min = Math.min(column.min, value);
    column.max = Math.max(column.max, value);
  });
  const expect = (name: string, valueOf: (column: (typeof columns)[0]) => number, tolerance: number) =>
    assertClose(
      flat(stats[name]),
      columns.map((column) => (column.count > 0 || name === 'counts' ? valueOf(column) : NaN)),
      tolerance,
    );
  expect('counts', ({ count }) => count, 0);
  expect('min', ({ min }) => min, 0);
  expect('max', ({ max }) => max, 0);
  expect('mean', ({ sum, count }) => sum / count, 1e-15);
  expect('variance', ({ sum, squares, count }) => (squares * count - sum * sum) / count ** 2, 1e-12);
  return gaps;
}

test('every value counts once at the edges of groups, tiles and blocks, in any layout and dtype', () => {
  const kinds = Object.values(dtypes);
  let turn = 0;
  for (const [shape, featureAxis] of edgeForms) {
    const values = new Float64Array(sizeOf(shape)).map(() => 20 + below(100));
    const features = placesAlong(shape, featureAxis);
    for (const layout of layouts) {
      for (const Kind of layout === 'row-major' ? [Float32Array, Float64Array] : [kinds[turn++ % kinds.length]]) {
        assertIntegerMoments(moments(layOut(values, shape, layout, Kind), { featureAxis }), values, features, () => 1);
      }
    }
  }
});

test('every value counts once with masks and weights along any axes, and with skipping, alone or together', () => {
  for (const [shape, featureAxis] of edgeForms) {
    const features = placesAlong(shape, featureAxis);
    for (const options of ['mask', 'weight', 'skip', 'mask weight skip']) {
      const [mask, weight] = ['mask', 'weight'].map((name) => {
        if (!options.includes(name)) return undefined;
        const axes = [...shape.keys()].filter(() => random() < 0.7);
        const ownShape = shape.map((length, axis) => (axes.includes(axis) ? length : 1));
        const own = new Uint8Array(sizeOf(ownShape)).map(() => below(4));
        const tensor = layOut(own, ownShape, layouts[below(5)], [Uint8Array, Float32Array, Float64Array][below(3)]);
        return { tensor, each: placesAlong(shape, axes).map((place) => own[place]) };
      });
      const weightAt = (index: number) => (mask?.each[index] === 0 ? 0 : (weight?.each[index] ?? 1));
      const isGap = (index: number) => random() < 0.1 && (options.includes('skip') || weightAt(index) === 0);
      const values = new Float64Array(sizeOf(shape)).map((_, index) => (isGap(index) ? NaN : 90 + below(20)));
      for (const Kind of [Float32Array, Float64Array]) {
        const stats = moments(layOut(values, shape, 'row-major', Kind), {
          featureAxis,
          mask: mask?.tensor,
          weight: weight?.tensor,
          nonFinite: options.includes('skip') ? 'skip' : 'propagate',
        });
        assert.is(stats.skipped, assertIntegerMoments(stats, values, features, weightAt));
      }
    }
  }
});

test('a broadcast input counts each value as often as it appears', () => {
  const stats = moments({ data: Float32Array.of(1, 2, 6), shape: [500, 3, 40], stride: [0, 1, 0] }, { featureAxis: 2 });
  assertClose(flat(stats.variance), new Array(40).fill(14 / 3));
  assert.is(stats.count, 1500);
});

test('a light outlier leaves the variance accurate, in a small batch and in a large one', () => {
  for (const [outlier, lightness] of [
    [1e17, 1e-60],
    [1e8, 1e-40],
  ]) {
    for (const length of [2, 3, 1000]) {
      for (const Kind of [Float32Array, Float64Array]) {
        const values = new Kind(length).fill(0.1).fill(outlier, 0, 1);
        const weight = new Float64Array(length).fill(1).fill(lightness, 0, 1);
        assertAccurate(moments(values, { featureAxis: null, weight }), exactMoments(values, weight));
      }
    }
  }
});

test('weights that are all tiny or all huge leave data far from 0 accurate', () => {
  const values = new Float64Array(500).map(() => 1e9 + random());
  for (const weight of [1e-200, 1e200]) {
    assertAccurate(moments(values, { featureAxis: null, weight }), exactMoments(values));
  }
});

test('a stream stays accurate when it jumps far from its mean so far', async () => {
  for (const offsets of [
    [0, 1e9, 1e9],
    [1e9, 0, -1e9],
    [1e160, 1e160],
  ]) {
    const spread = Math.max(1, offsets[0] * 1e-13);
    const parts = offsets.map((offset, part) =>
      new Float64Array(30 ** (part + 1)).map(() => offset + spread * random()),
    );
    const stats = await lastValueFrom(from(parts).pipe(scanMoments({ featureAxis: null })));
    assertAccurate(stats, exactMoments(parts.flatMap((part) => [...part])));
  }
});

test('a batch of pixels whose mean is a whole number gives exactly that number', () => {
  for (const length of [3, 50, 1500, 40_000]) {
    const half = new Uint8Array(length).map(() => below(249));
    const pixels = Uint8Array.from([...half, ...half.map((pixel) => 248 - pixel)]);
    assert.is(moments(pixels, { featureAxis: null }).mean, 124);
  }
});

test('a result does not depend on what the process did before', () => {
  const batches = edgeForms.map(([shape, featureAxis]) => ({
    tensor: { data: new Float32Array(sizeOf(shape)).map(() => 50 + random()), shape },
    featureAxis,
  }));
  const summarize = ({ tensor, featureAxis }) => serializeStats(moments(tensor, { featureAxis }));
  const before = batches.map(summarize);
  const litter = { data: new Float64Array(40 * 2100).fill(NaN), shape: [40, 2100] };
  const scaler = standardScaler(moments({ ...litter, data: litter.data.map(random) }));
  for (const [place, batch] of [...batches.entries()].reverse()) {
    moments(litter, { weight: 3, mask: 1 });
    scaler.transform(litter);
    assert.ok(summarize(batch) === before[place], `shape ${batch.tensor.shape}`);
  }
});

test.run();
