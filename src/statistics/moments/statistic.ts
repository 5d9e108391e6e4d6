import { numberRule, type Rule } from '../../core/checks/index.js';
import { reorderRows, tensorReader, type Statistic } from '../../core/engine/index.js';
import {
  addMoments,
  addMomentValue,
  addPowers,
  emptyMomentTable,
  M4,
  mergeMomentTables,
  MOMENT_ROWS,
  Row,
  scaled,
  scaleMomentTable,
} from '../../core/kernels/index.js';
import { RowBuffer, type TensorBatch } from '../../core/tensor/index.js';
import { HIGHER_ROWS, mergeHigherPowers } from './higher.js';
import {
  orderOf,
  restoreMoments,
  shapeOfMoments,
  snapshotMoments,
  snapshotOfNumbers,
  type MomentSummary,
} from './snapshot.js';
import type { MomentOrder, Moments } from './types.js';

export const anOrder: Rule = /* @__PURE__ */ numberRule('2 or 4', (order) => order === 2 || order === 4);

export function momentStatistic(order: MomentOrder = 2): Statistic<MomentSummary, Moments> {
  const isHigher = order === 4;
  const rows = isHigher ? HIGHER_ROWS : MOMENT_ROWS;
  const empty = (features: number): MomentSummary => ({
    skipped: 0,
    features,
    table: emptyMomentTable(features, rows),
  });

  function merge(older: MomentSummary, newer: MomentSummary): void {
    if (isHigher) mergeHigherPowers(older.table, newer.table, older.features);
    mergeMomentTables(older.table, newer.table, older.features);
    older.skipped += newer.skipped;
  }

  function addLower(summary: MomentSummary, batch: TensorBatch): void {
    summary.skipped += addMoments(summary.table, batch);
  }

  /** The higher powers are summed around the batch's own mean. */
  function addHigher(summary: MomentSummary, batch: TensorBatch): void {
    const part = empty(batch.features);
    addLower(part, batch);
    addPowers(part.table, batch);
    merge(summary, part);
  }

  let single: { part: MomentSummary; blank: Float64Array } | undefined;

  /** One value has no higher powers around its own mean. Its table is reused, as making one takes most of the time. */
  function addHigherNumber(summary: MomentSummary, value: number): void {
    const { part, blank } = (single ??= { part: empty(1), blank: empty(1).table });
    part.table.set(blank);
    addMomentValue(part.table, value);
    merge(summary, part);
  }

  return {
    kind: 'moments',
    signature: `moments of order ${order}`,
    signatureOf: (moments) => `moments of order ${orderOf(moments)}`,
    shapeOf: shapeOfMoments,
    empty,
    copy: ({ skipped, features, table }) => ({ skipped, features, table: table.slice() }),
    merge,
    reader: tensorReader(),
    add: isHigher ? addHigher : addLower,
    // Short, wide batches take 3 times as long one by one.
    createBuffer: () => new RowBuffer((features) => (features >= 256 ? 128 : 0)),
    addNumber: isHigher ? addHigherNumber : ({ table }, value) => addMomentValue(table, value),
    counts: ({ features, table }) => table.subarray(0, features),
    scale({ features, table }, factors) {
      scaleMomentTable(table, factors);
      for (let at = MOMENT_ROWS * features; at < table.length; at++)
        table[at] = scaled(table[at], factors[at % features]);
    },
    isFinite: ({ features, table }, feature) =>
      Number.isFinite(table[Row.M2 * features + feature] + (isHigher ? table[M4 * features + feature] : 0)),
    snapshot: snapshotMoments,
    snapshotOfNumbers: isHigher ? undefined : snapshotOfNumbers,
    restore: restoreMoments,
    reorder: (summary, places) => ({ ...summary, table: reorderRows(summary.table, places) }),
  };
}
