// One pass sums each feature's deviations from a shift, and their squares. That is accurate while the shift is near the
// mean (Chan, Golub and LeVeque, 1983), which the sums themselves show; if it was not, the block is summed again.
import { sizeOf, type TensorBatch } from '../tensor/index.js';
import { BatchTiling } from './batch-tiling.js';
import { Flag, Size, Sums } from './memory-map.js';
import { mergeMomentTables, MOMENT_ROWS, Row } from './moment-table.js';
import { productError, sumError } from './rounding.js';
import { SMALL } from './sum-columns.js';
import type { Box } from './tiling.js';
import { slotOf } from './workspace.js';

/** How many times the squares may exceed what is left of them around the mean: 4 bits may cancel. */
const MOST_CANCELLATION = 16;
/** Enough to find non-finite values, then an overflow, and then the mean to its last bit. */
const MOST_PASSES = 5;

/** The moments of one block, as a table of `Size.Slots` features. Its means are the shifts of any further pass. */
let blockTable: Float64Array | undefined;

/** Adds a batch to a moment table. Returns how many non-finite values it skipped. */
export function addMoments(table: Float64Array, batch: TensorBatch): number {
  if (sizeOf(batch.values.shape) === 0) return 0;
  const summation = new Summation(table, batch);
  summation.tiling.forEachBlock((block) => summation.add(block));
  return summation.skipped;
}

class Summation {
  readonly tiling: BatchTiling;
  skipped = 0;
  private readonly part = (blockTable ??= new Float64Array(MOMENT_ROWS * Size.Slots));
  private flags: number;

  constructor(
    private readonly table: Float64Array,
    private readonly batch: TensorBatch,
  ) {
    this.tiling = new BatchTiling(batch);
    this.flags = this.tiling.flags;
  }

  add(block: Box): void {
    for (let pass = 1; ; pass++) {
      this.clearSlots(block, pass === 1);
      this.tiling.sum(block, this.flags);
      if (this.summarize(block, pass === MOST_PASSES)) break;
    }
    mergeMomentTables(this.table, this.part, this.batch.features, block.feature, block.features, Size.Slots);
  }

  /** The first shift is the mean so far, or 0 where that is near enough, which keeps sums of integers exact. */
  private clearSlots(block: Box, isFirstPass: boolean): void {
    const { feature: first, features: count } = block;
    const { table, part, tiling } = this;
    const { fold, lanes } = tiling;
    const { wide } = tiling.workspace;
    const means = Row.Mean * this.batch.features;
    const m2s = Row.M2 * this.batch.features;
    tiling.clearSlots(block);
    for (let index = 0, feature = first; index < count; index++, feature++) {
      const shift = isFirstPass ? table[means + feature] : part[Row.Mean * Size.Slots + index];
      const isFar = !isFirstPass || shift * shift * table[feature] > (MOST_CANCELLATION / 2) * table[m2s + feature];
      if (!isFar || !Number.isFinite(shift)) continue;
      for (let copy = 0; copy < fold; copy++) {
        for (let lane = 0; lane < lanes; lane++)
          wide[slotOf((copy * count + index) * lanes + lane) + Sums.Shift] = shift;
      }
    }
  }

  /** Turns the slots into the block's moments. Returns false if it takes another pass, and has prepared that. */
  private summarize({ feature: first, features: count }: Box, isLastPass: boolean): boolean {
    const { table, part, flags } = this;
    const { features, skipNonFinite } = this.batch;
    const { wide } = this.tiling.workspace;
    let isAccurate = true;
    let skipped = 0;

    for (let index = 0, feature = first; index < count; index++, feature++) {
      const slot = slotOf(index);
      const weight = wide[slot + Sums.Weight];
      const sum = wide[slot + Sums.Deviations];
      const squares = wide[slot + Sums.Squares];
      let min = wide[slot + Sums.Min];
      let max = wide[slot + Sums.Max];
      let mean = wide[slot + Sums.Shift];
      if (flags & Flag.Skipping) skipped += wide[slot + Sums.Skipped];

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
        if (squares > MOST_CANCELLATION * m2) {
          // What cancels need only be small beside the block's share of the squares once it is merged.
          const before = table[feature];
          const delta = mean + step - table[Row.Mean * features + feature];
          const others = before > 0 ? delta * delta * before + table[Row.M2 * features + feature] : 0;
          if (squares > MOST_CANCELLATION * (m2 + others * (weight / (before + weight)))) isAccurate = false;
        }
      } else {
        // Whether the squares overflow around the mean too, only the last pass tells.
        this.flags |= Flag.Overflowing;
        mean = wide[slot + Sums.Small] / weight / SMALL;
        m2 = Infinity;
        isAccurate = false;
      }
      part[Row.Weight * Size.Slots + index] = weight;
      part[Row.Min * Size.Slots + index] = min;
      part[Row.Max * Size.Slots + index] = max;
      part[Row.M2 * Size.Slots + index] = m2;
      part[Row.Mean * Size.Slots + index] = mean + step;
      part[Row.MeanLow * Size.Slots + index] = (sumError(mean, step, mean + step) || 0) + stepLow;
    }

    const isDone = isLastPass || (isAccurate && flags === this.flags);
    if (isDone) this.skipped += skipped;
    return isDone;
  }
}
