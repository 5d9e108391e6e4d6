import type { Observable, OperatorFunction } from 'rxjs';
import {
  OnlineScaling,
  readOnlineSettings,
  type Scalable,
  type Scaled,
  type ScaledDtype,
  type StandardizeOnlineOptions,
} from '../src/scaling/index.js';
import type { MomentsOf } from '../src/statistics/index.js';
import type { WithoutCallbacks } from '../src/core/engine/index.js';
import type { Absent, AxisChoice, Input } from '../src/core/tensor/index.js';
import { accumulate } from './plumbing/accumulate.js';

/** The fields of `T` that are scaled: `Keys`, or all if none were given. */
type KeysOrAll<T, Keys> = [Keys] extends [never] ? keyof NonNullable<T> : Keys;
type Measured<T, Keys> = [Keys] extends [never] ? T : Pick<NonNullable<T>, Keys & keyof NonNullable<T>>;
type Accepted<T, Keys> = [Keys] extends [never] ? Input<T> : Scalable<Keys> | Absent;

/**
 * Updates its own moments with each input, then emits the input standardized by them, as reinforcement learning does
 * with observations. So a first single sample gives 0. While nothing has been seen, inputs pass unscaled.
 *
 * In a record it scales `keys`, by default every field. A `mask` both leaves values out of the moments and makes their
 * results 0. The moments are those of the input after `inputScale`.
 *
 * Inputs with `featureNames` are matched by name, and results keep the order of the first. A NaN or an infinity would
 * spoil every later result, so it fails the stream unless `nonFinite` is `'skip'`.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { standardizeOnline } from 'rxjs-metrics';
 *
 * of(2, 6, 10)
 *   .pipe(standardizeOnline({ update: (_, index) => index < 2 }))
 *   .subscribe(console.log); // → 0, 1, 3
 * ```
 */
export function standardizeOnline<const Keys extends string = never, Dtype extends ScaledDtype | undefined = undefined>(
  options?: StandardizeOnlineOptions<never, Keys, Dtype> &
    WithoutCallbacks & { readonly update?: undefined; readonly onStats?: undefined },
): <T extends Accepted<T, Keys>>(source: Observable<T>) => Observable<Scaled<T, KeysOrAll<T, Keys>, Dtype>>;
/** The same, with callbacks that get the input or the statistics. */
export function standardizeOnline<
  T extends Accepted<T, Keys>,
  const Keys extends string = never,
  Dtype extends ScaledDtype | undefined = undefined,
  const Axis extends AxisChoice = undefined,
>(
  options: StandardizeOnlineOptions<T, Keys, Dtype, Axis, NoInfer<MomentsOf<Measured<T, Keys>, Axis>>>,
): OperatorFunction<T, Scaled<T, KeysOrAll<T, Keys>, Dtype>>;
export function standardizeOnline(options?: unknown): OperatorFunction<never, unknown> {
  return accumulate(
    'standardizeOnline',
    () => readOnlineSettings(options),
    (settings) => new OnlineScaling(settings),
  );
}
