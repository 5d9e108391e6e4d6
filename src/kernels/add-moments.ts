// One pass sums each feature's deviations from a shift, and their squares. That is accurate while the shift is near the
// mean (Chan, Golub and LeVeque, 1983), which the sums themselves show; if it was not, the block is summed again.
import { fitsFloat32, sizeOf, type Batch, type View } from '../tensor/index.js';
import { Flag, Part, Size, Sums } from './memory-map.js';
import { M2, MAX, MEAN, MEAN_LOW, mergeMomentTables, MIN, MOMENT_ROWS, WEIGHT } from './moment-table.js';
import { productError, sumError } from './rounding.js';
import { SMALL, sumColumn, sumWeightedColumn } from './sum-columns.js';
import { Tiling, type Box } from './tiling.js';
import { slotOf } from './workspace.js';

/** How many times the squares may exceed what is left of them around the mean: 4 bits may cancel. */
const MOST_CANCELLATION = 16;
/** Enough to find non-finite values, then an overflow, and then the mean to its last bit. */
const MOST_PASSES = 5;

/** The moments of one block, as a table of `Size.Slots` features. Its means are the shifts of any further pass. */
let blockTable: Float64Array | undefined;

/** Adds a batch to a moment table. Returns how many non-finite values it skipped. */
export function addMoments(table: Float64Array, batch: Batch): number {
  if (sizeOf(batch.values.shape) === 0) return 0;
  const summation = new Summation(table, batch);
  summation.tiling.forEachBlock((block) => summation.add(block));
  return summation.skipped;
}

class Summation {
  readonly tiling: Tiling;
  skipped = 0;
  private readonly part = (blockTable ??= new Float64Array(MOMENT_ROWS * Size.Slots));
  private readonly values: View;
  private readonly weights: View | undefined;
  private readonly mask: View | undefined;
  private flags: number;

  constructor(
    private readonly table: Float64Array,
    private readonly batch: Batch,
  ) {
    const { values, weights, mask } = batch;
    const tiling = (this.tiling = new Tiling(values, batch.featureAxes));
    this.values = tiling.arrange(values);
    this.weights = weights && tiling.arrange(weights);
    this.mask = mask && tiling.arrange(mask);
    this.flags =
      (fitsFloat32(values.data) ? Flag.Narrow : 0) | (weights ? Flag.Weighted : 0) | (mask ? Flag.Masked : 0);
  }

  add(block: Box): void {
    for (let pass = 1; ; pass++) {
      this.clearSlots(block, pass === 1);
      this.tiling.forEachTile(block, (tile) => this.sum(block, tile));
      if (this.summarize(block, pass === MOST_PASSES)) break;
    }
    mergeMomentTables(this.table, this.part, this.batch.features, block.feature, block.features);
  }

  /** The first shift is the mean so far, or 0 where that is near enough, which saves a subtraction. */
  private clearSlots({ feature: first, features: count }: Box, isFirstPass: boolean): void {
    const { table, part, tiling } = this;
    const { fold, lanes } = tiling;
    const { wide } = tiling.workspace;
    const means = MEAN * this.batch.features;
    const m2s = M2 * this.batch.features;
    wide.copyWithin(Part.Slots, Part.Blank, Part.Blank + Math.ceil((fold * count * lanes) / 4) * Size.Group);
    this.flags &= ~Flag.Shifted;
    for (let index = 0, feature = first; index < count; index++, feature++) {
      const shift = isFirstPass ? table[means + feature] : part[MEAN * Size.Slots + index];
      const isFar = !isFirstPass || shift * shift * table[feature] > (MOST_CANCELLATION / 2) * table[m2s + feature];
      if (!isFar || !Number.isFinite(shift)) continue;
      this.flags |= Flag.Shifted;
      for (let copy = 0; copy < fold; copy++) {
        for (let lane = 0; lane < lanes; lane++)
          wide[slotOf((copy * count + index) * lanes + lane) + Sums.Shift] = shift;
      }
    }
  }

