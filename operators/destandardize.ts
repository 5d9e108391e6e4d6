import type { Observable, OperatorFunction } from 'rxjs';
import type { Scalable, Scaled, ScaledDtype, ScaledKeys, StandardizeOptions } from '../src/scaling/index.js';
import type { StatsLike } from '../src/statistics/index.js';
import type { Absent, Value } from '../src/core/tensor/index.js';
import { scaleBy, type StatsSource } from './plumbing/scale-by.js';

/**
 * Emits `y · std + mean`: the inverse of `standardize` with the same statistics and options, which turns predictions
 * back into the units of the labels. It cannot undo `clip`. The statistics may be final or live, as there.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { destandardize, momentsFrom } from 'rxjs-metrics';
 *
 * of(0, 1.5).pipe(destandardize(momentsFrom({ mean: 100, std: 10 }))).subscribe(console.log); // → 100, 115
 * ```
 */
export function destandardize<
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
export function destandardize<
  T extends Value | object | Absent,
  S extends StatsLike<S>,
  const Keys extends string = never,
  Dtype extends ScaledDtype | undefined = undefined,
>(
  stats: StatsSource<S>,
  options: StandardizeOptions<T, Keys, Dtype>,
): OperatorFunction<T, Scaled<T, ScaledKeys<S, Keys>, Dtype>>;
export function destandardize(stats: unknown, options?: unknown): OperatorFunction<never, unknown> {
  return scaleBy('destandardize', stats, options);
}
