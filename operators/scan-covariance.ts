import type { Observable, OperatorFunction } from 'rxjs';
import { covarianceStatistic, type CovarianceOf } from '../src/statistics/index.js';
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

/** The options of `scanCovariance`, besides `select`. */
export type ScanCovarianceOptions<T, Axis = FeatureAxisOption> = ScanOptions<T, Axis>;

/**
 * Emits the mean and the population covariance of the features so far. See also `correlation`.
 *
 * A masked or skipped value drops its whole sample, and the features of a sample share one weight. By default a NaN or
 * an Infinity makes its feature's row and column NaN. Each key of a record has a matrix of its own: to relate metrics
 * to one another, `select` them as an array. Past 4096 features, or fewer in a long window, the first input is a
 * `RangeError`.
 *
 * @example
 * ```ts
 * import { last, of } from 'rxjs';
 * import { scanCovariance } from 'rxjs-metrics';
 *
 * of([1, 30], [3, 10])
 *   .pipe(scanCovariance(), last())
 *   .subscribe(({ covariance }) => console.log(...covariance.data)); // → 1 -10 -10 100
 * ```
 */
export function scanCovariance<const Axis extends AxisChoice = undefined>(
  options?: ScanCovarianceOptions<never, Axis> & WithoutCallbacks,
): <T extends Input<T>>(source: Observable<T>) => Observable<CovarianceOf<T, Axis>>;
/** Emits the covariance of what `select` picks from each input. */
export function scanCovariance<
  T,
  Selected extends Input<Selected>,
  const Axis extends AxisChoice = undefined,
  Group extends GroupKeys = never,
>(
  options: ScanCovarianceOptions<T, Axis> & Grouping<T, Group> & Selecting<T, Selected>,
): OperatorFunction<T, ByGroup<Group, CovarianceOf<InGroup<Selected, Group>, Axis>>>;
/** Emits the covariance, with weights, masks, groups or resets that depend on the input. */
export function scanCovariance<
  T extends Input<T>,
  const Axis extends AxisChoice = undefined,
  Group extends GroupKeys = never,
>(
  options: ScanCovarianceOptions<T, Axis> & Grouping<T, Group>,
): OperatorFunction<T, ByGroup<Group, CovarianceOf<InGroup<T, Group>, Axis>>>;
export function scanCovariance(options?: unknown): OperatorFunction<never, unknown> {
  return accumulate(
    'scanCovariance',
    () => readSettings(options, scanRules),
    (settings) => startScan(covarianceStatistic(settings.window), settings),
  );
}