  private sum(block: Box, tile: Box): void {
    const { tiling, flags, weights, mask } = this;
    tiling.load(this.values, tile, Part.Values, flags);
    if (weights) tiling.load(weights, tile, Part.Weights);
    if (mask) tiling.load(mask, tile, Part.Mask);
    const isPlain = (flags & (Flag.Weighted | Flag.Masked | Flag.Skipping | Flag.Overflowing)) === 0;
    const simd = flags & Flag.Overflowing ? undefined : tiling.workspace.simd;
    const kernel = isPlain && flags & Flag.Narrow ? simd?.sumFloat32 : simd?.sumPairs;
    tiling.run(block, tile, kernel, isPlain ? sumColumn : sumWeightedColumn, flags);
  }

  /** Turns the slots into the block's moments. Returns false if it takes another pass, and has prepared that. */
  private summarize({ feature: first, features: count }: Box, isLastPass: boolean): boolean {
    const { table, part, tiling, flags } = this;
    const { features, skipNonFinite } = this.batch;
    const { fold, lanes } = tiling;
    const { wide } = tiling.workspace;
    let isAccurate = true;
    let skipped = 0;

    for (let index = 0, feature = first; index < count; index++, feature++) {
      let weight = 0;
      let sum = 0;
      let smallSum = 0;
      let squares = 0;
      let min = Infinity;
      let max = -Infinity;
      for (let copy = 0; copy < fold; copy++) {
        for (let lane = 0; lane < lanes; lane++) {
          const slot = slotOf((copy * count + index) * lanes + lane);
          weight += wide[slot + Sums.Weight];
          sum += wide[slot + Sums.Deviations];
          smallSum += wide[slot + Sums.Small];
          squares += wide[slot + Sums.Squares];
          skipped += wide[slot + Sums.Skipped];
          if (wide[slot + Sums.Min] < min) min = wide[slot + Sums.Min];
          if (wide[slot + Sums.Max] > max) max = wide[slot + Sums.Max];
        }
      }

      let mean = wide[slotOf(index * lanes) + Sums.Shift];
      let step = 0;
      let stepLow = 0;
      let m2 = 0;
      if (Number.isNaN(squares) || min === -Infinity || max === Infinity) {
        if (skipNonFinite) this.flags |= Flag.Skipping;
        if (Number.isNaN(squares)) min = max = NaN;
        mean = min + max;
        m2 = NaN;
      } else if (min >= max) {
        mean = weight > 0 ? min : 0;
      } else if (squares < Infinity) {
        step = sum / weight;
        // With the remainder of the division, the mean of integers comes out exact.
        if (Number.isInteger(sum))
          stepLow = (sum - step * weight - productError(step, weight, step * weight)) / weight || 0;
        m2 = Math.max(0, squares - sum * step);
        // What cancels must be small beside the block's share of the squares once it is merged.
        const before = table[feature];
        const delta = mean + step - table[MEAN * features + feature];
        const share = before > 0 ? (delta * delta * before + table[M2 * features + feature]) * weight : 0;
        if ((squares / MOST_CANCELLATION - m2) * (before + weight) > share) isAccurate = false;
      } else {
        // Whether the squares overflow around the mean too, only the last pass tells.
        this.flags |= Flag.Overflowing;
        mean = smallSum / weight / SMALL;
        m2 = Infinity;
        isAccurate = false;
      }
      part[WEIGHT * Size.Slots + index] = weight;
      part[MIN * Size.Slots + index] = min;
      part[MAX * Size.Slots + index] = max;
      part[M2 * Size.Slots + index] = m2;
      part[MEAN * Size.Slots + index] = mean + step;
      part[MEAN_LOW * Size.Slots + index] = (sumError(mean, step, mean + step) || 0) + stepLow;
    }

    const isDone = isLastPass || (isAccurate && flags === this.flags);
    if (isDone) this.skipped += skipped;
    return isDone;
  }
}
