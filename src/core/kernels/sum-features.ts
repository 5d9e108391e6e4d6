// The weighted sum of each feature, which is all that a mean needs.
import { sizeOf, type Batch, type View } from '../tensor/index.js';
import { BatchTiling } from './batch-tiling.js';
import * as binary from './generated/binary.js';
import { Flag, Part, Sums } from './memory-map.js';
import { slotOf, type ColumnKernel } from './workspace.js';

const totalOfColumn: ColumnKernel = ({ narrow, wide }, start, rows, rowPitch, slot, flags) => {
  let lowest = wide[slot + Sums.Min];
  let highest = wide[slot + Sums.Max];
  let total = 0;
  let sum = 0;
  let position = start;
  // Plain float32 needs no extremes, as its sums are exact for a constant.
  for (; flags === Flag.Narrow && total < rows; total++, position += rowPitch)
    sum += narrow[2 * Part.Values + position];
  for (let row = total; row < rows; row++, position += rowPitch) {
    const value = flags & Flag.Narrow ? narrow[2 * Part.Values + position] : wide[Part.Values + position];
    const weight = flags & Flag.Weighted ? wide[Part.Weights + position] : 1;
    if (weight === 0 || (flags & Flag.Masked && wide[Part.Mask + position] === 0)) continue;
    if (flags & Flag.Skipping && value - value !== 0) {
      wide[slot + Sums.Skipped] += 1;
      continue;
    }
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
    total += weight;
    sum += weight * value;
  }
  wide[slot + Sums.Weight] += total;
  wide[slot + Sums.Deviations] += sum;
  wide[slot + Sums.Min] = lowest;
  wide[slot + Sums.Max] = highest;
};

/**
 * Gives `visit` the sums of a feature over a block of samples, short enough for them to lose only a few bits, and its
 * value there if that is known to be constant. The batch has values. Returns how many it skipped.
 */
export function sumFeatures(
  batch: Batch,
  visit: (feature: number, weight: number, sum: number, constant: number | undefined) => void,
): number {
  const tiling = new BatchTiling(batch);
  const { fold, lanes } = tiling;
  const { wide, simdFor } = tiling.workspace;
  const flags = tiling.flags | (batch.skipNonFinite ? Flag.Skipping : 0);
  let skipped = 0;
  tiling.forEachBlock((block) => {
    const columns = fold * block.features * lanes;
    tiling.clearSlots(block);
    tiling.forEachTile(block, (tile) => {
      tiling.loadBatch(tile, flags);
      tiling.run(block, tile, simdFor(binary.total, flags), totalOfColumn, flags);
    });
    for (let index = 0; index < block.features; index++) {
      let weight = 0;
      let sum = 0;
      let min = Infinity;
      let max = -Infinity;
      for (let first = index * lanes; first < columns; first += block.features * lanes) {
        for (let column = first; column < first + lanes; column++) {
          const slot = slotOf(column);
          weight += wide[slot + Sums.Weight];
          sum += wide[slot + Sums.Deviations];
          skipped += wide[slot + Sums.Skipped];
          min = Math.min(min, wide[slot + Sums.Min]);
          max = Math.max(max, wide[slot + Sums.Max]);
        }
      }
      // A NaN is in neither extreme.
      const isConstant = min === max && !Number.isNaN(sum);
      visit(block.feature + index, weight, sum, isConstant ? min : undefined);
    }
  });
  return skipped;
}

/** A sum is the quickest way to tell. It is also false for finite values whose sum overflows. */
export function isSurelyFinite(values: View): boolean {
  const batch = { values, featureAxes: [], features: 1, weights: undefined, mask: undefined, skipNonFinite: false };
  let total = 0;
  if (sizeOf(values.shape) > 0) sumFeatures(batch, (_feature, _weight, sum) => (total += sum));
  return Number.isFinite(total);
}
