import { checkOptions, rangeError, within, type Rule } from '../core/checks/index.js';
import {
  expectQuantileSource,
  intervalsOf,
  locateQuantile,
  type QuantileSource,
  type Stats,
  type StatsLike,
} from '../statistics/index.js';
import { featureLabel, flatValues, type SnapshotBase } from '../core/engine/index.js';
import { aRange } from './min-max-scaler.js';
import { scalerRules, standardRules, type ScaledDtype, type ScalerOptions } from './options.js';
import { featuresOf, type Fit } from './plan.js';
import { createScaler } from './rescaler.js';
import type { ScaledKeys, Scaler } from './types.js';

/** The options of `robustScaler`. */
export interface RobustScalerOptions<Keys extends string = string, Dtype = ScaledDtype> extends ScalerOptions<
  Keys,
  Dtype
> {
  /** The two quantiles whose distance is the divisor. By default [0.25, 0.75]. */
  readonly quantiles?: readonly [number, number];
  /** With `false` the median is not subtracted. */
  readonly center?: boolean;
}

const twoQuantiles: Rule = {
  expected: '[low, high] with 0 ≤ low < high ≤ 1',
  hasType: (quantiles) => aRange.hasType(quantiles),
  inRange: ([low, high]: [number, number]) => low >= 0 && low < high && high <= 1,
};

/** A distribution counts zeros in a bin of subnormal width. A feature that is mostly 0 must not be divided by that. */
const settleZero = (found: { value: number; width: number }): typeof found =>
  found.width > 0 && Math.abs(found.value) + found.width < 2 ** -1022 ? { value: 0, width: 0 } : found;

/** `otherWay` is the advice for a feature whose values are mostly the same. */
export function fitRobust(
  given: SnapshotBase,
  options: RobustScalerOptions,
  otherWay = 'give wider quantiles or use standardScaler()',
): Fit {
  const { quantiles = [0.25, 0.75], center = true } = options;
  const snapshot = expectQuantileSource(given);
  const counts = flatValues(snapshot.counts);
  const [medians, spread] = [counts.slice(), counts.slice()];
  const intervalsFor = intervalsOf(snapshot);
  const coarse: number[] = [];
  counts.forEach((_, feature) => {
    const intervals = intervalsFor(feature);
    const [median, low, high] = [0.5, ...quantiles].map((q) => settleZero(locateQuantile(snapshot, intervals, q)));
    medians[feature] = center ? median.value : 0;
    spread[feature] = high.value === low.value ? 1 : high.value - low.value;
    // A sketch answers with the middle of a bin, and a distribution with any point of it.
    const error = Math.max(low.width, median.width, high.width) / (snapshot.kind === 'quantiles' ? 2 : 1);
    if (error > (high.value - low.value) / 10) coarse.push(feature);
  });
  if (coarse.length > 0) throw tooCoarse(snapshot, coarse, otherWay);
  return { ...featuresOf(snapshot), center: medians, spread };
}

function tooCoarse(
  { kind, featureNames }: QuantileSource,
  [first, ...others]: readonly number[],
  otherWay: string,
): Error {
  const features = featureLabel(first, featureNames) + (others.length > 0 ? ` and ${others.length} more` : '');
  const advice =
    kind === 'quantiles'
      ? 'gather with scanDistribution(), which fits any offset, or with a smaller relativeError'
      : `gather with a larger maxBins; if most values are the same, ${otherWay}`;
  return rangeError(
    `expected quantiles within a tenth of the range that they scale by, got coarser bins for ${features}; ${advice}`,
  );
}

/**
 * A scaler for `(x − median) / (q75 − q25)`, which outliers barely move, from what `scanDistribution` or `scanQuantiles`
 * emits. A feature whose two quantiles are equal is divided by 1, and one with no samples is left as it is.
 *
 * Prefer a distribution: a sketch's error grows with the distance from 0, so it cannot scale a feature such as a year.
 * Names are matched as by `standardScaler`.
 *
 * @throws `RangeError` for statistics with no samples at all, with a feature that is NaN, or with bins that may be off
 * by over a tenth of the divisor; `TypeError` for a snapshot of another kind.
 *
 * @example
 * ```ts
 * import { lastValueFrom, of } from 'rxjs';
 * import { robustScaler, scanDistribution } from 'rxjs-metrics';
 *
 * const distribution = await lastValueFrom(of(-9, -2, 0, 2, 1e9).pipe(scanDistribution()));
 * console.log(robustScaler(distribution).transform(8)); // → 2
 * ```
 */
export function robustScaler<
  S extends StatsLike<S>,
  const Keys extends string = never,
  Dtype extends ScaledDtype | undefined = undefined,
>(sketch: S, options?: RobustScalerOptions<Keys, Dtype>): Scaler<ScaledKeys<S, Keys>, Dtype>;
export function robustScaler(sketch: Stats, options: RobustScalerOptions = {}): unknown {
  const rules = { ...scalerRules, center: standardRules.center, quantiles: twoQuantiles };
  within('robustScaler', () => checkOptions(options, rules));
  return createScaler('robustScaler', sketch, (snapshot) => fitRobust(snapshot, options), options);
}
