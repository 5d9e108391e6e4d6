import type { Observable, OperatorFunction } from 'rxjs';
import {
  accuracyOf,
  quantileStatistic,
  sketchRules,
  type QuantilesOf,
  type SketchOptions,
} from '../src/statistics/index.js';
import {
  readSettings,
  scanRules,
  startScan,
  type ByGroup,
  type Grouping,
  type GroupKeys,
  type InGroup,
  type ScanOptions,
  type Selecting,
  type WithoutCallbacks,
} from '../src/core/engine/index.js';
import type { AxisChoice, FeatureAxisOption, Input } from '../src/core/tensor/index.js';
import { accumulate } from './plumbing/accumulate.js';

/** The options of `scanQuantiles`, besides `select`. */
export interface ScanQuantilesOptions<T, Axis = FeatureAxisOption> extends ScanOptions<T, Axis>, SketchOptions {}

/**
 * Emits a sketch of each feature's distribution so far. Read it with `quantile(sketch, q)`.
 *
 * Every quantile is within `relativeError` (1 % by default) of the true one, for values of either sign and any tail, in
 * bounded memory. Zeros and ±Infinity are kept exactly. By default a NaN makes its feature's quantiles NaN, until a
 * window or a reset drops it. Sketches with the same `relativeError` and `maxBins` merge with no further loss.
 *
 * A plain number costs constant time. Otherwise a snapshot costs time in proportion to the bins in use: see `emit`.
 *
 * @example
 * ```ts
 * import { last, range } from 'rxjs';
 * import { quantile, scanQuantiles } from 'rxjs-metrics';
 *
 * range(1, 1000)
 *   .pipe(scanQuantiles({ relativeError: 0.0001 }), last())
 *   .subscribe((sketch) => console.log(...quantile(sketch, [0.5, 0.99]).map(Math.round))); // → 500 990
 * ```
 */
export function scanQuantiles<const Axis extends AxisChoice = undefined>(
  options?: ScanQuantilesOptions<never, Axis> & WithoutCallbacks,
): <T extends Input<T>>(source: Observable<T>) => Observable<QuantilesOf<T, Axis>>;
/** Emits a sketch of what `select` picks from each input. */
export function scanQuantiles<
  T,
  Selected extends Input<Selected>,
  const Axis extends AxisChoice = undefined,
  Group extends GroupKeys = never,
>(
  options: ScanQuantilesOptions<T, Axis> & Grouping<T, Group> & Selecting<T, Selected>,
): OperatorFunction<T, ByGroup<Group, QuantilesOf<InGroup<Selected, Group>, Axis>>>;
/** Emits a sketch, with weights, masks, groups or resets that depend on the input. */
export function scanQuantiles<
  T extends Input<T>,
  const Axis extends AxisChoice = undefined,
  Group extends GroupKeys = never,
>(
  options: ScanQuantilesOptions<T, Axis> & Grouping<T, Group>,
): OperatorFunction<T, ByGroup<Group, QuantilesOf<InGroup<T, Group>, Axis>>>;
export function scanQuantiles(options?: unknown): OperatorFunction<never, unknown> {
  return accumulate(
    'scanQuantiles',
    () => readSettings<SketchOptions>(options, { ...scanRules, ...sketchRules }),
    (settings) => startScan(quantileStatistic(accuracyOf(settings), settings.decay !== undefined), settings),
  );
}
