import {
  addMoments,
  addMomentValue,
  emptyMomentTable,
  mergeMomentTables,
  MOMENT_ROWS,
  scaleMomentTable,
} from '../../core/kernels/index.js';
import { RowBuffer, type Batch } from '../../core/tensor/index.js';
import { tensorReader, type Mergeable, type Summarizer, type Summary } from '../../core/engine/index.js';
import { HIGHER_ROWS, M3, M4, mergeHigherPowers, sumHigherPowers } from './higher.js';
import type { MomentOrder } from './types.js';

export interface MomentSummary extends Summary {
  readonly features: number;
  readonly table: Float64Array;
}

function mergeableMoments(order: MomentOrder): Mergeable<MomentSummary> {
  const isHigher = order === 4;
  return {
    empty: (features) => ({
      skipped: 0,
      features,
      table: emptyMomentTable(features, isHigher ? HIGHER_ROWS : MOMENT_ROWS),
    }),

    copy: ({ skipped, features, table }) => ({ skipped, features, table: table.slice() }),

    merge(older, newer) {
      const { features, table } = older;
      if (isHigher) mergeHigherPowers(table, newer.table, features);
      mergeMomentTables(table, newer.table, features);
      older.skipped += newer.skipped;
    },
  };
}

export function momentSummarizer(order: MomentOrder): Summarizer<MomentSummary> {
  const isHigher = order === 4;
  const mergeable = mergeableMoments(order);

  function addLower(summary: MomentSummary, batch: Batch): void {
    summary.skipped += addMoments(summary.table, batch);
  }

  /** The higher powers are summed around the batch's own mean. */
  function addHigher(summary: MomentSummary, batch: Batch): void {
    const part = mergeable.empty(batch.features);
    addLower(part, batch);
    sumHigherPowers(part.table, batch);
    mergeable.merge(summary, part);
  }

  return {
    ...mergeable,
    reader: tensorReader(),
    add: isHigher ? addHigher : addLower,
    createBuffer: () => new RowBuffer((features) => (features >= 256 ? 128 : 0)),
    addNumber: isHigher ? undefined : ({ table }, value) => addMomentValue(table, value),
    counts: ({ features, table }) => table.subarray(0, features),

    scale({ features, table }, factors) {
      scaleMomentTable(table, factors);
      for (let feature = 0; isHigher && feature < features; feature++) {
        table[M3 * features + feature] *= factors[feature];
        table[M4 * features + feature] *= factors[feature];
      }
    },
  };
}
