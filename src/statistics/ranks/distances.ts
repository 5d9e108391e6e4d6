// How far apart the finite values of two samples of one feature are.
import { sumOf, type Intervals } from './intervals.js';
import { binAtShare } from './quantile.js';

/** The largest gap between the two cumulative shares that holds wherever the values lie inside their bins. */
export function ksDistance(first: Intervals, second: Intervals): number {
  return Math.max(largestLead(first, second), largestLead(second, first));
}

function largestLead(leader: Intervals, other: Intervals): number {
  const [leaderTotal, otherTotal] = [sumOf(leader.weights), sumOf(other.weights)];
  let lead = 0;
  let surelyBelow = 0;
  let maybeBelow = 0;
  for (let bin = 0, next = 0; bin < leader.weights.length; bin++) {
    surelyBelow += leader.weights[bin];
    while (next < other.lows.length && other.lows[next] <= leader.highs[bin]) maybeBelow += other.weights[next++];
    lead = Math.max(lead, surelyBelow / leaderTotal - maybeBelow / otherTotal);
  }
  return lead;
}

/** Kolmogorov's limit for two samples of these sizes, with the correction of Stephens (1970) for small ones. */
export function ksPValue(distance: number, firstSize: number, secondSize: number): number {
  const root = Math.sqrt(firstSize * (secondSize / (firstSize + secondSize)));
  const scaled = (root + 0.12 + 0.11 / root) * distance;
  // The series is slow below this, where its sum is 1 to twelve digits. Under one sample the correction is no guide.
  if (scaled < 0.2 || root < Math.SQRT1_2) return 1;
  let sum = 0;
  for (let term = 25; term >= 1; term--) sum = Math.exp(-2 * (term * scaled) ** 2) - sum;
  return Math.min(1, 2 * sum);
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

/** The population stability index over the reference's deciles. Tied deciles are one, and each holds its upper edge. */
export function stabilityIndex(reference: Intervals, current: Intervals): number {
  const edges = [1, 2, 3, 4, 5, 6, 7, 8, 9].map(
    (tenths) => reference.highs[binAtShare(reference.weights, tenths / 10)],
  );
  const [expected, found] = [reference, current].map(({ middles, weights }) => {
    const byDecile = new Float64Array(edges.length + 1);
    for (let bin = 0, decile = 0; bin < weights.length; bin++) {
      while (middles[bin] > edges[decile]) decile++;
      byDecile[decile] += weights[bin];
    }
    return byDecile;
  });
  const [expectedTotal, foundTotal] = [expected, found].map(sumOf);
  return expected.reduce((sum, weight, decile) => {
    if (weight === 0 && found[decile] === 0) return sum;
    // Half a sample stands in for none, whose logarithm is infinite.
    const before = (weight || 0.5) / expectedTotal;
    const after = (found[decile] || 0.5) / foundTotal;
    return sum + (after - before) * Math.log(after / before);
  }, 0);
}

/** A bound on the chance that one rate gives two shares this far apart: their likelihood ratio. */
export function sharePValue(firstPart: number, firstRest: number, secondPart: number, secondRest: number): number {
  const logLikelihood = (part: number, rest: number): number =>
    [part, rest].reduce((sum, weight) => (weight > 0 ? sum + weight * Math.log(weight / (part + rest)) : sum), 0);
  const apart = logLikelihood(firstPart, firstRest) + logLikelihood(secondPart, secondRest);
  return Math.min(1, Math.exp(logLikelihood(firstPart + secondPart, firstRest + secondRest) - apart));
}
