import { minMaxScaler, moments, momentsFrom, standardScaler } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose } from '../../support/assertions.js';
import { dtypes, flat, layOut, layouts, randomFrom, sizeOf } from '../../support/tensors.js';
import { edgeForms, placesAlong } from './forms.js';

const random = randomFrom(7);

/** Against the float64 formula: bit for bit in float64, and within 2 units of the last place in float32. */
function assertScaled({ data }: any, expectedAt: (index: number) => number, place: string) {
  for (let index = 0; index < data.length; index++) {
    const expected = expectedAt(index);
    const ulp = 2 ** Math.max(-149, Math.floor(Math.log2(Math.abs(expected))) - 23);
    const isNear = data instanceof Float32Array && expected !== 0 && Math.abs(data[index] - expected) <= 2 * ulp;
    const rounded = data instanceof Float32Array ? Math.fround(expected) : expected;
    if (data[index] === rounded || (Number.isNaN(expected) ? Number.isNaN(data[index]) : isNear && ulp < Infinity))
      continue;
    assert.unreachable(`${place}: expected ${expected} at ${index}, got ${data[index]}`);
  }
}

test('every value is scaled by its own feature at the edges of groups, tiles and blocks, and back', () => {
  const kinds = Object.values(dtypes);
  for (const [turn, [shape, featureAxis]] of edgeForms.entries()) {
    const featureShape = featureAxis.map((axis) => shape[axis]);
    const [mean, std] = [100, 30].map((top) => new Float64Array(sizeOf(featureShape)).map(() => 1 + top * random()));
    const stats = momentsFrom({
      mean: { data: mean, shape: featureShape },
      std: { data: std, shape: featureShape },
      featureAxis,
    });
    const values = new Uint8Array(sizeOf(shape)).map(() => 127 * random());
    const features = placesAlong(shape, featureAxis);
    const score = (index: number) => (values[index] - mean[features[index]]) / std[features[index]];
    const dense = layOut(values, shape, 'row-major', Float32Array);
    const strided = layOut(values, shape, layouts[turn % layouts.length], kinds[turn % kinds.length]);
    const mask = values.map(() => Number(random() < 0.7));

    for (const input of [dense, strided]) {
      const place = `${input.data.constructor.name} of ${shape}, stride ${input.stride}`;
      const clipped = standardScaler(stats, { clip: 1.5 });
      const clip = (index: number) => Math.max(-1.5, Math.min(1.5, score(index)));
      assertScaled(standardScaler(stats).transform(input), score, place);
      assertScaled(clipped.transform(input), clip, place);
      assertScaled(clipped.transform(input, { mask: { data: mask, shape } }), (at) => mask[at] && clip(at), place);
      assertScaled(clipped.revert(input), (at) => values[at] * std[features[at]] + mean[features[at]], place);
    }

    // What lies between the elements of `out` must stay as it was.
    const layout = layouts[(turn + 1) % layouts.length];
    const out = layOut(values, shape, layout, Float64Array);
    standardScaler(stats).transform(out, { out });
    const scores = Array.from(values, (_, index) => score(index));
    assertClose(out.data, Array.from<number>(layOut(scores, shape, layout, Float64Array).data), 0);
  }
});

test('float32 is within 2 ulp at large offsets and extreme scales, and keeps NaN and Infinity', () => {
  for (const scale of [1e-42, 1e-30, 1e-17, 1e-3, 1, 1e17, 1e30]) {
    for (const offset of [0, 0.3, -1e3, 1e7]) {
      for (const inputScale of [1, 1 / 255]) {
        const data = new Float32Array(4000).map(() => scale * (offset + 8 * (random() - 0.5)));
        data.set([NaN, Infinity, -Infinity, 3e38, -3e38, 0, 1e-45]);
        const mean = Array.from({ length: 40 }, () => scale * (offset + random()) * inputScale);
        const std = mean.map((_, feature) => scale * (feature === 1 ? 1 : 0.5 + random()) * inputScale);
        const scaled = standardScaler(momentsFrom({ mean, std }), { inputScale }).transform({ data, shape: [100, 40] });
        const score = (index: number) => (data[index] * inputScale - mean[index % 40]) / std[index % 40];
        assertScaled(scaled, score, `scale ${scale}, offset ${offset}`);
      }
    }
  }
});

test('a constant feature gives exactly 0 in a large batch', () => {
  for (const constant of [0.1, -7e9, 1e-30, 3e38]) {
    const data = new Float32Array(3000).map((_, index) => (index % 3 === 1 ? constant : random()));
    const batch = { data, shape: [1000, 3] };
    const scaled = flat(standardScaler(moments(batch)).transform(batch));
    assert.ok(scaled.every((value, index) => (value === 0) === (index % 3 === 1)));
  }
  const pixels = { data: new Uint8Array(3000).fill(77), shape: [1000, 3] };
  const stats = momentsFrom({ mean: new Array(3).fill(77 * (1 / 255)), std: 0 });
  assert.ok(flat(standardScaler(stats, { inputScale: 1 / 255 }).transform(pixels)).every((value) => value === 0));
});

test('min-max scaling of a large float32 batch reaches the ends of its range exactly', () => {
  const batch = { data: new Float32Array(200 * 64).map(() => 37 * random() - 5), shape: [200, 64] };
  for (const range of [undefined, [-1, 1] as const]) {
    const { min, max } = moments(minMaxScaler(moments(batch), { range }).transform(batch));
    assert.equal([new Set(flat(min)), new Set(flat(max))], [new Set([range?.[0] ?? 0]), new Set([1])]);
  }
});

test.run();
