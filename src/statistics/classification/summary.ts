// What is kept of a classifier's results. All of it is sums of weights, so it merges by addition.
import type { Summary } from '../../core/engine/index.js';
import { BinCounter } from '../bins/index.js';
import { widthOf } from './task.js';
import type { Task } from './types.js';

/** The places in `totals`. The calibration bins follow them, and then the hits for each of `topK`. */
export const enum Total {
  Weight,
  /** Of the samples with a NaN score, which are in no other total. */
  NanWeight,
  /** Of the decisions: one for each sample, or for each of its labels. */
  Decisions,
  LogLoss,
  Brier,
  Calibration,
}

/** The places in one calibration bin. */
export const enum Calibration {
  Weight,
  Confidence,
  Hits,
  Length,
}

/** The cells that a class has where there is no matrix: twice the target's bit, plus the prediction's. */
export const enum Outcome {
  TrueNegative,
  FalsePositive,
  FalseNegative,
  TruePositive,
  Length,
}

export const MOST_MATRIX_CLASSES = 1024;
export const MOST_SCORE_BINS = 4096;

export interface ClassificationSummary extends Summary {
  readonly task: Task;
  readonly totals: Float64Array;
  /** A matrix of targets by predictions, or else each class's outcomes. A key is the index of a cell that is in use. */
  readonly confusion: BinCounter;
  /** For each score of a sample, the weights of negatives and positives by log-odds. Empty without `curves`. */
  readonly scores: readonly BinCounter[];
}

export const hasMatrix = ({ task, classes }: Task): boolean => task !== 'multilabel' && classes <= MOST_MATRIX_CLASSES;
export const cellCount = (task: Task): number => task.classes * (hasMatrix(task) ? task.classes : Outcome.Length);
export const topKStart = (task: Task): number => Total.Calibration + task.calibrationBins * Calibration.Length;
export const totalCount = (task: Task): number => topKStart(task) + task.topK.length;
export const curveCount = (task: Task): number => (task.curves ? widthOf(task) : 0);

export function emptySummary(task: Task): ClassificationSummary {
  return {
    skipped: 0,
    task,
    totals: new Float64Array(totalCount(task)),
    confusion: new BinCounter(Infinity),
    scores: Array.from({ length: curveCount(task) }, (_, place) => new BinCounter(MOST_SCORE_BINS, 2, place)),
  };
}

export function mergeSummaries(older: ClassificationSummary, newer: ClassificationSummary): void {
  older.skipped += newer.skipped;
  for (let place = 0; place < older.totals.length; place++) older.totals[place] += newer.totals[place];
  older.confusion.merge(newer.confusion);
  older.scores.forEach((bins, index) => bins.merge(newer.scores[index]));
}

export const calibrationBinOf = (confidence: number, bins: number): number =>
  Math.min(bins - 1, Math.floor(confidence * bins));
