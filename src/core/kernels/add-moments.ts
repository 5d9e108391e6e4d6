// One pass sums each feature's deviations from a shift, and their powers. That is accurate while the shift is near the
// mean (Chan, Golub and LeVeque, 1983), which the sums themselves show; if it was not, the block is summed again.
import { sizeOf, type TensorBatch } from '../tensor/index.js';
import { BatchTiling } from './batch-tiling.js';
import * as binary from './generated/binary.js';
import { Cancellation, Flag, Part, Row, Size, Sums } from './memory-map.js';
import { HIGHER_ROWS, mergeHigherPowers, mergeMomentTables, MOMENT_ROWS } from './moment-table.js';
import { productError, sumError } from './rounding.js';
import { SMALL } from './sum-columns.js';
import type { Box } from './tiling.js';
import { slotOf } from './workspace.js';

/** Enough to find non-finite values, then an overflow, and then the mean to its last bit. */
const MOST_PASSES = 5;
/** From here on, a kernel makes up for the copying of the table. */
const FEWEST_FEATURES_FOR_SIMD = 64;

/** The moments of one block, as a table of `Size.Slots` features. Its means are the shifts of any further pass. */
let blockTable: Float64Array | undefined;

/** Adds a batch to a moment table, and to its `Row.M3` and `Row.M4` if `isHigher`. Returns how many non-finite values it skipped. */
export function addMoments(table: Float64Array, batch: TensorBatch, isHigher = false): number {
  if (sizeOf(batch.values.shape) === 0) return 0;
  const summation = new Summation(table, batch, isHigher);
  summation.tiling.forEachBlock((block) => summation.add(block));
  return summation.skipped;
}

class Summation {
  readonly tiling: BatchTiling;
  skipped = 0;
  private readonly part = (blockTable ??= new Float64Array(HIGHER_ROWS * Size.Slots));
  private readonly mostCancellation: number;
  private flags: number;

  constructor(
    private readonly table: Float64Array,
    private readonly batch: TensorBatch,
    isHigher: boolean,
  ) {
    this.tiling = new BatchTiling(batch);
    this.flags = this.tiling.flags | (isHigher ? Flag.Higher : 0);
    this.mostCancellation = isHigher ? Cancellation.Fourths : Cancellation.Squares;
  }

  add(block: Box): void {
    for (let pass = 1; ; pass++) {
      this.clearSlots(block, pass === 1);
      this.tiling.sum(block, this.flags);
      if (this.mergeByKernel(block)) return;
      if (this.summarize(block, pass === MOST_PASSES)) break;
    }
    const { table, part, batch } = this;
    if (this.flags & Flag.Higher)
      mergeHigherPowers(table, part, batch.features, block.feature, block.features, Size.Slots);
    mergeMomentTables(table, part, batch.features, block.feature, block.features, Size.Slots);
  }

  /** Does all that is left of a wide block, or else gives false and changes nothing. */
  private mergeByKernel({ feature: first, features: count }: Box): boolean {
    if (count < FEWEST_FEATURES_FOR_SIMD || this.flags & (Flag.Higher | Flag.Skipping | Flag.Overflowing)) return false;
    const { wide, simdFor } = this.tiling.workspace;
    const mergeSums = simdFor(binary.mergeSums);
    if (mergeSums === undefined) return false;
    const { table } = this;
    const { features } = this.batch;
    // The kernel takes features in pairs. A whole table of those is copied in one piece.
    const pitch = count + (count & 1);
    const rowsAtOnce = count === features && count === pitch ? MOMENT_ROWS : 1;
    for (let row = 0; row < MOMENT_ROWS; row += rowsAtOnce) {
      const start = row * features + first;
      wide.set(table.subarray(start, start + rowsAtOnce * count), Part.Values + row * pitch);
    }
    if (!mergeSums(count, pitch)) return false;
    for (let row = 0; row < MOMENT_ROWS; row += rowsAtOnce) {
      const start = Part.Values + row * pitch;
      table.set(wide.subarray(start, start + rowsAtOnce * count), row * features + first);
    }
    return true;
  }

  /** The first shift is the mean so far, or 0 where that is near enough, which keeps sums of integers exact. */
  private clearSlots(block: Box, isFirstPass: boolean): void {
    const { feature: first, features: count } = block;
    const { table, part, tiling, mostCancellation } = this;
    const { fold, lanes } = tiling;
    const { wide } = tiling.workspace;
    const means = Row.Mean * this.batch.features;
    const m2s = Row.M2 * this.batch.features;
    tiling.clearSlots(block);
    for (let index = 0, feature = first; index < count; index++, feature++) {
      const shift = isFirstPass ? table[means + feature] : part[Row.Mean * Size.Slots + index];
      const isFar = !isFirstPass || shift * shift * table[feature] > (mostCancellation / 2) * table[m2s + feature];
      if (!isFar || !Number.isFinite(shift)) continue;
      for (let copy = 0; copy < fold; copy++) {
        for (let lane = 0; lane < lanes; lane++)
          wide[slotOf((copy * count + index) * lanes + lane) + Sums.Shift] = shift;
      }
    }
  }

  /** Turns the slots into the block's moments. Returns false if it takes another pass, and has prepared that. */
  private summarize({ feature: first, features: count }: Box, isLastPass: boolean): boolean {
    const { table, part, flags, mostCancellation } = this;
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
        if (squares > mostCancellation * m2) {
          // What cancels need only be small beside the block's share of the squares once it is merged.
          const before = table[feature];
          const delta = mean + step - table[Row.Mean * features + feature];
          const others = before > 0 ? delta * delta * before + table[Row.M2 * features + feature] : 0;
          if (squares > mostCancellation * (m2 + others * (weight / (before + weight)))) isAccurate = false;
        }
      } else {
        // Whether the squares overflow around the mean too, only the last pass tells.
        this.flags |= Flag.Overflowing;
        mean = wide[slot + Sums.Small] / weight / SMALL;
        m2 = Infinity;
        isAccurate = false;
      }
      if (flags & Flag.Higher) {
        // The binomial expansion moves the powers from the shift to the mean. A constant has none.
        const cubes = wide[slot + Sums.Cubes];
        const m3 = cubes - step * (3 * squares - 2 * sum * step);
        const m4 = wide[slot + Sums.Fourths] - step * (4 * cubes - step * (6 * squares - 3 * sum * step));
        part[Row.M3 * Size.Slots + index] = min >= max && m2 === 0 ? 0 : m3;
        part[Row.M4 * Size.Slots + index] = min >= max && m2 === 0 ? 0 : m4;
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
