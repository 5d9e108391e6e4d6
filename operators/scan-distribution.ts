import {
  aBinLimit,
  DEFAULT_MAX_BINS,
  distributionStatistic,
  type DistributionByType,
  type BinsOption,
} from '../src/statistics/index.js';
import { readSettings, scanRules, startScan, type ScanOptions } from '../src/core/engine/index.js';
import type { FeatureAxisOption } from '../src/core/tensor/index.js';
import { accumulate } from './plumbing/accumulate.js';
import type { ScanOperator } from './plumbing/signatures.js';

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
export const scanDistribution: ScanOperator<DistributionByType, BinsOption> = (options?: unknown) =>
  accumulate(
    'scanDistribution',
    () => readSettings<BinsOption>(options, { ...scanRules, maxBins: aBinLimit }),
    (settings) =>
      startScan(distributionStatistic(settings.maxBins ?? DEFAULT_MAX_BINS, settings.decay !== undefined), settings),
  );
