import { otherAxes, sizeOf } from './shape.js';
import type { View } from './types.js';
import { gather, permute } from './view.js';

/** One checked input, as statistics and kernels get it. */
export interface Batch {
  readonly values: View;
  /** The kept axes, counted from 0. Features are numbered row-major over them, in this order. */
  readonly featureAxes: readonly number[];
  readonly features: number;
  /** Finite and at least 0. It has the shape of `values`, with stride 0 where it is broadcast. */
  readonly weights: View | undefined;
  /** Laid out as `weights`; zero leaves a value out. */
  readonly mask: View | undefined;
  /** Whether NaN and ±Infinity are left out, and counted. */
  readonly skipNonFinite: boolean;
}

/** Some whole samples of a batch. Feature `f` of row `r` is at `r * features + f`. The arrays are reused. */
export interface Tile {
  readonly rows: number;
  readonly values: Float64Array;
  /** 0 for a value that is masked or skipped, which may be NaN and must not be read. */
  readonly weights: Float64Array;
}

const TILE_VALUES = 8192;
// A plain sum down a tile's column then loses only a few bits.
const TILE_ROWS = 128;

/** Hands any batch to `visit` as plain rows of float64. Returns how many non-finite values were skipped. */
export function forEachTile(batch: Batch, visit: (tile: Tile) => void): number {
  const { features, featureAxes, skipNonFinite } = batch;
  const size = sizeOf(batch.values.shape);
  if (size === 0) return 0;

  const axes = [...otherAxes(batch.values.shape.length, featureAxes), ...featureAxes];
  const valuesByRow = permute(batch.values, axes);
  const weightsByRow = batch.weights && permute(batch.weights, axes);
  const maskByRow = batch.mask && permute(batch.mask, axes);
  const tileRows = Math.min(size / features, TILE_ROWS, Math.ceil(TILE_VALUES / features));
  const values = new Float64Array(tileRows * features);
  const weights = new Float64Array(values.length);

  let skipped = 0;
  for (let start = 0; start < size; start += values.length) {
    const count = Math.min(values.length, size - start);
    if (weightsByRow) gather(weightsByRow, start, count, weights);
    else weights.fill(1);
    if (maskByRow) {
      gather(maskByRow, start, count, values);
      for (let index = 0; index < count; index++) {
        if (values[index] === 0) weights[index] = 0;
      }
    }
    gather(valuesByRow, start, count, values);
    for (let index = 0; skipNonFinite && index < count; index++) {
      if (weights[index] === 0 || Number.isFinite(values[index])) continue;
      weights[index] = 0;
      skipped += 1;
    }
    visit({ rows: count / features, values, weights });
  }
  return skipped;
}
