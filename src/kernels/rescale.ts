import { gather, scatter, sizeOf, type View } from '../tensor/index.js';

/** `y = clamp((x · inputScale − center) / spread · gain + base, ±clip)`. Once made, it is never written again. */
export interface Affine {
  /** One for each feature. */
  readonly center: Float64Array;
  readonly spread: Float64Array;
  readonly inputScale: number;
  readonly gain: number;
  readonly base: number;
  /** Infinity for none. The inverse ignores it. */
  readonly clip: number;
}

/** One tensor to scale. `mask` and `out` have the shape of `values`; `out` is `values` itself or does not overlap it. */
export interface RescaleJob {
  readonly values: View;
  readonly featureAxes: readonly number[];
  readonly mask: View | undefined;
  readonly out: View<Float32Array | Float64Array>;
  readonly inverse: boolean;
}

const CHUNK = 4096;

/** Writes the scaled values to `out`, and 0 where the mask is 0. */
export function rescale(affine: Affine, { values, featureAxes, mask, out, inverse }: RescaleJob): void {
  const { inputScale, gain, base, clip } = affine;
  const { shape } = values;
  const stride = shape.map(() => 0);
  featureAxes.reduceRight((step, axis) => (stride[axis] = step) * shape[axis], 1);

  const size = sizeOf(shape);
  const [chunk, centers, spreads, kept] = [0, 0, 0, 1].map((fill) =>
    new Float64Array(Math.min(size, CHUNK)).fill(fill),
  );
  for (let start = 0; start < size; start += CHUNK) {
    const count = Math.min(CHUNK, size - start);
    gather(values, start, count, chunk);
    gather({ data: affine.center, shape, stride, offset: 0 }, start, count, centers);
    gather({ data: affine.spread, shape, stride, offset: 0 }, start, count, spreads);
    if (mask) gather(mask, start, count, kept);
    for (let index = 0; index < count; index++) {
      if (kept[index] === 0) {
        chunk[index] = 0;
      } else if (inverse) {
        chunk[index] = (((chunk[index] - base) / gain) * spreads[index] + centers[index]) / inputScale;
      } else {
        const scaled = ((chunk[index] * inputScale - centers[index]) / spreads[index]) * gain + base;
        chunk[index] = Math.min(clip, Math.max(-clip, scaled));
      }
    }
    scatter(chunk, out, start, count);
  }
}
