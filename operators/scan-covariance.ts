import { covarianceStatistic, type CovarianceByType } from '../src/statistics/index.js';
import { readSettings, scanRules, startScan, type ScanOptions } from '../src/core/engine/index.js';
import type { FeatureAxisOption } from '../src/core/tensor/index.js';
import { accumulate } from './plumbing/accumulate.js';
import type { ScanOperator } from './plumbing/signatures.js';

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
export const scanCovariance: ScanOperator<CovarianceByType> = (options?: unknown) =>
  accumulate(
    'scanCovariance',
    () => readSettings(options, scanRules),
    (settings) => startScan(covarianceStatistic(settings.window), settings),
  );
