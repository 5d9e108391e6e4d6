// A sketch or a distribution as weights on intervals: the one form in which both are read and compared.
import { describe, typeError } from '../../core/checks/index.js';
import { flatValues, isSnapshotLike } from '../../core/engine/index.js';
import { farEndOf, settleBins, type SortedBins } from '../bins/index.js';
import { sharedBinsOf, type Distribution } from '../distribution/index.js';
import { binsOf, innerEndOfKey, outerEndOfKey, valueOfKey, type Quantiles } from '../quantiles/index.js';

/** A snapshot that has quantiles. */
export type QuantileSource = Quantiles | Distribution;

/** One feature's occupied bins, in rising order. Each holds values from its `low` to its `high`, both included. It is only read. */
export interface Intervals {
  readonly lows: Float64Array;
  readonly highs: Float64Array;
  /** The one value that stands for each. */
  readonly middles: Float64Array;
  readonly weights: Float64Array;
  /** NaN after a propagated NaN. */
  readonly min: number;
  readonly max: number;
}

export function expectQuantileSource(given: unknown): QuantileSource {
  if (isSnapshotLike(given) && (given.kind === 'quantiles' || given.kind === 'distribution'))
    return given as QuantileSource;
  const got = isSnapshotLike(given) ? `one of kind '${given.kind}'` : describe(given);
  throw typeError(`expected a snapshot of kind 'quantiles' or 'distribution', got ${got}`);
}

/** A NaN for an end leaves the value as it is. */
const clamp = (value: number, low: number, high: number): number => (value < low ? low : value > high ? high : value);

/** For each feature. They are made when asked for, as all together may be large. */
export function intervalsOf(snapshot: QuantileSource): (feature: number) => Intervals {
  const [mins, maxes] = [snapshot.min, snapshot.max].map(flatValues);
  if (snapshot.kind === 'distribution') {
    const bins = sharedBinsOf(snapshot);
    return (feature) => fromDroppedBits(settleBins(bins[feature], 1), mins[feature], maxes[feature]);
  }
  const { sizes, keys, weights } = binsOf(snapshot);
  const starts = [0];
  for (const size of sizes) starts.push(starts.at(-1)! + size);
  return (feature) => {
    const own = (all: Float64Array): Float64Array => all.subarray(starts[feature], starts[feature + 1]);
    return fromLogarithms(snapshot, own(keys), own(weights), mins[feature], maxes[feature]);
  };
}

function fromDroppedBits({ keys, weights, droppedBits }: SortedBins, min: number, max: number): Intervals {
  if (droppedBits === 0) return { lows: keys, highs: keys, middles: keys, weights, min, max };
  const [lows, highs, middles] = [keys.slice(), keys.slice(), keys.slice()];
  for (let bin = 0; bin < keys.length; bin++) {
    const key = keys[bin];
    const far = farEndOf(key, droppedBits);
    lows[bin] = clamp(key > 0 ? key : -Math.abs(far), min, max);
    highs[bin] = clamp(key < 0 ? key : far, min, max);
    middles[bin] = lows[bin] / 2 + highs[bin] / 2;
  }
  return { lows, highs, middles, weights, min, max };
}

function fromLogarithms(
  sketch: Quantiles,
  keys: Float64Array,
  weights: Float64Array,
  min: number,
  max: number,
): Intervals {
  const { relativeError, maxBins } = sketch;
  const outer = keys.map((key) => outerEndOfKey(key, relativeError));
  const inner = keys.map((key) => innerEndOfKey(key, relativeError));
  for (const sign of [-1, 1]) {
    // At its limit, the bin of a sign that is nearest to 0 may have taken in all that was nearer.
    const ofSign = keys.filter((key) => Math.sign(key) === sign && Number.isFinite(key));
    if (ofSign.length >= maxBins) inner[keys.indexOf(ofSign.at(sign > 0 ? 0 : -1)!)] = sign * Number.MIN_VALUE;
  }
  return {
    lows: keys.map((key, bin) => clamp(key > 0 ? inner[bin] : outer[bin], min, max)),
    highs: keys.map((key, bin) => clamp(key > 0 ? outer[bin] : inner[bin], min, max)),
    middles: keys.map((key) => clamp(valueOfKey(key, relativeError), min, max)),
    weights,
    min,
    max,
  };
}

export function sumOf(weights: Float64Array | readonly number[]): number {
  let sum = 0;
  for (let index = 0; index < weights.length; index++) sum += weights[index];
  return sum;
}

/** Without the bins of ±Infinity. */
export function finitePart(intervals: Intervals): Intervals {
  const { middles } = intervals;
  const start = middles[0] === -Infinity ? 1 : 0;
  const end = middles.length - (middles.at(-1) === Infinity ? 1 : 0);
  if (end - start === middles.length) return intervals;
  const cut = (values: Float64Array): Float64Array => values.subarray(start, end);
  const { lows, highs, weights } = intervals;
  return { ...intervals, lows: cut(lows), highs: cut(highs), middles: cut(middles), weights: cut(weights) };
}
