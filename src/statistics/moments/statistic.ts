import { numberRule, type Rule } from '../../core/checks/index.js';
import { reorderRows, tensorReader, type Statistic } from '../../core/engine/index.js';
import {
  addMoments,
  addMomentValue,
  emptyMomentTable,
  HIGHER_ROWS,
  mergeHigherPowers,
  mergeMomentTables,
  MOMENT_ROWS,
  Row,
  scaled,
  scaleMomentTable,
} from '../../core/kernels/index.js';
import { RowBuffer, sizeOf, type TensorBatch } from '../../core/tensor/index.js';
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

  let single: MomentSummary | undefined;

  /** Adds a finite value. It has no powers around its own mean. Its table is reused, as making one takes most of the time. */
  function addValue(summary: MomentSummary, value: number, weight = 1): void {
    const { table } = (single ??= empty(1));
    table[Row.Weight] = weight;
    table[Row.Mean] = table[Row.Min] = table[Row.Max] = value;
    merge(summary, single);
  }

  function add(summary: MomentSummary, batch: TensorBatch): void {
    const { values, weights, mask } = batch;
    if (weights !== undefined && mask === undefined && sizeOf(values.shape) === 1) {
      // Such as a loss with the size of its batch, which is not worth a tiling.
      const [value, weight] = [values.data[values.offset], weights.data[weights.offset]];
      if (Number.isFinite(value) && weight > 0) return addValue(summary, value, weight);
    }
    summary.skipped += addMoments(summary.table, batch, isHigher);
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
    add,
    // Short, wide batches take 3 times as long one by one.
    createBuffer: () => new RowBuffer((features) => (features >= 256 ? 128 : 0)),
    addNumber: isHigher ? addValue : ({ table }, value) => addMomentValue(table, value),
    counts: (summary) => (summary.weights ??= summary.table.subarray(0, summary.features)),
    scale({ features, table }, factors) {
      scaleMomentTable(table, factors);
      for (let at = MOMENT_ROWS * features; at < table.length; at++)
        table[at] = scaled(table[at], factors[at % features]);
    },
    isFinite: ({ features, table }, feature) =>
      Number.isFinite(table[Row.M2 * features + feature] + (isHigher ? table[Row.M4 * features + feature] : 0)),
    snapshot: snapshotMoments,
    snapshotOfNumbers: isHigher ? undefined : snapshotOfNumbers,
    restore: restoreMoments,
    reorder: ({ skipped, features, table }, places) => ({ skipped, features, table: reorderRows(table, places) }),
  };
}
