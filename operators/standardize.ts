import type { Observable, OperatorFunction } from 'rxjs';
import type { Scalable, Scaled, ScaledDtype, ScaledKeys, StandardizeOptions } from '../src/scaling/index.js';
import type { StatsLike } from '../src/statistics/index.js';
import type { Absent, Value } from '../src/core/tensor/index.js';
import { scaleBy, type StatsSource } from './plumbing/scale-by.js';

/**
 * Emits `(x − mean) / std` along the statistics' `featureAxis`. A constant feature is divided by 1, and one with no
 * samples is left as it is. A record of statistics scales those fields of a record, and passes the rest through.
 *
 * Given an observable or a promise, it subscribes to that first, uses the latest statistics and keeps the last. Inputs
 * that come before any with samples wait, copied, up to `maxPending`; none is ever dropped.
 *
 * ```text
 * stats        -------S------T---|
 * source       --a--b-----c-----d--|
 * standardize  -------(ab)c-----d--|    a, b and c by S; d by T
 * ```
 *
 * Named statistics match an input that has `featureNames` by name. Results have the names and the order of the first
 * statistics, even if later ones come in another.
 *
 * @throws `RangeError` for final statistics with no samples, or with a feature that is NaN or infinite. Live ones fail
 * the stream if they end with no samples, or when an input is to be scaled by such a feature.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { moments, standardize } from 'rxjs-metrics';
 *
 * const stats = moments([[1, 10], [5, 30]]);
 * of([[7, 10]]).pipe(standardize(stats)).subscribe(({ data }) => console.log(...data)); // → 2 -1
 * ```
 */
export function standardize<
  S extends StatsLike<S>,
  const Keys extends string = never,
  Dtype extends ScaledDtype | undefined = undefined,
>(
  stats: StatsSource<S>,
  options?: StandardizeOptions<never, Keys, Dtype> & { readonly mask?: undefined },
): <T extends Scalable<ScaledKeys<S, Keys>> | Absent>(
  source: Observable<T>,
) => Observable<Scaled<T, ScaledKeys<S, Keys>, Dtype>>;
/** The same, with results of 0 where the input's mask is 0. */
export function standardize<
  T extends Value | object | Absent,
  S extends StatsLike<S>,
  const Keys extends string = never,
  Dtype extends ScaledDtype | undefined = undefined,
>(
  stats: StatsSource<S>,
  options: StandardizeOptions<T, Keys, Dtype>,
): OperatorFunction<T, Scaled<T, ScaledKeys<S, Keys>, Dtype>>;
export function standardize(stats: unknown, options?: unknown): OperatorFunction<never, unknown> {
  return scaleBy('standardize', stats, options);
}
