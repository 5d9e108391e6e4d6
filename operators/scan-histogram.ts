import type { Observable, OperatorFunction } from 'rxjs';
import { histogramStatistic, someEdges, type HistogramOf, type EdgesOption } from '../src/statistics/index.js';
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
export function scanHistogram<const Axis extends AxisChoice = undefined>(
  options: ScanHistogramOptions<never, Axis> & WithoutCallbacks,
): <T extends Input<T>>(source: Observable<T>) => Observable<HistogramOf<T, Axis>>;
/** Emits a histogram of what `select` picks from each input. */
export function scanHistogram<
  T,
  Selected extends Input<Selected>,
  const Axis extends AxisChoice = undefined,
  Group extends GroupKeys = never,
>(
  options: ScanHistogramOptions<T, Axis> & Grouping<T, Group> & Selecting<T, Selected>,
): OperatorFunction<T, ByGroup<Group, HistogramOf<InGroup<Selected, Group>, Axis>>>;
/** Emits a histogram, with weights, masks, groups or resets that depend on the input. */
export function scanHistogram<
  T extends Input<T>,
  const Axis extends AxisChoice = undefined,
  Group extends GroupKeys = never,
>(
  options: ScanHistogramOptions<T, Axis> & Grouping<T, Group>,
): OperatorFunction<T, ByGroup<Group, HistogramOf<InGroup<T, Group>, Axis>>>;
export function scanHistogram(options?: unknown): OperatorFunction<never, unknown> {
  return accumulate(
    'scanHistogram',
    () => {
      const settings = readSettings<EdgesOption>(options, { ...scanRules, edges: someEdges }, ['edges']);
      // A copy, as the caller may change the list before anyone subscribes.
      return { ...settings, edges: Array.from(settings.edges) };
    },
    (settings) => startScan(histogramStatistic(settings.edges), settings),
  );
}
