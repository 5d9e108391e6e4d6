import type { Observable, OperatorFunction } from 'rxjs';
import {
  aBinLimit,
  DEFAULT_MAX_BINS,
  distributionStatistic,
  type DistributionOf,
  type BinsOption,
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

/** The options of `scanDistribution`, besides `select`. */
export interface ScanDistributionOptions<T, Axis = FeatureAxisOption> extends ScanOptions<T, Axis>, BinsOption {}

/**
 * Emits each feature's distribution so far, with no edges to choose. Read it with `quantile`, `robustScaler`,
 * `compareDistributions` or `detectDrift`.
 *
 * A value's bin is its float64 with the fewest last bits dropped at which at most `maxBins` bins are occupied. So it is
 * exact while there are few distinct values, it fits any offset, scale or tail, a far outlier costs one bin, and any
 * split or order gives the same bins. A window's bins are those of its present samples; decay never makes them finer.
 *
 * @example
 * ```ts
 * import { last, range } from 'rxjs';
 * import { quantile, scanDistribution } from 'rxjs-metrics';
 *
 * range(1e9, 1001)
 *   .pipe(scanDistribution(), last())
 *   .subscribe((distribution) => console.log(quantile(distribution, 0.5))); // → 1000000500
 * ```
 */
export function scanDistribution<const Axis extends AxisChoice = undefined>(
  options?: ScanDistributionOptions<never, Axis> & WithoutCallbacks,
): <T extends Input<T>>(source: Observable<T>) => Observable<DistributionOf<T, Axis>>;
/** Emits a distribution of what `select` picks from each input. */
export function scanDistribution<
  T,
  Selected extends Input<Selected>,
  const Axis extends AxisChoice = undefined,
  Group extends GroupKeys = never,
>(
  options: ScanDistributionOptions<T, Axis> & Grouping<T, Group> & Selecting<T, Selected>,
): OperatorFunction<T, ByGroup<Group, DistributionOf<InGroup<Selected, Group>, Axis>>>;
/** Emits a distribution, with weights, masks, groups or resets that depend on the input. */
export function scanDistribution<
  T extends Input<T>,
  const Axis extends AxisChoice = undefined,
  Group extends GroupKeys = never,
>(
  options: ScanDistributionOptions<T, Axis> & Grouping<T, Group>,
): OperatorFunction<T, ByGroup<Group, DistributionOf<InGroup<T, Group>, Axis>>>;
export function scanDistribution(options?: unknown): OperatorFunction<never, unknown> {
  return accumulate(
    'scanDistribution',
    () => readSettings<BinsOption>(options, { ...scanRules, maxBins: aBinLimit }),
    (settings) =>
      startScan(distributionStatistic(settings.maxBins ?? DEFAULT_MAX_BINS, settings.decay !== undefined), settings),
  );
}
