import type { NdArray } from 'ndarray';
import { checkValue, within, type Rule } from '../../core/checks/index.js';
import { sizeOf, toOutput } from '../../core/tensor/index.js';
import { namedByFeature, shapeOfValues, type GivenStats, type OrLoaded } from '../../core/engine/index.js';
import type { Distribution } from '../distribution/index.js';
import type { Quantiles } from '../quantiles/index.js';
import { expectQuantileSource, intervalsOf, sumOf, type Intervals, type QuantileSource } from './intervals.js';

const aShare: Rule = {
  expected: 'a number in [0, 1], or a list of those',
  hasType: (q) => [q].flat().every((share) => typeof share === 'number'),
  inRange: (q: number | number[]) => [q].flat().every((share) => share >= 0 && share <= 1),
  hint: (q) => (typeof q === 'number' && q > 1 && q <= 100 ? `for that percentile, pass ${q} / 100` : undefined),
};

/** More than sums of weights round away, so that scaling all weights alike moves no quantile. */
const SLACK = 1e-10;

const weightToReach = (q: number, total: number): number => q * total * (1 - SLACK);

/** The first bin whose cumulative weight reaches `q` of the total. */
export function binAtShare(weights: Float64Array, q: number): number {
  const last = weights.length - 1;
  // A sum may round to the total before the last bin.
  if (q === 1) return last;
  const wanted = weightToReach(q, sumOf(weights));
  let bin = 0;
  for (let cumulative = weights[0]; bin < last && cumulative < wanted;) cumulative += weights[++bin];
  return bin;
}

/** A quantile, and the width of the bin that it is in. */
export function locateQuantile(
  snapshot: QuantileSource,
  intervals: Intervals,
  q: number,
): { value: number; width: number } {
  const { lows, highs, middles, weights, min, max } = intervals;
  if (weights.length === 0 || Number.isNaN(min)) return { value: NaN, width: NaN };
  const total = sumOf(weights);
  // Where each sample weighs 1, the first and the last are known exactly.
  if (!snapshot.weighted && weightToReach(q, total) <= 1) return { value: min, width: 0 };
  if (!snapshot.weighted && (q === 1 || weightToReach(q, total) > total - 1)) return { value: max, width: 0 };

  const bin = binAtShare(weights, q);
  const width = lows[bin] === highs[bin] ? 0 : highs[bin] - lows[bin];
  // Only the middle of a sketch's bin is within its error of every value there.
  if (snapshot.kind === 'quantiles' || width === 0) return { value: middles[bin], width };
  const reached = q * total - sumOf(weights.subarray(0, bin));
  return { value: Math.min(highs[bin], lows[bin] + width * (reached / weights[bin])), width };
}

/** For each `q`, the quantile of every feature. */
export function flatQuantiles(snapshot: QuantileSource, shares: readonly number[]): Float64Array[] {
  const features = sizeOf(shapeOfValues(snapshot.counts));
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
 * The result is within the snapshot's `relativeError` of the first value whose cumulative weight reaches `q` of the
 * total, which is NumPy's method `'inverted_cdf'`. It never lies outside `min` and `max`, and is NaN for a feature with
 * no samples or a propagated NaN. Inside a bin of a distribution it is interpolated.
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
export function quantile<V extends number | NdArray, Given extends GivenStats = GivenStats>(
  sketch: OrLoaded<Quantiles<V> | Distribution<V>, Given>,
  q: number,
): V;
/** Reads several quantiles at once, and gives one result for each, in the same order. */
export function quantile<
  V extends number | NdArray,
  const Shares extends readonly number[],
  Given extends GivenStats = GivenStats,
>(sketch: OrLoaded<Quantiles<V> | Distribution<V>, Given>, q: Shares): { -readonly [Place in keyof Shares]: V };
export function quantile(given: unknown, q: number | readonly number[]): unknown {
  return within('quantile', () => {
    const sketch = expectQuantileSource(given);
    checkValue('q', q, aShare);
    const shape = shapeOfValues(sketch.counts);
    const results = flatQuantiles(sketch, [q].flat()).map((values) =>
      namedByFeature(toOutput(values, shape), sketch.featureNames),
    );
    return typeof q === 'number' ? results[0] : results;
  });
}
