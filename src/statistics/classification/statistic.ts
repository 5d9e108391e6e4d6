import { snapshotsIn, type Statistic } from '../../core/engine/index.js';
import { scaled } from '../../core/kernels/index.js';
import { addBatch } from './add-batch.js';
import { classificationReader, type LabelledBatch } from './reader.js';
import { assemble, classSumsOf, shapeOfTask } from './snapshot.js';
import { emptySummary, mergeSummaries, Total, type ClassificationSummary } from './summary.js';
import { countOf, optionsOf, settleTask, signatureOf, widthOf } from './task.js';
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
  let latestNames: readonly string[] | undefined;

  /** Named columns name the classes, so that parts with them in another order are refused by a merge. */
  function taskFor(width: number, columnNames?: readonly string[]): Task {
    const names = options.classes === undefined && knownWidth === undefined ? columnNames : undefined;
    const isSame = latest !== undefined && widthOf(latest) === width && (names === undefined || names === latestNames);
    if (isSame) return latest!;
    latestNames = names;
    return (latest = settleTask(names !== undefined && width > 1 ? { ...options, classes: names } : options, width));
  }

  return {
    kind: 'classification',
    signature: knownWidth === undefined ? 'a classification' : signatureOf(taskFor(knownWidth)),
    signatureOf: (snapshot) => signatureOf(settleTask(optionsOf(snapshot), widthOf(snapshot))),
    shapeOf: shapeOfTask,
    empty: (width) => emptySummary(taskFor(width)),
    copy(summary) {
      const copy = emptySummary(summary.task);
      mergeSummaries(copy, summary);
      return copy;
    },
    merge: mergeSummaries,
    snapshot({ task, totals, confusion, scores, skipped }, layout) {
      const bins = scores.map((counter) => counter.share());
      return assemble(task, { totals: totals.slice(), confusion: confusion.share(), scores: bins }, layout, skipped);
    },
    restore(snapshot) {
      const { totals, confusion, scores } = classSumsOf(snapshot);
      const summary = emptySummary(taskFor(widthOf(snapshot)));
      summary.skipped = snapshot.skipped;
      summary.totals.set(totals);
      summary.confusion.restore(confusion);
      summary.scores.forEach((counter, index) => counter.restore(scores[index]));
      return summary;
    },
    // The order of the classes is a setting, as it decides ties, so parts in another order never get here.
    reorder: (summary) => summary,
    reader: classificationReader(options, taskFor),
    add: addBatch,
    counts: ({ totals }) => totals.subarray(Total.Weight, Total.Weight + 1),
    isFinite: ({ totals }) => totals[Total.NanWeight] === 0 && Number.isFinite(totals[Total.LogLoss]),
    scale({ totals, confusion, scores }, [factor]) {
      totals.forEach((total, place) => (totals[place] = scaled(total, factor)));
      confusion.scale(factor);
      for (const bins of scores) bins.scale(factor);
    },
  };
}
