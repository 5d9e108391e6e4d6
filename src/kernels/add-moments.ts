// One pass sums each feature's deviations from a shift, and their squares. That is accurate while the shift is near the
// mean (Chan, Golub and LeVeque, 1983), which the sums themselves show; if it was not, the block is summed again.
import { fitsFloat32, sizeOf, type Batch, type View } from '../tensor/index.js';
import * as at from './memory-map.js';
import { M2, MAX, MEAN, MEAN_LOW, mergeMomentTables, MIN, MOMENT_ROWS, WEIGHT } from './moment-table.js';
import { productError, storeSum } from './rounding.js';
import { SMALL, sumColumn, sumWeightedColumn } from './sum-columns.js';
import { Tiling, type Box } from './tiling.js';
import { slotOf } from './workspace.js';

/** How many times the squares may exceed what is left of them around the mean: 4 bits may cancel. */
const MOST_CANCELLATION = 16;
/** Enough to find non-finite values, then an overflow, and then the mean to its last bit. */
const MOST_PASSES = 5;
/** A flag beside those of the kernels: the sums overflow. */
const OVERFLOWING = 64;
const { SLOTS } = at;

/** The moments of one block, as a table of `SLOTS` features. Before a pass, its means are the shifts. */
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
  private readonly part = (blockTable ??= new Float64Array(MOMENT_ROWS * SLOTS));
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
    this.flags = (fitsFloat32(values.data) ? at.NARROW : 0) | (weights ? at.WEIGHTED : 0) | (mask ? at.MASKED : 0);
  }

  add(block: Box): void {
    this.guessShifts(block);
    for (let pass = 1; ; pass++) {
      this.clearSlots(block);
      this.tiling.forEachTile(block, (tile) => this.sum(block, tile));
      if (this.summarize(block, pass === MOST_PASSES)) break;
    }
    mergeMomentTables(this.table, this.part, this.batch.features, block.feature, block.features);
  }

  /** The mean so far, or 0 where that is near enough, which saves a subtraction. */
  private guessShifts({ feature: first, features: count }: Box): void {
    const { table, part } = this;
    const { features } = this.batch;
    for (let index = 0, feature = first; index < count; index++, feature++) {
      const mean = table[MEAN * features + feature];
      const isFar = mean * mean * table[feature] > (MOST_CANCELLATION / 2) * table[M2 * features + feature];
      part[MEAN * SLOTS + index] = isFar ? mean : 0;
    }
  }

  private clearSlots({ features }: Box): void {
    const { part, tiling } = this;
    const { fold, lanes } = tiling;
    const { wide } = tiling.workspace;
    let flags = this.flags & ~at.SHIFTED;
    for (let copy = 0, column = 0; copy < fold; copy++) {
      for (let feature = 0; feature < features; feature++) {
        const mean = part[MEAN * SLOTS + feature];
        const shift = Number.isFinite(mean) ? mean : 0;
        if (shift !== 0) flags |= at.SHIFTED;
        for (let lane = 0; lane < lanes; lane++) {
          const slot = slotOf(column++);
          wide[slot + at.SHIFT] = shift;
          wide[slot + at.TOTAL] = wide[slot + at.SUM] = wide[slot + at.SQUARES] = 0;
          wide[slot + at.SKIPPED] = wide[slot + at.SMALL_SUM] = 0;
          wide[slot + at.LOWEST] = Infinity;
          wide[slot + at.HIGHEST] = -Infinity;
        }
      }
    }
    this.flags = flags;
  }

  private sum(block: Box, tile: Box): void {
    const { tiling, flags, weights, mask } = this;
    tiling.load(this.values, tile, at.VALUES, flags);
    if (weights) tiling.load(weights, tile, at.WEIGHTS);
    if (mask) tiling.load(mask, tile, at.MASK);
    const isPlain = (flags & (at.WEIGHTED | at.MASKED | at.SKIPPING | OVERFLOWING)) === 0;
    const simd = flags & OVERFLOWING ? undefined : tiling.workspace.simd;
    const kernel = isPlain && flags & at.NARROW ? simd?.sumFloat32 : simd?.sumPairs;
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
          weight += wide[slot + at.TOTAL];
          sum += wide[slot + at.SUM];
          smallSum += wide[slot + at.SMALL_SUM];
          squares += wide[slot + at.SQUARES];
          skipped += wide[slot + at.SKIPPED];
          if (wide[slot + at.LOWEST] < min) min = wide[slot + at.LOWEST];
          if (wide[slot + at.HIGHEST] > max) max = wide[slot + at.HIGHEST];
        }
      }

      let mean = wide[slotOf(index * lanes) + at.SHIFT];
      let step = 0;
      let stepLow = 0;
      let m2 = 0;
      if (Number.isNaN(squares) || min === -Infinity || max === Infinity) {
        if (skipNonFinite) this.flags |= at.SKIPPING;
        if (Number.isNaN(squares)) min = max = NaN;
        mean = min + max;
        m2 = NaN;
      } else if (min >= max) {
        mean = weight > 0 ? min : 0;
      } else if (squares < Infinity) {
        step = sum / weight;
        // With the remainder of the division, the mean of integers comes out exact.
        stepLow = (sum - step * weight - productError(step, weight, step * weight)) / weight || 0;
        m2 = Math.max(0, squares - sum * step);
        // What cancels must be small beside the block's share of the squares once it is merged.
        const before = table[feature];
        const delta = mean + step - table[MEAN * features + feature];
        const share = ((delta * delta * before + table[M2 * features + feature]) * weight) / (before + weight);
        if (squares > MOST_CANCELLATION * (m2 + (before > 0 ? share : 0))) isAccurate = false;
      } else {
        // Whether the squares overflow around the mean too, only the last pass tells.
        this.flags |= OVERFLOWING;
        mean = smallSum / weight / SMALL;
        m2 = Infinity;
        isAccurate = false;
      }
      part[WEIGHT * SLOTS + index] = weight;
      part[MIN * SLOTS + index] = min;
      part[MAX * SLOTS + index] = max;
      part[M2 * SLOTS + index] = m2;
      storeSum(part, MEAN * SLOTS + index, MEAN_LOW * SLOTS + index, mean, step, stepLow);
    }

    const isDone = isLastPass || (isAccurate && flags === this.flags);
    if (isDone) this.skipped += skipped;
    return isDone;
  }
}
