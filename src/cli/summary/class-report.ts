// What `summary` tells of a classification.
import {
  classificationMetrics,
  confusionMatrix,
  hasMatrix,
  outcomesOf,
  type Classification,
} from '../../statistics/index.js';
import type { TableRow } from './text-table.js';

const CLASSES_SHOWN = 50;
const MOST_MATRIX_COLUMNS = 12;
const BY_CLASS = ['precision', 'recall', 'f1', 'iou', 'auroc', 'averagePrecision'] as const;

export function classReport(stats: Classification): { tables: TableRow[][]; figures: Record<string, unknown> } {
  const { task, from, classes, classNames } = stats;
  const { hits, misses } = outcomesOf(stats);
  const support = hits.map((hit, index) => hit + misses[index]);
  const overall = classificationMetrics(stats);
  const byClass = classificationMetrics(stats, { average: null });
  const names = BY_CLASS.filter((name) => name in byClass);
  const nameOf = (index: number): string => classNames?.[index] ?? String(index);

  const classRow = (index: number): TableRow => ({
    class: nameOf(index),
    support: support[index],
    ...Object.fromEntries(names.map((name) => [name, byClass[name]!.get(index)])),
  });
  const averageRows = (['macro', 'weighted'] as const).map((average): TableRow => {
    const figures = classificationMetrics(stats, { average });
    return { class: `(${average})`, ...Object.fromEntries(names.map((name) => [name, figures[name]!])) };
  });
  const classRows = shownClasses(byClass.f1.data).map(classRow);
  const leftOut = classes > CLASSES_SHOWN ? [{ class: `(the ${classRows.length} worst; --json has all)` }] : [];
  const overallRows = Object.entries(overall)
    .filter(([name]) => name !== 'count' && !(names as string[]).includes(name))
    .map(([metric, value]) => ({ metric, value }));

  const confusion = task === 'multilabel' || hasMatrix(stats) ? confusionMatrix(stats) : undefined;
  const indexes = Array.from(support.keys());
  const matrixRow = (target: number): TableRow => ({
    'target \\ predicted': nameOf(target),
    // The space keeps the columns in order, as an object lists names such as "1" first.
    ...Object.fromEntries(indexes.map((predicted) => [` ${nameOf(predicted)}`, confusion!.get(target, predicted)])),
  });
  const matrix = hasMatrix(stats) && classes <= MOST_MATRIX_COLUMNS ? [indexes.map(matrixRow)] : [];
  const lists = Object.fromEntries(names.map((name) => [name, Array.from(byClass[name]!.data)]));
  return {
    tables: [[...classRows, ...leftOut, ...averageRows], ...matrix, overallRows],
    figures: {
      task,
      from,
      classes: classNames ?? classes,
      metrics: overall,
      byClass: { support: Array.from(support), ...lists },
      confusion,
    },
  };
}

/** All classes in order, or of many those with the lowest F1. */
function shownClasses(f1: Float64Array): number[] {
  const indexes = Array.from(f1.keys());
  if (indexes.length <= CLASSES_SHOWN) return indexes;
  const present = indexes.filter((index) => !Number.isNaN(f1[index]));
  return present.sort((first, second) => f1[first] - f1[second]).slice(0, CLASSES_SHOWN);
}
