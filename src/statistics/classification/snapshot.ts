// Between the private summary, the `Classification` that users see, and its stored fields.
import { checkOptions, formatError, isObject } from '../../core/checks/index.js';
import {
  checkWhole,
  expectKind,
  storedField,
  storedWeights,
  type Kind,
  type Layout,
  type Merger,
  type StoredFields,
  type StoredForm,
} from '../../core/engine/index.js';
import { sameList, shapeText } from '../../core/tensor/index.js';
import { packBins, unpackBins, type SortedBins } from '../bins/index.js';
import type { FilledCells } from './sparse-table.js';
import {
  cellCount,
  copySummary,
  curveCount,
  emptySummary,
  mergeSummaries,
  MOST_SCORE_BINS,
  Total,
  totalCount,
  type ClassificationSummary,
} from './summary.js';
import { checkTask, countOf, optionsOf, settleTask, signatureOf, taskRules, widthOf } from './task.js';
import type { Classification, Task, TaskOptions } from './types.js';

/** What `exact` holds. */
export interface ClassSums {
  readonly totals: Float64Array;
  readonly confusion: FilledCells;
  readonly scores: readonly SortedBins[];
}

export function classSumsOf(stats: unknown): ClassSums {
  const sums = expectKind<Classification>(stats, 'classification').exact as ClassSums | undefined;
  checkWhole(ArrayBuffer.isView(sums?.totals));
  return sums!;
}

function assemble(task: Task, exact: ClassSums, { featureAxis }: Layout, skipped: number): Classification {
  return { kind: 'classification', count: exact.totals[Total.Weight], ...task, skipped, featureAxis, exact };
}

const shapeOfTask = ({ task, classes }: Task): number[] => (task === 'binary' ? [] : [classes]);

/** `taskFor` settles the task once the width of the scores is known. `known` is that task, if it is known now. */
export function classificationMerger(
  taskFor: (width: number) => Task,
  known: Task | undefined,
): Merger<ClassificationSummary, Classification> {
  return {
    kind: classificationKind,
    signature: known === undefined ? 'a classification' : signatureOf(known),
    empty: (width) => emptySummary(taskFor(width)),
    copy: copySummary,
    merge: mergeSummaries,
    snapshot({ task, totals, confusion, scores, skipped }, layout) {
      const bins = scores.map((counter) => counter.toSorted());
      return assemble(task, { totals: totals.slice(), confusion: confusion.filled(), scores: bins }, layout, skipped);
    },
    restore(snapshot) {
      const { totals, confusion, scores } = classSumsOf(snapshot);
      const summary = emptySummary(taskFor(widthOf(snapshot)));
      summary.skipped = snapshot.skipped;
      summary.totals.set(totals);
      confusion.indexes.forEach((cell, place) => summary.confusion.add(cell, confusion.weights[place]));
      summary.scores.forEach((counter, index) => counter.merge(scores[index]));
      return summary;
    },
    // The order of the classes is a setting, as it decides ties, so parts in another order never get here.
    reorder: (summary) => summary,
  };
}

function readTask(details: unknown, { shape }: Layout): Task {
  const options = details as TaskOptions;
  try {
    checkOptions(isObject(details) ? details : {}, taskRules(), ['from', 'task', 'classes']);
    checkTask(options);
  } catch (cause) {
    throw formatError(`"details": ${(cause as Error).message}`, { cause });
  }
  const task = settleTask(options, options.task === 'binary' ? 1 : countOf(options.classes)!);
  if (sameList(shape, shapeOfTask(task))) return task;
  throw formatError(`expected the shape ${shapeText(shapeOfTask(task))} of the classes, got ${shapeText(shape)}`);
}

function unpack(fields: StoredFields, layout: Layout, skipped: number, details: unknown): Classification {
  const task = readTask(details, layout);
  const indexes = storedField(fields, 'cells');
  indexes.forEach((cell, place) => {
    if (Number.isInteger(cell) && cell > (indexes[place - 1] ?? -1) && cell < cellCount(task)) return;
    throw formatError(`expected "cells" to be rising whole numbers below ${cellCount(task)}, got ${cell}`);
  });
  const exact = {
    totals: storedWeights(fields, 'totals', totalCount(task)),
    confusion: { indexes, weights: storedWeights(fields, 'cellWeights', indexes.length) },
    scores: unpackBins(fields, curveCount(task), MOST_SCORE_BINS, 2),
  };
  return assemble(task, exact, layout, skipped);
}

export const classificationKind: Kind<Classification> = {
  name: 'classification',
  mergerOf(snapshot) {
    const task = settleTask(optionsOf(snapshot), widthOf(snapshot));
    return classificationMerger(() => task, task);
  },
  shapeOf: shapeOfTask,
};

export const classificationForm: StoredForm<Classification> = {
  detailsOf: (snapshot) =>
    Object.fromEntries(Object.entries(optionsOf(snapshot)).filter(([, one]) => one !== undefined)),
  pack(snapshot) {
    const { totals, confusion, scores } = classSumsOf(snapshot);
    return { totals, cells: confusion.indexes, cellWeights: confusion.weights, ...packBins(scores) };
  },
  unpack,
};
