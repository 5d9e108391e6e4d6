import type { Column, SnapshotTable } from '../../core/engine/index.js';
import { classificationMetrics } from './metrics.js';
import { outcomesOf } from './outcomes.js';
import type { Classification } from './types.js';

const CHARTED = /^(accuracy|f1|auroc|logLoss|top\d+)$/;

const BY_CLASS = [
  { name: 'precision', role: 'line' },
  { name: 'recall', role: 'line' },
  { name: 'f1', role: 'line' },
  { name: 'iou', isDetail: true },
  { name: 'auroc', heading: 'AUROC', role: 'line' },
  { name: 'averagePrecision', isDetail: true },
] as const;

export function classificationColumns(stats: Classification): SnapshotTable {
  const { hits, misses } = outcomesOf(stats);
  const byClass = classificationMetrics(stats, { average: null });
  const columns: Column[] = BY_CLASS.flatMap((column) => {
    const values = byClass[column.name]?.data;
    return values === undefined ? [] : { ...column, values };
  });
  columns.push({ name: 'support', heading: 'Samples', values: hits.map((hit, index) => hit + misses[index]) });
  const headline = Object.entries(classificationMetrics(stats)).map(([name, value]) => ({
    name,
    value,
    isCharted: CHARTED.test(name),
  }));
  return { title: 'Results', noun: 'class', shape: [stats.classes], names: stats.classNames, columns, headline };
}
