import {
  addMoments,
  addMomentValue,
  emptyMomentTable,
  mergeMomentTables,
  MOMENT_ROWS,
  scaleMomentTable,
} from '../../kernels/index.js';
import type { Batch } from '../../tensor/index.js';
import type { Summarizer, Summary } from '../../engine/index.js';
import { HIGHER_ROWS, M3, M4, mergeHigherPowers, sumHigherPowers } from './higher.js';
import type { MomentOrder } from './types.js';

export interface MomentSummary extends Summary {
  skipped: number;
  readonly features: number;
  readonly table: Float64Array;
}

function add(summary: MomentSummary, batch: Batch): MomentSummary {
  summary.skipped += addMoments(summary.table, batch);
  return summary;
}

function addNumber(summary: MomentSummary, value: number): MomentSummary {
  addMomentValue(summary.table, value);
  return summary;
}

export function momentSummarizer(order: MomentOrder): Summarizer<MomentSummary> {
  const isHigher = order === 4;
  const empty = (features: number): MomentSummary => ({
    skipped: 0,
    features,
    table: emptyMomentTable(features, isHigher ? HIGHER_ROWS : MOMENT_ROWS),
  });

  return {
    empty,

    of(batch) {
      const summary = add(empty(batch.features), batch);
      if (isHigher) sumHigherPowers(summary.table, batch);
      return summary;
    },

    merge(older, newer) {
      const { features } = older;
      const table = older.table.slice();
      if (isHigher) mergeHigherPowers(table, newer.table, features);
      mergeMomentTables(table, newer.table, features);
      return { skipped: older.skipped + newer.skipped, features, table };
    },

    scale({ skipped, features, table: before }, factors) {
      const table = before.slice();
      scaleMomentTable(table, factors);
      for (let feature = 0; isHigher && feature < features; feature++) {
        table[M3 * features + feature] *= factors[feature];
        table[M4 * features + feature] *= factors[feature];
      }
      return { skipped, features, table };
    },

    counts: ({ features, table }) => table.slice(0, features),
    add: isHigher ? undefined : add,
    addNumber: isHigher ? undefined : addNumber,
  };
}
