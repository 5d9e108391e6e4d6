import { readSettings, scanRules, startScan, type ScanOptions } from '../src/core/engine/index.js';
import type { FeatureAxisOption } from '../src/core/tensor/index.js';
import { someEdges } from '../src/statistics/histogram/options.js';
import { histogramStatistic } from '../src/statistics/histogram/statistic.js';
import type { EdgesOption, HistogramByType } from '../src/statistics/histogram/types.js';
import { accumulate } from './plumbing/accumulate.js';
import type { ScanOperator } from './plumbing/signatures.js';

/** The options of `scanHistogram`, besides `select`. */
export interface ScanHistogramOptions<T, Axis = FeatureAxisOption> extends ScanOptions<T, Axis>, EdgesOption {}

/**
 * Emits how many of each feature's values have fallen between each pair of `edges`.
 *
 * As in NumPy, a bin holds its lower edge, and the last bin its upper edge too. Values outside the edges are counted in
 * `below` and `above`, and NaN in `nan`. With weights or decay the bins hold total weights. Past 2²⁴ bins over all
 * features, the first input is a `RangeError`.
 *
 * @throws `RangeError` for edges that do not rise.
 *
 * @example
 * ```ts
 * import { last, of } from 'rxjs';
 * import { scanHistogram } from 'rxjs-metrics';
 *
 * of(0, 0.5, 1, 7)
 *   .pipe(scanHistogram({ edges: [0, 0.5, 1] }), last())
 *   .subscribe(({ bins, above }) => console.log(...bins.data, above)); // → 1 2 1
 * ```
 */
export const scanHistogram: ScanOperator<HistogramByType, EdgesOption> = (options?: unknown) =>
  accumulate(
    'scanHistogram',
    () => {
      const settings = readSettings<EdgesOption>(options, { ...scanRules, edges: someEdges }, ['edges']);
      // A copy, as the caller may change the list before anyone subscribes.
      return { ...settings, edges: Array.from(settings.edges) };
    },
    (settings) => startScan(histogramStatistic(settings.edges), settings),
  );
