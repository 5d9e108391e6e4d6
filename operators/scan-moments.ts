import type { Observable, OperatorFunction } from 'rxjs';
import {
  anOrder,
  momentStatistic,
  type MomentOrder,
  type MomentsOf,
  type OrderOption,
} from '../src/statistics/index.js';
import {
  readSettings,
  scanRules,
  startScan,
  type ByGroup,
  type FieldOf,
  type Grouping,
  type GroupKeys,
  type InGroup,
  type NameIn,
  type ScanOptions,
  type Selecting,
  type SelectingByName,
  type WithoutCallbacks,
} from '../src/core/engine/index.js';
import type { AxisChoice, FeatureAxisOption, Input } from '../src/core/tensor/index.js';
import { accumulate } from './plumbing/accumulate.js';

/** The options of `scanMoments`, besides `select`. */
export interface ScanMomentsOptions<T, Axis = FeatureAxisOption, Order = MomentOrder>
  extends ScanOptions<T, Axis>, OrderOption<Order> {}

/**
 * Emits the count, mean, variance, std, min and max of each feature so far.
 *
 * Features are on the last axis unless `featureAxis` says otherwise, so a tensor of rank 1 is one sample. A record
 * gives a record of `Moments`, with every key seen so far. With no samples `count` is 0 and the values are NaN. By
 * default a NaN or an Infinity shows as in NumPy, until a window or a reset drops it.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { scanMoments } from 'rxjs-metrics';
 *
 * of([[1, 10], [3, 30]], [[8, 80]])
 *   .pipe(scanMoments())
 *   .subscribe(({ count, mean }) => console.log(count, ...mean.data)); // → 2 2 20, 3 4 40
 * ```
 */
export function scanMoments<const Axis extends AxisChoice = undefined, Order extends MomentOrder = 2>(
  options?: ScanMomentsOptions<never, Axis, Order> & WithoutCallbacks,
): <T extends Input<T>>(source: Observable<T>) => Observable<MomentsOf<T, Axis, Order>>;
/** Emits the moments so far of the metric or field that `select` names. */
export function scanMoments<
  T,
  const Name extends NameIn<T>,
  const Axis extends AxisChoice = undefined,
  Order extends MomentOrder = 2,
  Group extends GroupKeys = never,
>(
  options: ScanMomentsOptions<T, Axis, Order> & Grouping<T, Group> & SelectingByName<Name>,
): OperatorFunction<T, ByGroup<Group, MomentsOf<InGroup<FieldOf<T, Name>, Group>, Axis, Order>>>;
/** Emits the moments so far of what `select` picks from each input. */
export function scanMoments<
  T,
  Selected extends Input<Selected>,
  const Axis extends AxisChoice = undefined,
  Order extends MomentOrder = 2,
  Group extends GroupKeys = never,
>(
  options: ScanMomentsOptions<T, Axis, Order> & Grouping<T, Group> & Selecting<T, Selected>,
): OperatorFunction<T, ByGroup<Group, MomentsOf<InGroup<Selected, Group>, Axis, Order>>>;
/** Emits the moments so far, with weights, masks, groups or resets that depend on the input. */
export function scanMoments<
  T extends Input<T>,
  const Axis extends AxisChoice = undefined,
  Order extends MomentOrder = 2,
  Group extends GroupKeys = never,
>(
  options: ScanMomentsOptions<T, Axis, Order> & Grouping<T, Group>,
): OperatorFunction<T, ByGroup<Group, MomentsOf<InGroup<T, Group>, Axis, Order>>>;
export function scanMoments(options?: unknown): OperatorFunction<never, unknown> {
  return accumulate(
    'scanMoments',
    () => readSettings<OrderOption>(options, { ...scanRules, order: anOrder }),
    (settings) => startScan(momentStatistic(settings.order), settings),
  );
}
