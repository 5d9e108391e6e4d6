import { scaleBy, type ScalingOperator } from './plumbing/scale-by.js';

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
export const standardize: ScalingOperator = (stats: unknown, options?: unknown) =>
  scaleBy('standardize', stats, options);
