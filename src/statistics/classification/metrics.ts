import { checkOptions, rangeError, setField, within, withinKey, type Rule } from '../../core/checks/index.js';
import { snapshotsIn, type GivenStats, type OrLoaded } from '../../core/engine/index.js';
import { createNdarray, type Float64NdArray } from '../../core/tensor/index.js';
import { outcomesOf, type Outcomes } from './outcomes.js';
import { poolScores, rankingOf, scoresOf } from './ranking.js';
import { classSumsOf } from './snapshot.js';
import { Calibration, topKStart, Total } from './summary.js';
import { ignoredClass } from './task.js';
import type { Classification } from './types.js';

export type Average = 'binary' | 'macro' | 'weighted' | 'micro';

/** The option of `classificationMetrics`. */
export interface MetricsOptions<Chosen extends Average | null = Average | null> {
  /** By default `'binary'` (class 1) for that task, and otherwise `'macro'`. `null` gives an ndarray by class. */
  readonly average?: Chosen;
}

/** The metrics of an evaluation. Those that its settings cannot give are left out. `V` is an ndarray if by class. */
export type ClassificationMetrics<V extends number | Float64NdArray = number> = {
  readonly count: number;
  /** For a multilabel task, over all labels of all samples. */
  readonly accuracy: number;
  /** Not for a multilabel task. */
  readonly balancedAccuracy?: number;
  readonly matthews?: number;
  readonly kappa?: number;
  readonly precision: V;
  readonly recall: V;
  readonly f1: V;
  readonly iou: V;
  /** With `curves`. */
  readonly auroc?: V;
  /** A true bound on the error of `auroc`: 0 while no class has over 4,096 distinct scores. */
  readonly aurocError?: V;
  readonly averagePrecision?: V;
  /** Not from labels. */
  readonly logLoss?: number;
  readonly perplexity?: number;
  readonly brier?: number;
  readonly calibrationError?: number;
  /** One for each of `topK`. */
  readonly [top: `top${number}`]: number;
};

export const anAverage: Rule = {
  expected: "one of 'binary', 'macro', 'weighted', 'micro' or null",
  hasType: (value) => value === null || typeof value === 'string',
  inRange: (value: Average | null) => [null, 'binary', 'macro', 'weighted', 'micro'].includes(value),
};

export const defaultAverage = ({ task }: Classification): Average => (task === 'binary' ? 'binary' : 'macro');

type ByGroup = Readonly<Record<string, Classification>>;
type Metrics = Record<string, number | Float64NdArray>;

/**
 * The metrics of `scanClassification`'s snapshot as a flat record, ready for `earlyStopping`, `writeLog` and the
 * dashboard. It can be handed to `map` as it is. A record by group gives keys such as `web/f1`.
 *
 * 0/0 is 0. A class that is neither a target nor predicted is NaN and is left out of averages; so is an AUROC or an
 * average precision that lacks positives or negatives. After a NaN score every metric but `count` is NaN.
 *
 * @example
 * ```ts
 * import { map, of } from 'rxjs';
 * import { classificationMetrics, scanClassification } from 'rxjs-metrics';
 *
 * of({ predictions: [0.9, 0.2, 0.4, 0.6], targets: [1, 0, 1, 1] })
 *   .pipe(scanClassification({ from: 'probabilities' }), map(classificationMetrics))
 *   .subscribe(({ accuracy, f1, auroc }) => console.log(accuracy, f1, auroc)); // → 0.75 0.8 1
 * ```
 */
export function classificationMetrics<Stats extends GivenStats, const Options extends MetricsOptions | number = number>(
  stats: OrLoaded<Classification | ByGroup, Stats>,
  options?: Options,
): MetricsOf<Stats, Options extends { average: null } ? Float64NdArray : number>;
export function classificationMetrics(stats: unknown, options?: MetricsOptions | number): unknown {
  return within('classificationMetrics', () => {
    // `map` passes an index.
    const given = typeof options === 'number' ? undefined : options;
    checkOptions(given, { average: anAverage });

    const all: Metrics = {};
    for (const [group, snapshot] of snapshotsIn(stats)) {
      const metrics = withinKey(group, () => metricsOf(snapshot as Classification, given?.average));
      if (group === undefined) return metrics;
      for (const [name, metric] of Object.entries(metrics)) setField(all, `${group}/${name}`, metric);
    }
    return all;
  });
}

type MetricsOf<Stats, V extends number | Float64NdArray> = Stats extends Classification
  ? ClassificationMetrics<V>
  : Record<string, number | V>;

export function metricsOf(stats: Classification, chosen: Average | null | undefined): Metrics {
  const { totals } = classSumsOf(stats);
  const average = chosen === undefined ? defaultAverage(stats) : chosen;
  if (average === 'binary' && (stats.task === 'multilabel' || stats.classes !== 2)) {
    throw rangeError(
      `expected a task of two classes for average: 'binary', got a ${stats.task} one of ${stats.classes}; ` +
        "use 'macro', or null for each class",
    );
  }
  const outcomes = outcomesOf(stats);
  const metrics: Metrics = {
    accuracy: outcomes.right / (outcomes.right + outcomes.wrong),
    ...(stats.task !== 'multilabel' && agreementOf(outcomes)),
    ...Object.fromEntries(
      stats.topK.map((k, place) => [`top${k}`, totals[topKStart(stats) + place] / totals[Total.Decisions]]),
    ),
    ...averagedMetrics(stats, outcomes, average),
    ...(stats.from !== 'labels' && probabilityMetrics(stats, totals)),
  };
  if (totals[Total.NanWeight] > 0 || stats.count === 0) {
    for (const [name, metric] of Object.entries(metrics)) {
      if (typeof metric === 'number') metrics[name] = NaN;
      else metric.data.fill(NaN);
    }
  }
  return { count: stats.count, ...metrics };
}

