import type { NdArray } from 'ndarray';
import { checkValue, within, type Rule } from '../../core/checks/index.js';
import { sizeOf, toOutput } from '../../core/tensor/index.js';
import { shapeOfFigure } from '../../core/engine/index.js';
import type { Distribution } from '../distribution/index.js';
import type { Quantiles } from '../quantiles/index.js';
import { expectRanked, intervalsOf, sumOf, type Intervals, type Ranked } from './intervals.js';

const aShare: Rule = {
  expected: 'a number in [0, 1], or a list of those',
  hasType: (q) => [q].flat().every((share) => typeof share === 'number'),
  inRange: (q: number | number[]) => [q].flat().every((share) => share >= 0 && share <= 1),
  hint: (q) => (typeof q === 'number' && q > 1 && q <= 100 ? `for that percentile, pass ${q} / 100` : undefined),
};

/** The first bin whose cumulative weight passes a test, or else the last. */
function findBin(weights: Float64Array, passes: (cumulative: number) => boolean): number {
  let bin = 0;
  for (let cumulative = weights[0]; bin < weights.length - 1 && !passes(cumulative);) cumulative += weights[++bin];
  return bin;
}

/** More than sums of weights round away, so that scaling all weights alike moves no quantile. */
const SLACK = 1e-10;

/** The first bin whose cumulative weight reaches `q` of the total. */
export function binAtShare(weights: Float64Array, q: number): number {
  const wanted = q * sumOf(weights) * (1 - SLACK);
  // A sum may round to the total before the last bin.
  return findBin(weights, (cumulative) => q < 1 && cumulative >= wanted);
}

/** A quantile, and the width of the bin that it is in. */
export function locateQuantile(snapshot: Ranked, intervals: Intervals, q: number): { value: number; width: number } {
  const { lows, highs, middles, weights, min, max } = intervals;
  if (weights.length === 0 || Number.isNaN(min)) return { value: NaN, width: NaN };
  const total = sumOf(weights);
  const rank = Math.floor(q * (total - 1));
  if (!snapshot.weighted && (rank === 0 || rank === total - 1)) return { value: rank === 0 ? min : max, width: 0 };

  const bin = snapshot.weighted ? binAtShare(weights, q) : findBin(weights, (cumulative) => cumulative > rank);
  const width = lows[bin] === highs[bin] ? 0 : highs[bin] - lows[bin];
  // Only the middle of a sketch's bin is within its error of every value there.
  if (snapshot.kind === 'quantiles' || width === 0) return { value: middles[bin], width };
  const reached = (snapshot.weighted ? q * total : rank + 0.5) - sumOf(weights.subarray(0, bin));
  return { value: Math.min(highs[bin], lows[bin] + width * (reached / weights[bin])), width };
}

/** For each `q`, the quantile of every feature. */
export function flatQuantiles(snapshot: Ranked, shares: readonly number[]): Float64Array[] {
  const features = sizeOf(shapeOfFigure(snapshot.counts));
  const intervalsFor = intervalsOf(snapshot);
  const results = shares.map(() => new Float64Array(features));
  for (let feature = 0; feature < features; feature++) {
    const intervals = intervalsFor(feature);
    shares.forEach((q, place) => (results[place][feature] = locateQuantile(snapshot, intervals, q).value));
  }
  return results;
}

/**
 * Reads a quantile of each feature from a sketch or a distribution: a number for numbers, otherwise an ndarray.
 *
 * The result is within the snapshot's `relativeError` of the value at rank `floor(q · (n − 1))`, which is NumPy's method
 * `'lower'`. With weights or decay it is within that of the first value whose cumulative weight reaches `q` of the
 * total. It never lies outside `min` and `max`, and is NaN for a feature with no samples or a propagated NaN. Inside a
 * bin of a distribution it is interpolated.
 *
 * @throws `RangeError` for a `q` outside [0, 1]; `TypeError` for a snapshot of another kind.
 *
 * @example
 * ```ts
 * import { lastValueFrom, range } from 'rxjs';
 * import { quantile, scanQuantiles } from 'rxjs-metrics';
 *
 * const sketch = await lastValueFrom(range(0, 21).pipe(scanQuantiles()));
 * console.log(Math.round(quantile(sketch, 0.5)), ...quantile(sketch, [0, 1])); // → 10 0 20
 * ```
 */
export function quantile<V extends number | NdArray>(sketch: Quantiles<V> | Distribution<V>, q: number): V;
/** Reads several quantiles at once, and gives one result for each, in the same order. */
export function quantile<V extends number | NdArray, const Shares extends readonly number[]>(
  sketch: Quantiles<V> | Distribution<V>,
  q: Shares,
): { -readonly [Place in keyof Shares]: V };
export function quantile(given: unknown, q: number | readonly number[]): unknown {
  return within('quantile', () => {
    const sketch = expectRanked(given);
    checkValue('q', q, aShare);
    const shape = shapeOfFigure(sketch.counts);
    const results = flatQuantiles(sketch, [q].flat()).map((values) => toOutput(values, shape));
    return typeof q === 'number' ? results[0] : results;
  });
}
