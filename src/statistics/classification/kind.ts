import { checkOptions, formatError, isObject } from '../../core/checks/index.js';
import { storedField, storedWeights, type Kind, type Layout, type StoredFields } from '../../core/engine/index.js';
import { sameList, shapeText } from '../../core/tensor/index.js';
import { packBins, unpackBins, withNoTail } from '../bins/index.js';
import { cellCount, curveCount, MOST_SCORE_BINS, totalCount } from './summary.js';
import { checkTask, countOf, optionsOf, settleTask, taskRules } from './task.js';
import type { Classification, Task, TaskOptions } from './types.js';
import { assemble, filledCellsOf, classSumsOf, settleScores, shapeOfTask } from './snapshot.js';
import { classificationStatistic } from './statistic.js';
import { classificationColumns } from './columns.js';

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
  const weights = storedWeights(fields, 'cellWeights', indexes.length);
  const exact = {
    totals: storedWeights(fields, 'totals', totalCount(task)),
    confusion: withNoTail({ droppedBits: 0, keys: indexes, weights }),
    scores: unpackBins(fields, curveCount(task), MOST_SCORE_BINS, 2).map(withNoTail),
  };
  return assemble(task, exact, layout, skipped);
}

export const classificationKind: Kind<Classification> = {
  name: 'classification',
  columns: classificationColumns,
  statisticOf: (snapshot) => classificationStatistic(optionsOf(snapshot), snapshot),
  detailsOf: (snapshot) =>
    Object.fromEntries(Object.entries(optionsOf(snapshot)).filter(([, one]) => one !== undefined)),
  pack(snapshot) {
    const { totals, scores } = classSumsOf(snapshot);
    const { keys: cells, weights: cellWeights } = filledCellsOf(snapshot);
    return { totals, cells, cellWeights, ...packBins(scores.map(settleScores)) };
  },
  unpack,
};
