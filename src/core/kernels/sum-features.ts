// The plain pass over a batch: the sums that a mean needs.
import { sizeOf, type TensorBatch, type View } from '../tensor/index.js';
import { BatchTiling } from './batch-tiling.js';
import * as binary from './generated/binary.js';
import { Flag, Sums } from './memory-map.js';
import { slotOf } from './workspace.js';

/**
 * Gives `visit` the sums of a feature over a block of samples, short enough for them to lose only a few bits, and its
 * value there if that is known to be constant. The batch has values. Returns how many it skipped.
 */
export function sumFeatures(
  batch: TensorBatch,
  visit: (feature: number, weight: number, sum: number, constant: number | undefined) => void,
): number {
  const tiling = new BatchTiling(batch);
  const { wide, simdFor } = tiling.workspace;
  const flags = tiling.flags | (batch.skipNonFinite ? Flag.Skipping : 0);
  // Sums of plain float32 are exact for a constant, so they need no extremes.
  const hasExtremes = flags !== Flag.Narrow;
  let skipped = 0;
  tiling.forEachBlock((block) => {
    tiling.clearSlots(block);
    tiling.sum(block, flags, hasExtremes ? simdFor(binary.sum, flags) : simdFor(binary.total));
    for (let index = 0; index < block.features; index++) {
      const slot = slotOf(index);
      const sum = wide[slot + Sums.Deviations];
      const min = wide[slot + Sums.Min];
      // A NaN is in neither extreme.
      const isConstant = hasExtremes && min === wide[slot + Sums.Max] && !Number.isNaN(sum);
      visit(block.feature + index, wide[slot + Sums.Weight], sum, isConstant ? min : undefined);
      skipped += wide[slot + Sums.Skipped];
    }
  });
  return skipped;
}

/** A sum tells 4 times as fast as a search. It is also false for finite values whose sum overflows. */
export function isSurelyFinite(values: View): boolean {
  const batch = { values, featureAxes: [], features: 1, weights: undefined, mask: undefined, skipNonFinite: false };
  let total = 0;
  if (sizeOf(values.shape) > 0) sumFeatures(batch, (_feature, _weight, sum) => (total += sum));
  return Number.isFinite(total);
}
