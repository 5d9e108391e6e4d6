import {
  accuracyOf,
  quantileStatistic,
  sketchRules,
  type QuantilesByType,
  type SketchOptions,
} from '../src/statistics/index.js';
import { readSettings, scanRules, startScan, type ScanOptions } from '../src/core/engine/index.js';
import type { FeatureAxisOption } from '../src/core/tensor/index.js';
import { accumulate } from './plumbing/accumulate.js';
import type { ScanOperator } from './plumbing/signatures.js';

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
export const scanQuantiles: ScanOperator<QuantilesByType, SketchOptions> = (options?: unknown) =>
  accumulate(
    'scanQuantiles',
    () => readSettings<SketchOptions>(options, { ...scanRules, ...sketchRules }),
    (settings) => startScan(quantileStatistic(accuracyOf(settings), settings.decay !== undefined), settings),
  );
