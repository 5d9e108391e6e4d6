import { checkOptions, rangeError, within, type Rule } from '../core/checks/index.js';
import { flatValues, type SnapshotBase } from '../core/engine/index.js';
import type { Stats, StatsLike } from '../statistics/index.js';
import { scalerRules, type ScaledDtype, type ScalerOptions } from './options.js';
import { expectMoments, featuresOf, type Fit } from './plan.js';
import { createScaler } from './rescaler.js';
import type { ScaledKeys, Scaler } from './types.js';

/** The options of `minMaxScaler`. */
export interface MinMaxScalerOptions<Keys extends string = string, Dtype = ScaledDtype> extends ScalerOptions<
  Keys,
  Dtype
> {
  /** Where the minimum and the maximum go. By default the statistics' own `range`, or else [0, 1]. */
  readonly range?: readonly [number, number];
}

export const aRange: Rule = {
  expected: '[low, high], finite and with low < high',
  hasType: (range) => Array.isArray(range) && range.length === 2 && range.every((end) => typeof end === 'number'),
  inRange: ([low, high]: [number, number]) => low < high && Number.isFinite(high - low),
};

export function fitMinMax(snapshot: SnapshotBase, { range }: MinMaxScalerOptions): Fit {
  const moments = expectMoments(snapshot);
  const min = flatValues(moments.min);
  const max = flatValues(moments.max);
  const mean = flatValues(moments.mean);
  // A NaN in the data makes the mean NaN too, so these extremes were never known.
  if (
    mean.some((value, feature) => !Number.isNaN(value) && (Number.isNaN(min[feature]) || Number.isNaN(max[feature])))
  ) {
    throw rangeError(
      'expected statistics with a min and a max, got none; give them to momentsFrom(), or use standardScaler()',
    );
  }
  return {
    ...featuresOf(moments),
    center: min,
    spread: max.map((top, feature) => (top === min[feature] ? 1 : top - min[feature])),
    range: range ?? moments.range ?? [0, 1],
    clipsToRange: moments.clipsToRange,
  };
}

/**
 * A scaler that takes each feature's `min` and `max` to the ends of `range`. Values outside them land outside the
 * range, unless the statistics have `clipsToRange`. A constant feature is divided by 1, so its value goes to the
 * low end; one with no samples is left as it is.
 * Names are matched as by `standardScaler`.
 *
 * @throws `RangeError` for statistics with no samples at all, with no `min` and `max`, or with one that is not finite.
 *
 * @example
 * ```ts
 * import { minMaxScaler, moments } from 'rxjs-metrics';
 *
 * const scaler = minMaxScaler(moments([[7, 2], [7, 6]]));
 * console.log(...scaler.transform([[7, 3]]).data); // → 0 0.25
 * ```
 */
export function minMaxScaler<
  S extends StatsLike<S>,
  const Keys extends string = never,
  Dtype extends ScaledDtype | undefined = undefined,
>(stats: S, options?: MinMaxScalerOptions<Keys, Dtype>): Scaler<ScaledKeys<S, Keys>, Dtype>;
export function minMaxScaler(stats: Stats, options: MinMaxScalerOptions = {}): unknown {
  within('minMaxScaler', () => checkOptions(options, { ...scalerRules, range: aRange }));
  return createScaler('minMaxScaler', stats, (snapshot) => fitMinMax(snapshot, options), options);
}
