import { fitsFloat32, sizeOf, type View } from '../tensor/index.js';
import * as at from './memory-map.js';
import { scaleColumn } from './scale-columns.js';
import { Tiling, type Box } from './tiling.js';
import { slotOf } from './workspace.js';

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

/** Writes the scaled values to `out`, and 0 where the mask is 0. */
export function rescale(affine: Affine, job: RescaleJob): void {
  if (sizeOf(job.out.shape) === 0) return;
  const tiling = new Tiling(job.out, job.featureAxes);
  const values = tiling.arrange(job.values);
  const mask = job.mask && tiling.arrange(job.mask);
  const out = tiling.arrange(job.out);
  const isNarrow = fitsFloat32(values.data) && fitsFloat32(out.data);
  const flags = (isNarrow ? at.NARROW : 0) | (mask ? at.MASKED : 0);

  tiling.forEachBlock((block) => {
    fillSlots(tiling, block, affine, job.inverse);
    tiling.forEachTile(block, (tile) => {
      tiling.load(values, tile, at.VALUES, flags);
      if (mask) tiling.load(mask, tile, at.MASK);
      tiling.run(block, tile, tiling.workspace.simd?.scalePairs, scaleColumn, flags);
      tiling.store(out, tile, flags);
    });
  });
}

function fillSlots({ workspace, fold, lanes }: Tiling, block: Box, affine: Affine, inverse: boolean): void {
  const { wide } = workspace;
  const { center, spread, inputScale, gain, base, clip } = affine;
  for (let copy = 0, column = 0; copy < fold; copy++) {
    for (let feature = block.feature; feature < block.feature + block.features; feature++) {
      for (let lane = 0; lane < lanes; lane++) {
        // The inverse has the same form, with the two ranges swapped.
        const slot = slotOf(column++);
        wide[slot + at.FACTOR] = inverse ? 1 : inputScale;
        wide[slot + at.CENTER] = inverse ? base : center[feature];
        wide[slot + at.SPREAD] = inverse ? gain : spread[feature];
        wide[slot + at.GAIN] = inverse ? spread[feature] / inputScale : gain;
        wide[slot + at.BASE] = inverse ? center[feature] / inputScale : base;
        wide[slot + at.CLIP] = inverse ? Infinity : clip;
      }
    }
  }
}
