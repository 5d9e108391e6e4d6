// Sums over a batch that need no check of their accuracy, and so only one pass.
import { fitsFloat32, type Batch } from '../tensor/index.js';
import { Flag, Part, Powers, Size, Sums } from './memory-map.js';
import { sumColumn, sumPowersOfColumn, sumWeightedColumn } from './sum-columns.js';
import { Tiling, type Box } from './tiling.js';
import { slotOf } from './workspace.js';

/** Visits the slots of a block, each with the feature whose column it belongs to. */
function forEachSlot({ fold, lanes }: Tiling, block: Box, visit: (slot: number, feature: number) => void): void {
  for (let copy = 0, column = 0; copy < fold; copy++) {
    for (let feature = block.feature; feature < block.feature + block.features; feature++) {
      for (let lane = 0; lane < lanes; lane++) visit(slotOf(column++), feature);
    }
  }
}

function clearSlots({ workspace, fold, lanes }: Tiling, { features }: Box): void {
  workspace.wide.fill(0, Part.Slots, Part.Slots + Math.ceil((fold * features * lanes) / 4) * Size.Group);
}

/** Adds each feature's values to `sums`. The batch has values, and no weights or mask. */
export function addSums(sums: Float64Array, batch: Batch): void {
  const tiling = new Tiling(batch.values, batch.featureAxes);
  const { wide, simdFor } = tiling.workspace;
  const values = tiling.arrange(batch.values);
  const flags = fitsFloat32(values.data) && simdFor(Flag.Narrow) ? Flag.Narrow : 0;
  tiling.forEachBlock((block) => {
    clearSlots(tiling, block);
    tiling.forEachTile(block, (tile) => {
      tiling.load(values, tile, Part.Values, flags);
      tiling.run(block, tile, simdFor(flags)?.total, flags === 0 ? sumColumn : sumWeightedColumn, flags);
    });
    forEachSlot(tiling, block, (slot, feature) => (sums[feature] += wide[slot + Sums.Deviations]));
  });
}

/** Where the rows that `addPowers` reads and writes start in a table. */
export type PowerRows = Readonly<Record<'means' | 'lows' | 'cubes' | 'fourths', number>>;

/** Adds the third and fourth powers of each feature's deviations from a mean of two words. The batch has values. */
export function addPowers(table: Float64Array, rows: PowerRows, batch: Batch): void {
  const tiling = new Tiling(batch.values, batch.featureAxes);
  const { wide, simdFor } = tiling.workspace;
  const [values, weights, mask] = [batch.values, batch.weights, batch.mask].map((view) => view && tiling.arrange(view));
  const flags =
    (fitsFloat32(batch.values.data) ? Flag.Narrow : 0) |
    (weights ? Flag.Weighted : 0) |
    (mask ? Flag.Masked : 0) |
    (batch.skipNonFinite ? Flag.Skipping : 0);
  tiling.forEachBlock((block) => {
    clearSlots(tiling, block);
    forEachSlot(tiling, block, (slot, feature) => {
      wide[slot + Powers.Mean] = table[rows.means + feature];
      wide[slot + Powers.MeanLow] = table[rows.lows + feature];
    });
    tiling.forEachTile(block, (tile) => {
      tiling.load(values!, tile, Part.Values, flags);
      if (weights) tiling.load(weights, tile, Part.Weights);
      if (mask) tiling.load(mask, tile, Part.Mask);
      tiling.run(block, tile, simdFor(flags)?.powers, sumPowersOfColumn, flags);
    });
    forEachSlot(tiling, block, (slot, feature) => {
      table[rows.cubes + feature] += wide[slot + Powers.Cubes];
      table[rows.fourths + feature] += wide[slot + Powers.Fourths];
    });
  });
}
