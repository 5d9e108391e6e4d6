// `summary` gives a classification the form of scikit-learn's report.
import type { SnapshotTable } from '../../core/engine/index.js';
import { classificationMetrics, confusionMatrix, hasMatrix, type Classification } from '../../statistics/index.js';
import type { TableRow } from './text-table.js';

const CLASSES_SHOWN = 50;
const MOST_MATRIX_COLUMNS = 12;

type ByClass = Record<string, number[]>;

function byClassOf({ columns }: SnapshotTable): ByClass {
  const lists = Object.fromEntries(columns.map(({ name, values }) => [name, Array.from(values) as number[]]));
  return { support: lists.support, ...lists };
}

/** The classes with their averages, and a confusion matrix that is narrow enough. */
export function classTables(stats: Classification, table: SnapshotTable): TableRow[][] {
  const byClass = byClassOf(table);
  const nameOf = (index: number): string => table.names?.[index] ?? String(index);
  const rowOf = (label: string, valueOf: (name: string) => number | undefined): TableRow => ({
    class: label,
    ...Object.fromEntries(Object.keys(byClass).map((name) => [name, valueOf(name) ?? ''])),
  });
  const rows = shownClasses(byClass.f1).map((index) => rowOf(nameOf(index), (name) => byClass[name][index]));
  if (stats.classes > CLASSES_SHOWN) rows.push({ class: `(the ${rows.length} worst; --json has all)` });
  for (const average of ['macro', 'weighted'] as const) {
    const averages: Record<string, number | undefined> = classificationMetrics(stats, { average });
    rows.push(rowOf(`(${average})`, (name) => averages[name]));
  }
  if (!hasMatrix(stats) || stats.classes > MOST_MATRIX_COLUMNS) return [rows];

  const confusion = confusionMatrix(stats);
  const indexes = [...byClass.support.keys()];
  const matrixRow = (target: number): TableRow => ({
    'target \\ predicted': nameOf(target),
    // The space keeps the columns in order, as an object lists names such as "1" first.
    ...Object.fromEntries(indexes.map((predicted) => [` ${nameOf(predicted)}`, confusion.get(target, predicted)])),
  });
  return [rows, indexes.map(matrixRow)];
}

export function classJson(stats: Classification, table: SnapshotTable): Record<string, unknown> {
  const { task, from, classes, classNames } = stats;
  return {
    task,
    from,
    classes: classNames ?? classes,
    byClass: byClassOf(table),
    confusion: task === 'multilabel' || hasMatrix(stats) ? confusionMatrix(stats) : undefined,
  };
}

/** All classes in order, or of many those with the lowest F1. */
function shownClasses(f1: readonly number[]): number[] {
  const indexes = [...f1.keys()];
  if (indexes.length <= CLASSES_SHOWN) return indexes;
  const present = indexes.filter((index) => !Number.isNaN(f1[index]));
  return present.sort((first, second) => f1[first] - f1[second]).slice(0, CLASSES_SHOWN);
}
