// How far apart the finite values of two samples of one feature are.
import { sumOf, type Intervals } from './intervals.js';
import type { Sizes } from './p-values.js';
import { binAtShare } from './quantile.js';

/** The largest gap between the two cumulative shares that holds wherever the values lie inside their bins. */
export function ksDistance(first: Intervals, second: Intervals): number {
  const { lows: firstLows, highs: firstHighs, weights: firstWeights } = first;
  const { lows, highs, weights } = second;
  const [firstTotal, secondTotal] = [sumOf(firstWeights), sumOf(weights)];
  const firstBins = firstWeights.length;
  let distance = 0;
  let secondBelow = 0;
  let firstSurelyBelow = 0;
  // The first leads most just before a bin of the second, and the second just after one.
  for (let bin = 0, next = 0; bin < weights.length; bin++) {
    const low = lows[bin];
    while (next < firstBins && firstHighs[next] < low) firstSurelyBelow += firstWeights[next++];
    let firstMaybeBelow = firstSurelyBelow;
    for (let at = next; at < firstBins && firstLows[at] <= highs[bin]; at++) firstMaybeBelow += firstWeights[at];
    const firstLead = firstSurelyBelow / firstTotal - secondBelow / secondTotal;
    secondBelow += weights[bin];
    distance = Math.max(distance, firstLead, secondBelow / secondTotal - firstMaybeBelow / firstTotal);
  }
  return distance;
}

/** The area between the two cumulative shares. */
export function wassersteinDistance(first: Intervals, second: Intervals): number {
  const [firstTotal, secondTotal] = [sumOf(first.weights), sumOf(second.weights)];
  let area = 0;
  let firstBelow = 0;
  let secondBelow = 0;
  let previous = Math.min(first.middles[0], second.middles[0]);
  for (let i = 0, j = 0; i < first.middles.length || j < second.middles.length;) {
    const isFirst = j === second.middles.length || first.middles[i] <= second.middles[j];
    const value = isFirst ? first.middles[i] : second.middles[j];
    area += Math.abs(firstBelow / firstTotal - secondBelow / secondTotal) * (value - previous);
    previous = value;
    if (isFirst) firstBelow += first.weights[i++];
    else secondBelow += second.weights[j++];
  }
  return area;
}

/** The upper edges of the reference's deciles. A value that holds more than a decile has a lower edge too. */
function decileEdges({ lows, highs, weights }: Intervals): { value: number; isIncluded: boolean }[] {
  const tenth = sumOf(weights) / 10;
  const bins = new Set([1, 2, 3, 4, 5, 6, 7, 8, 9].map((tenths) => binAtShare(weights, tenths / 10)));
  return [...bins].flatMap((bin) => {
    const upper = { value: highs[bin], isIncluded: true };
    return weights[bin] > tenth * (1 + 1e-10) ? [{ value: lows[bin], isIncluded: false }, upper] : [upper];
  });
}

/** The population stability index over the reference's deciles, for samples of these sizes. */
export function stabilityIndex(reference: Intervals, current: Intervals, sizes: Sizes): number {
  const edges = decileEdges(reference);
  const [expected, found] = [reference, current].map(({ middles, weights }) => {
    const total = sumOf(weights);
    const shares = new Float64Array(edges.length + 1);
    middles.forEach((middle, bin) => {
      const group = edges.findIndex(({ value, isIncluded }) => (isIncluded ? middle <= value : middle < value));
      shares[group < 0 ? edges.length : group] += weights[bin] / total;
    });
    return shares;
  });
  return expected.reduce((sum, share, group) => {
    if (share === 0 && found[group] === 0) return sum;
    // Half a sample takes the place of none, whose logarithm is infinite.
    const before = share || 0.5 / sizes[0];
    const after = found[group] || 0.5 / sizes[1];
    return sum + (after - before) * Math.log(after / before);
  }, 0);
}
