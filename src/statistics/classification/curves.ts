import type { GivenStats, OrLoaded } from '../../core/engine/index.js';
import { checkOptions, describe, typeError, within } from '../../core/checks/index.js';
import { createNdarray, type Float64NdArray } from '../../core/tensor/index.js';
import { farEndOf, type SortedBins } from '../bins/index.js';
import { givenProbabilityOf, probabilityOf } from './log-odds.js';
import { poolScores, scoresOf } from './ranking.js';
import { classSumsOf } from './snapshot.js';
import { Calibration, calibrationBinOf, Total } from './summary.js';
import { findClass, ignoredClass } from './task.js';
import type { Classification } from './types.js';

/** The option of the three curves. */
export interface CurveOptions {
  /** Its index or name; the others are its negatives. By default class 1 of two, or else all classes pooled. */
  readonly class?: number | string;
}

type Curve<Name extends string> = { readonly [Axis in Name]: Float64NdArray };

const toNdarray = (values: readonly number[]): Float64NdArray =>
  createNdarray(Float64Array.from(values), [values.length]);

function chosenClass(stats: Classification, given: CurveOptions | undefined): number | undefined {
  classSumsOf(stats);
  if (typeof given === 'number' || typeof given === 'string') {
    throw typeError(`expected options, got ${describe(given)}; to choose a class, pass {class: ${describe(given)}}`);
  }
  const hasType = (value: unknown): boolean => typeof value === 'number' || typeof value === 'string';
  checkOptions(given, { class: { expected: 'the index or name of a class', hasType } });
  if (stats.from === 'labels') {
    throw typeError("expected an evaluation of scores, got one of labels; set from to 'logits' or 'probabilities'");
  }
  return given?.class === undefined ? undefined : findClass(stats, given.class);
}

function scoresFor(stats: Classification, chosen: number | undefined): SortedBins {
  if (!stats.curves) throw typeError('expected an evaluation that kept its scores, got one without; set curves: true');
  if (chosen !== undefined) return scoresOf(stats, chosen);
  if (stats.task !== 'multilabel' && stats.classes === 2) return scoresOf(stats, 1);
  const classes = Array.from({ length: stats.classes }, (_, index) => index);
  return poolScores(classes.filter((index) => index !== ignoredClass(stats)).map((index) => scoresOf(stats, index)));
}

/** From the highest threshold down: the weight of the negatives and positives whose probability reaches it. */
function sweep(
  stats: Classification,
  options: CurveOptions | undefined,
): Record<'negatives' | 'positives' | 'thresholds', number[]> {
  const { keys, weights, droppedBits } = scoresFor(stats, chosenClass(stats, options));
  const [negatives, positives, thresholds]: number[][] = [[], [], []];
  for (let bin = keys.length - 1; bin >= 0; bin--) {
    negatives.push((negatives.at(-1) ?? 0) + weights[2 * bin]);
    positives.push((positives.at(-1) ?? 0) + weights[2 * bin + 1]);
    const lowest = keys[bin] > 0 ? keys[bin] : -Math.abs(farEndOf(keys[bin], droppedBits));
    thresholds.push(stats.from === 'logits' ? probabilityOf(lowest) : givenProbabilityOf(lowest));
  }
  return { negatives, positives, thresholds };
}

const sharesOfLast = (totals: readonly number[]): number[] => totals.map((total) => total / totals.at(-1)!);

/**
 * The rates of false and true positives at each threshold, which is a probability. As scikit-learn's `roc_curve` with
 * `drop_intermediate=False`: thresholds fall, from Infinity.
 */
export function rocCurve<Given extends GivenStats = GivenStats>(
  stats: OrLoaded<Classification, Given>,
  options?: CurveOptions,
): Curve<'fpr' | 'tpr' | 'thresholds'>;
export function rocCurve(stats: Classification, options?: CurveOptions): Curve<'fpr' | 'tpr' | 'thresholds'> {
  const { negatives, positives, thresholds } = within('rocCurve', () => sweep(stats, options));
  return {
    fpr: toNdarray(sharesOfLast([0, ...negatives])),
    tpr: toNdarray(sharesOfLast([0, ...positives])),
    thresholds: toNdarray([Infinity, ...thresholds]),
  };
}

/**
 * Precision and recall at each threshold, which is a probability. As scikit-learn's `precision_recall_curve`:
 * thresholds rise, and a last point of precision 1 and recall 0 has none.
 */
export function precisionRecallCurve<Given extends GivenStats = GivenStats>(
  stats: OrLoaded<Classification, Given>,
  options?: CurveOptions,
): Curve<'precision' | 'recall' | 'thresholds'>;
export function precisionRecallCurve(
  stats: Classification,
  options?: CurveOptions,
): Curve<'precision' | 'recall' | 'thresholds'> {
  const { negatives, positives, thresholds } = within('precisionRecallCurve', () => sweep(stats, options));
  const precision = positives.map((hits, place) => hits / (hits + negatives[place]));
  return {
    precision: toNdarray([1, ...precision].reverse()),
    recall: toNdarray([0, ...sharesOfLast(positives)].reverse()),
    thresholds: toNdarray(thresholds.reverse()),
  };
}

/**
 * For each of the `calibrationBins` that holds a sample: the mean `confidence`, how often it came true, and the weight.
 * With no `class` it is the curve behind `calibrationError`: of class 1 for a binary task, of every label for a
 * multilabel one, and else of the top class. That of one class among several needs `curves`.
 */
export function calibrationCurve<Given extends GivenStats = GivenStats>(
  stats: OrLoaded<Classification, Given>,
  options?: CurveOptions,
): Curve<'confidence' | 'accuracy' | 'counts'>;
export function calibrationCurve(
  stats: Classification,
  options?: CurveOptions,
): Curve<'confidence' | 'accuracy' | 'counts'> {
  const table = within('calibrationCurve', () => {
    const chosen = chosenClass(stats, options);
    const isKept = chosen === undefined || (stats.task === 'binary' && chosen === 1);
    return isKept ? classSumsOf(stats).totals.subarray(Total.Calibration) : calibrate(stats, scoresFor(stats, chosen));
  });
  const starts = Array.from({ length: stats.calibrationBins }, (_, bin) => bin * Calibration.Length);
  const filled = starts.filter((start) => table[start + Calibration.Weight] > 0);
  const meansOf = (place: Calibration): Float64NdArray =>
    toNdarray(filled.map((start) => table[start + place] / table[start + Calibration.Weight]));
  return {
    confidence: meansOf(Calibration.Confidence),
    accuracy: meansOf(Calibration.Hits),
    counts: toNdarray(filled.map((start) => table[start + Calibration.Weight])),
  };
}

function calibrate({ calibrationBins }: Classification, { keys, weights, droppedBits }: SortedBins): Float64Array {
  const table = new Float64Array(calibrationBins * Calibration.Length);
  keys.forEach((key, bin) => {
    const confidence = givenProbabilityOf(key === 0 ? 0 : key / 2 + farEndOf(key, droppedBits) / 2);
    const start = calibrationBinOf(confidence, calibrationBins) * Calibration.Length;
    const weight = weights[2 * bin] + weights[2 * bin + 1];
    table[start + Calibration.Weight] += weight;
    table[start + Calibration.Confidence] += weight * confidence;
    table[start + Calibration.Hits] += weights[2 * bin + 1];
  });
  return table;
}
