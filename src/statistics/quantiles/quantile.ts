import type { NdArray } from 'ndarray';
import { checkValue, within, type Rule } from '../../checks/index.js';
import { toOutput } from '../../tensor/index.js';
import { expectKind, flatFigure, shapeOfFigure } from '../../engine/index.js';
import { valueOfKey } from './keys.js';
import { binsOf } from './snapshot.js';
import type { Quantiles } from './types.js';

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

/** For each `q`, the quantile of every feature. */
export function flatQuantiles(sketch: Quantiles, shares: readonly number[]): Float64Array[] {
  const bins = binsOf(sketch);
  const mins = flatFigure(sketch.min);
  const maxes = flatFigure(sketch.max);
  const results = shares.map(() => new Float64Array(mins.length).fill(NaN));
  let end = 0;
  bins.sizes.forEach((size, feature) => {
    const start = end;
    end += size;
    const [min, max] = [mins[feature], maxes[feature]];
    if (size === 0 || Number.isNaN(min)) return;
    const weights = bins.weights.subarray(start, end);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const valueOfBin = (bin: number): number =>
      Math.min(max, Math.max(min, valueOfKey(bins.keys[start + bin], sketch.relativeError)));

    function byRank(q: number): number {
      const rank = Math.floor(q * (total - 1));
      if (rank === 0) return min;
      return rank === total - 1 ? max : valueOfBin(findBin(weights, (cumulative) => cumulative > rank));
    }

    function byWeight(q: number): number {
      // 7 / 100 reaches 0.07, while 7 falls short of 0.07 · 100. A sum may round to the total before the last bin.
      return valueOfBin(findBin(weights, (cumulative) => q < 1 && cumulative / total >= q));
    }

    shares.forEach((q, place) => (results[place][feature] = sketch.weighted ? byWeight(q) : byRank(q)));
  });
  return results;
}

/**
 * Reads a quantile of each feature from a sketch: a number for numbers, otherwise an ndarray.
 *
 * The result is within the sketch's `relativeError` of the value at rank `floor(q · (n − 1))`, which is NumPy's method
 * `'lower'`. With weights or decay it is within that of the first value whose cumulative weight reaches `q` of the
 * total. It never lies outside `min` and `max`, and is NaN for a feature with no samples or a propagated NaN.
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
export function quantile<V extends number | NdArray>(sketch: Quantiles<V>, q: number): V;
/** Reads several quantiles at once, and gives one result for each, in the same order. */
export function quantile<V extends number | NdArray, const Shares extends readonly number[]>(
  sketch: Quantiles<V>,
  q: Shares,
): { -readonly [Place in keyof Shares]: V };
export function quantile(given: unknown, q: number | readonly number[]): unknown {
  return within('quantile', () => {
    const sketch = expectKind<Quantiles>(given, 'quantiles');
    checkValue('q', q, aShare);
    const shape = shapeOfFigure(sketch.counts);
    const results = flatQuantiles(sketch, [q].flat()).map((values) => toOutput(values, shape));
    return typeof q === 'number' ? results[0] : results;
  });
}
