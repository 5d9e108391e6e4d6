// Distributions come in bins of every sort. They are compared and drawn on even edges.
import { between } from '../series/buckets.js';
import type { Binned } from './panels.js';
import type { Span } from '../series/points.js';

/** A weight that is spread evenly over a range, which may be a single value. */
export type Mass = readonly [from: number, to: number, weight: number];

/** The share of either tail that may be left outside, if it reaches far beyond the rest. */
const TAIL = 0.002;

/** The bins as masses, with the overflow at either infinity. */
export const massesOf = ({ edges, counts, below, above, nan }: Binned): Mass[] => [
  [-Infinity, -Infinity, below],
  ...Array.from(counts, (count, bin): Mass => [edges[bin], edges[bin + 1], count]),
  [Infinity, Infinity, above],
  [NaN, NaN, nan],
];

/** Where the finite values lie, less any far outliers, which would squeeze the others into one bin. */
export function bulkOf(masses: readonly Mass[]): Span | undefined {
  const finite = masses.filter(([from, to, weight]) => weight > 0 && Number.isFinite(from) && Number.isFinite(to));
  if (finite.length === 0) return undefined;
  finite.sort((a, b) => a[0] - b[0]);
  const total = finite.reduce((sum, [, , weight]) => sum + weight, 0);
  function at(share: number): Mass {
    let sum = 0;
    return finite.find(([, , weight]) => (sum += weight) >= share * total) ?? finite.at(-1)!;
  }
  const [lowest, low, high, highest] = [finite[0][0], at(TAIL)[0], at(1 - TAIL)[1], finite.at(-1)![1]];
  const reach = high > low ? high - low : Infinity;
  return [low - lowest > reach ? low : lowest, highest - high > reach ? high : highest];
}

/** A span of one value is widened, so that the bins have a width. */
export function evenEdges([from, to]: Span, bins: number): Float64Array {
  const size = Math.max(Math.abs(from), Math.abs(to));
  const room = to - from > size * 1e-13 ? 0 : size / 100 || 0.5;
  const edges = Float64Array.from({ length: bins + 1 }, (_, edge) => between(from - room, to + room, edge / bins));
  edges[bins] = to + room;
  return edges;
}

/** Whether every finite mass is one whole number. */
export const areWhole = (masses: readonly Mass[]): boolean =>
  masses.every(
    ([from, to]) => !Number.isFinite(from) || (from === to && Number.isInteger(from) && Math.abs(from) < 1e12),
  );

/** At most `bins` that each hold equally many whole numbers. Any others would make a comb of flat data. */
export function wholeEdges([from, to]: Span, bins: number): Float64Array {
  const width = Math.ceil((to - from + 1) / bins);
  return Float64Array.from({ length: Math.ceil((to - from + 1) / width) + 1 }, (_, edge) => from + edge * width);
}

/** Shares the masses out among even edges. */
export function rebin(masses: readonly Mass[], edges: Float64Array): Binned {
  const bins = edges.length - 1;
  const binned = { edges, counts: new Float64Array(bins), below: 0, above: 0, nan: 0 };
  const [first, last] = [edges[0], edges[bins]];
  function binOf(value: number): number {
    const bin = Math.max(0, Math.min(bins - 1, Math.floor(((value - first) / (last - first)) * bins)));
    // Rounding may put a value that is at an edge on the wrong side of it.
    if (bin > 0 && value < edges[bin]) return bin - 1;
    return bin < bins - 1 && value >= edges[bin + 1] ? bin + 1 : bin;
  }
  for (const [from, to, weight] of masses) {
    if (Number.isNaN(from)) binned.nan += weight;
    else if (from === -Infinity || to < first) binned.below += weight;
    else if (to === Infinity || from > last) binned.above += weight;
    else if (from === to) binned.counts[binOf(from)] += weight;
    else {
      const within = (low: number, high: number): number =>
        (weight * Math.max(0, Math.min(to, high) - Math.max(from, low))) / (to - from);
      binned.below += within(-Infinity, first);
      binned.above += within(last, Infinity);
      for (let bin = binOf(from); bin <= binOf(to); bin++) binned.counts[bin] += within(edges[bin], edges[bin + 1]);
    }
  }
  return binned;
}
