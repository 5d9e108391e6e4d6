import { snapshotsIn, type Statistic } from '../../core/engine/index.js';
import { addBatch } from './add-batch.js';
import { classificationReader, type LabelledBatch } from './reader.js';
import { classificationMerger } from './snapshot.js';
import { scaleSummary, Total, type ClassificationSummary } from './summary.js';
import { countOf, settleTask, widthOf } from './task.js';
import type { Classification, Task, TaskOptions } from './types.js';

/** A checkpoint settles what the options leave to the first input, and lends the names of its classes. */
function resumedOptions(options: TaskOptions, resumeFrom: unknown): { options: TaskOptions; width?: number } {
  const checkpoint = snapshotsIn(resumeFrom ?? {})[0]?.[1];
  if (checkpoint?.kind !== 'classification') return { options };
  const stored = checkpoint as Classification;
  const classes = options.classes ?? stored.classNames;
  const isBinary = (options.task ?? stored.task) === 'binary';
  return { options: { ...options, classes }, width: isBinary ? 1 : (countOf(classes) ?? widthOf(stored)) };
}

export function classificationStatistic(
  given: TaskOptions,
  resumeFrom: unknown,
): Statistic<ClassificationSummary, Classification, LabelledBatch> {
  const { options, width: knownWidth } = resumedOptions(given, resumeFrom);
  let latest: Task | undefined;
  const taskFor = (width: number): Task =>
    latest !== undefined && widthOf(latest) === width ? latest : (latest = settleTask(options, width));

  return {
    ...classificationMerger(taskFor, knownWidth === undefined ? undefined : taskFor(knownWidth)),
    reader: classificationReader(options, taskFor),
    add: addBatch,
    counts: ({ totals }) => totals.subarray(Total.Weight, Total.Weight + 1),
    scale: (summary, [factor]) => scaleSummary(summary, factor),
  };
}
