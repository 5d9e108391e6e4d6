import type { Batch } from '../tensor/index.js';
import { BatchTiling } from './batch-tiling.js';
import * as binary from './generated/binary.js';
import { Flag, Powers } from './memory-map.js';
import { sumPowersOfColumn } from './sum-columns.js';
import type { Box, Tiling } from './tiling.js';
import { slotOf } from './workspace.js';

/** Visits the slots of a block, each with the feature whose column it belongs to. */
function forEachSlot({ fold, lanes }: Tiling, block: Box, visit: (slot: number, feature: number) => void): void {
  for (let copy = 0, column = 0; copy < fold; copy++) {
    for (let feature = block.feature; feature < block.feature + block.features; feature++) {
      for (let lane = 0; lane < lanes; lane++) visit(slotOf(column++), feature);
    }
  }
}

/** Where the rows that `addPowers` reads and writes start in a table. */
export type PowerRows = Readonly<Record<'means' | 'lows' | 'cubes' | 'fourths', number>>;

/** Adds the third and fourth powers of each feature's deviations from a mean of two words. The batch has values. */
export function addPowers(table: Float64Array, rows: PowerRows, batch: Batch): void {
  const tiling = new BatchTiling(batch);
  const { wide, simdFor } = tiling.workspace;
  const flags = tiling.flags | (batch.skipNonFinite ? Flag.Skipping : 0);
  tiling.forEachBlock((block) => {
    tiling.clearSlots(block);
    forEachSlot(tiling, block, (slot, feature) => {
      wide[slot + Powers.Mean] = table[rows.means + feature];
      wide[slot + Powers.MeanLow] = table[rows.lows + feature];
    });
    tiling.runOver(block, simdFor(binary.powers, flags), sumPowersOfColumn, flags);
    forEachSlot(tiling, block, (slot, feature) => {
      table[rows.cubes + feature] += wide[slot + Powers.Cubes];
      table[rows.fourths + feature] += wide[slot + Powers.Fourths];
    });
  });
}
