import { rowsOf, type Batch } from '../tensor/index.js';
import { BatchTiling } from './batch-tiling.js';
import * as binary from './generated/binary.js';
import { Flag, Powers } from './memory-map.js';
import { M3, M4, Row } from './moment-table.js';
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

/** A second pass over a batch whose mean is in `table`: it adds the third and fourth powers of the deviations. */
export function addPowers(table: Float64Array, batch: Batch): void {
  if (rowsOf(batch) === 0) return;
  const { features } = batch;
  const tiling = new BatchTiling(batch);
  const { wide, simdFor } = tiling.workspace;
  const flags = tiling.flags | (batch.skipNonFinite ? Flag.Skipping : 0);
  tiling.forEachBlock((block) => {
    tiling.clearSlots(block);
    forEachSlot(tiling, block, (slot, feature) => {
      wide[slot + Powers.Mean] = table[Row.Mean * features + feature];
      wide[slot + Powers.MeanLow] = table[Row.MeanLow * features + feature];
    });
    tiling.runOver(block, simdFor(binary.powers, flags), sumPowersOfColumn, flags);
    forEachSlot(tiling, block, (slot, feature) => {
      table[M3 * features + feature] += wide[slot + Powers.Cubes];
      table[M4 * features + feature] += wide[slot + Powers.Fourths];
    });
  });
}
