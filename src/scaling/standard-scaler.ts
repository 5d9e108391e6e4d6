import { checkOptions, rangeError, within } from '../core/checks/index.js';
import { Row } from '../core/kernels/index.js';
import { flatFigure, type Layout, type SnapshotBase } from '../core/engine/index.js';
import { shapeOfMoments, type MomentSummary, type Stats, type StatsLike } from '../statistics/index.js';
import { checkRuleForConstants, standardRules, type ScaledDtype, type StandardScalerOptions } from './options.js';
import { expectMoments, type Fit } from './plan.js';
import { createScaler } from './rescaler.js';
import type { ScaledKeys, Scaler } from './types.js';

/** Whether a feature's spread is no more than the rounding of its values. */
export const isConstant = (mean: number, std: number): boolean => std <= 2 ** -50 * Math.abs(mean);

/** The std, or 1 for a constant feature. */
export function stdOrOne(mean: number, std: number): number {
  return isConstant(mean, std) ? 1 : std;
}

/** Turns each feature's std, or with `epsilon` its variance, into what it is divided by. */
function toDivisors(
  spread: Float64Array,
  mean: Float64Array,
  { minStd, epsilon }: StandardScalerOptions,
): Float64Array {
  for (let feature = 0; feature < spread.length; feature++) {
    if (epsilon !== undefined) spread[feature] = Math.sqrt(spread[feature] + epsilon);
    else if (minStd !== undefined) spread[feature] = Math.max(spread[feature], minStd);
    else spread[feature] = stdOrOne(mean[feature], spread[feature]);
    if (spread[feature] === 0) spread[feature] = 1;
  }
  return spread;
}

/** `fitStandard` of a summary's snapshot, without making that. */
export function fitSummary(
  { table, features }: MomentSummary,
  { shape, featureAxis, featureNames }: Layout,
  options: StandardScalerOptions,
): Fit {
  // One allocation holds the weights, the means, and the spreads in place of the minima.
  const rows = table.slice(0, 3 * features);
  const mean = rows.subarray(Row.Mean * features, 2 * features);
  const spread = rows.subarray(2 * features);
  const takesRoot = options.epsilon === undefined;
  for (let feature = 0; feature < features; feature++) {
    const variance = table[Row.M2 * features + feature] / table[feature];
    spread[feature] = takesRoot ? Math.sqrt(variance) : variance;
  }
  toDivisors(spread, mean, options);
  return {
    shape,
    featureAxis,
    featureNames,
    counts: rows.subarray(0, features),
    center: options.center === false ? mean.fill(0) : mean,
    spread,
  };
}

export function fitStandard(snapshot: SnapshotBase, options: StandardScalerOptions): Fit {
  const { center = true, epsilon } = options;
  const moments = expectMoments(snapshot);
  const mean = flatFigure(moments.mean);
  if (moments.range !== undefined && mean.every(Number.isNaN)) {
    throw rangeError('expected statistics with a mean and a std, got a min-max normalizer; use minMaxScaler()');
  }
  const spread = toDivisors(flatFigure(epsilon === undefined ? moments.std : moments.variance), mean, options);
  return {
    shape: shapeOfMoments(moments).slice(),
    featureAxis: moments.featureAxis.slice(),
    featureNames: moments.featureNames?.slice(),
    counts: flatFigure(moments.counts),
    center: center ? mean : mean.fill(0),
    spread,
    inputScale: moments.inputScale,
  };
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