export function agreementOf(outcomes: Outcomes): Record<'balancedAccuracy' | 'matthews' | 'kappa', number> {
  const { hits, falseAlarms, misses, right, wrong } = outcomes;
  const total = right + wrong;
  let recalls = 0;
  let targetClasses = 0;
  // Each is the chance that two draws differ, summed from terms that do not cancel.
  let targetSpread = 0;
  let predictedSpread = 0;
  let chanceOfError = 0;
  let targetsBefore = 0;
  let predictedBefore = 0;
  hits.forEach((hit, index) => {
    const targets = (hit + misses[index]) / total;
    const predicted = (hit + falseAlarms[index]) / total;
    if (targets > 0) {
      recalls += hit / (hit + misses[index]);
      targetClasses += 1;
    }
    targetSpread += 2 * targets * targetsBefore;
    predictedSpread += 2 * predicted * predictedBefore;
    chanceOfError += targets * predictedBefore + predicted * targetsBefore;
    targetsBefore += targets;
    predictedBefore += predicted;
  });
  const aboveChance = chanceOfError - wrong / total;
  return {
    balancedAccuracy: recalls / targetClasses,
    matthews: ratio(aboveChance, Math.sqrt(targetSpread * predictedSpread)),
    kappa: aboveChance / chanceOfError,
  };
}

const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

export const COUNTED_METRICS = {
  precision: (hits: number, falseAlarms: number) => ratio(hits, hits + falseAlarms),
  recall: (hits: number, _: number, misses: number) => ratio(hits, hits + misses),
  f1: (hits: number, falseAlarms: number, misses: number) => ratio(2 * hits, 2 * hits + falseAlarms + misses),
  iou: (hits: number, falseAlarms: number, misses: number) => ratio(hits, hits + falseAlarms + misses),
};

function averagedMetrics(stats: Classification, outcomes: Outcomes, average: Average | null): Metrics {
  const ignored = ignoredClass(stats);
  const classes = Array.from(outcomes.hits.keys()).filter((index) => index !== ignored);
  // A micro average is the metric of one class that pools them all.
  const isPooled = average === 'micro';
  const [hits, falseAlarms, misses] = [outcomes.hits, outcomes.falseAlarms, outcomes.misses].map((weights) =>
    isPooled ? Float64Array.of(classes.reduce((sum, index) => sum + weights[index], 0)) : weights,
  );
  const reduce = (metricOf: (index: number) => number): number | Float64NdArray => {
    const values = hits.map((_, index) => (!isPooled && index === ignored ? NaN : metricOf(index)));
    if (average === null) return createNdarray(values, [values.length]);
    if (average === 'binary' || isPooled) return values[isPooled ? 0 : 1];
    return meanOfKnown(values, (index) => (average === 'macro' ? 1 : hits[index] + misses[index]));
  };

  const metrics: Metrics = {};
  for (const [name, metricOf] of Object.entries(COUNTED_METRICS)) {
    metrics[name] = reduce((index) =>
      hits[index] + falseAlarms[index] + misses[index] > 0
        ? metricOf(hits[index], falseAlarms[index], misses[index])
        : NaN,
    );
  }
  if (!stats.curves) return metrics;
  const rankings = isPooled
    ? [rankingOf(poolScores(classes.map((index) => scoresOf(stats, index))))]
    : Array.from(hits, (_, index) => rankingOf(scoresOf(stats, index)));
  for (const name of ['auroc', 'aurocError', 'averagePrecision'] as const) {
    metrics[name] = reduce((index) => rankings[index][name]);
  }
  // Where there is no AUROC there is no error in it either.
  if (Number.isNaN(metrics.aurocError)) metrics.aurocError = 0;
  return metrics;
}

function meanOfKnown(values: Float64Array, weightOf: (index: number) => number): number {
  let sum = 0;
  let weight = 0;
  let isAnyKnown = false;
  values.forEach((value, index) => {
    if (Number.isNaN(value)) return;
    sum += value * weightOf(index);
    weight += weightOf(index);
    isAnyKnown = true;
  });
  return isAnyKnown ? ratio(sum, weight) : NaN;
}

function probabilityMetrics({ calibrationBins }: Classification, totals: Float64Array): Metrics {
  const decisions = totals[Total.Decisions];
  let gaps = 0;
  for (let bin = 0; bin < calibrationBins; bin++) {
    const start = Total.Calibration + bin * Calibration.Length;
    gaps += Math.abs(totals[start + Calibration.Hits] - totals[start + Calibration.Confidence]);
  }
  const logLoss = totals[Total.LogLoss] / decisions;
  return {
    logLoss,
    perplexity: Math.exp(logLoss),
    brier: totals[Total.Brier] / decisions,
    calibrationError: gaps / decisions,
  };
}
