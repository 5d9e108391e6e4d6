import { checkOptions, rangeError, within } from '../core/checks/index.js';
import { Row } from '../core/kernels/index.js';
import { flatValues, type Layout, type SnapshotBase } from '../core/engine/index.js';
import type { MomentSummary, Stats, StatsLike } from '../statistics/index.js';
import { checkRuleForConstants, standardRules, type ScaledDtype, type StandardScalerOptions } from './options.js';
import { expectMoments, featuresOf, type Fit } from './plan.js';
import { createScaler } from './rescaler.js';
import type { ScaledKeys, Scaler } from './types.js';

/** Whether a feature's spread is no more than the rounding of its values. */
export const isConstant = (mean: number, std: number): boolean => std <= 2 ** -50 * Math.abs(mean);

/** The std, or 1 for a constant feature. */
export const stdOrOne = (mean: number, std: number): number => (isConstant(mean, std) ? 1 : std);

function divisorOf(mean: number, variance: number, std: number, { minStd, epsilon }: StandardScalerOptions): number {
  if (epsilon === undefined && minStd === undefined) return stdOrOne(mean, std);
  const divisor = epsilon === undefined ? Math.max(std, minStd!) : Math.sqrt(variance + epsilon);
  return divisor === 0 ? 1 : divisor;
}

/**
 * `fitStandard` without making the snapshot, which makes `standardizeOnline` of single rows 1.8 times as fast. It writes
 * over the arrays of `spare`, if they fit.
 */
export function fitSummary(
  { table, features }: MomentSummary,
  { shape, featureAxis, featureNames }: Layout,
  options: StandardScalerOptions,
  spare: Fit | undefined,
): Fit {
  const zeros = (): Float64Array => new Float64Array(features);
  const { counts, center, spread } =
    spare?.counts.length === features ? spare : { counts: zeros(), center: zeros(), spread: zeros() };
  const isCentered = options.center !== false;
  for (let feature = 0; feature < features; feature++) {
    const count = table[feature];
    const mean = table[Row.Mean * features + feature];
    const variance = table[Row.M2 * features + feature] / count;
    counts[feature] = count;
    center[feature] = isCentered ? mean : 0;
    spread[feature] = divisorOf(mean, variance, Math.sqrt(variance), options);
  }
  return { shape, featureAxis, featureNames, counts, center, spread };
}

export function fitStandard(snapshot: SnapshotBase, options: StandardScalerOptions): Fit {
  const moments = expectMoments(snapshot);
  const [mean, variance, std] = [moments.mean, moments.variance, moments.std].map((values) => flatValues(values));
  if (moments.range !== undefined && mean.every(Number.isNaN)) {
    throw rangeError('expected statistics with a mean and a std, got a min-max normalizer; use minMaxScaler()');
  }
  const spread = mean.map((value, feature) => divisorOf(value, variance[feature], std[feature], options));
  const center = options.center === false ? mean.fill(0) : mean;
  return { ...featuresOf(moments), center, spread, inputScale: moments.inputScale };
}

/**
 * A scaler for `(x − mean) / std` along the statistics' `featureAxis`. A constant feature is divided by 1, and one with
 * no samples is left as it is. A record of statistics scales those fields of a record, and passes the rest through.
 *
 * Named statistics match an input that has `featureNames` by name, and pass over its other columns. The result has
 * the names and the order of the statistics.
 *
 * @throws `RangeError` for statistics with no samples at all, or with a feature that is NaN or infinite.
 *
 * @example
 * ```ts
 * import { moments, standardScaler } from 'rxjs-metrics';
 *
 * const scaler = standardScaler(moments([[1, 7], [5, 7]]));
 * const scaled = scaler.transform([[7, 8]]);
 * console.log(...scaled.data); // → 2 1
 * console.log(...scaler.revert(scaled).data); // → 7 8
 * ```
 */
export function standardScaler<
  S extends StatsLike<S>,
  const Keys extends string = never,
  Dtype extends ScaledDtype | undefined = undefined,
>(stats: S, options?: StandardScalerOptions<Keys, Dtype>): Scaler<ScaledKeys<S, Keys>, Dtype>;
export function standardScaler(stats: Stats, options: StandardScalerOptions = {}): unknown {
  within('standardScaler', () => {
    checkOptions(options, standardRules);
    checkRuleForConstants(options);
  });
  return createScaler('standardScaler', stats, (snapshot) => fitStandard(snapshot, options), options);
}
