// A value is judged once for each bucket that it stays in the window. So its place among the reference's bins is found
// once and kept, and a Kolmogorov–Smirnov distance is then a count of places, with nothing to sort.
import { scratch } from '../statistics/bins/index.js';
import { roundToFloat32, sumOf, type Intervals } from '../statistics/index.js';

/** A place is kept in 16 bits. This one is that of a value that is not finite. */
const NO_PLACE = 0xffff;

/** One feature of a reference, rounded to float32. */
export interface Ruler extends Pick<Intervals, 'lows' | 'highs'> {
  /** The share of the weight in the first 0, 1, 2, … bins. */
  readonly shares: Float64Array;
}

/** Of one feature of a window. */
export interface MeasuredSample {
  readonly size: number;
  readonly missing: number;
  /** What `ksDistance` gives, bit for bit. */
  readonly distance: number;
}

/** `undefined` for too many bins. */
export function rulerOf({ lows, highs, weights }: Intervals): Ruler | undefined {
  if (weights.length >= NO_PLACE) return undefined;
  const total = sumOf(weights);
  const shares = new Float64Array(weights.length + 1);
  for (let bin = 0, below = 0; bin < weights.length; bin++) shares[bin + 1] = (below += weights[bin]) / total;
  return { lows, highs, shares };
}

/** Two numbers for each value: how many bins are surely below it, and how many may be at or below it. */
function placeRun(run: Float64Array, rulers: readonly (Ruler | undefined)[]): Uint16Array {
  const places = new Uint16Array(2 * run.length).fill(NO_PLACE);
  const rows = run.length / rulers.length;
  rulers.forEach((ruler, feature) => {
    if (ruler === undefined) return;
    const { lows, highs } = ruler;
    // The run is sorted. Walking on through the bins is quicker than a binary search, which waits for memory at each step.
    for (let at = feature * rows, below = 0; at < (feature + 1) * rows; at++) {
      if (!Number.isFinite(run[at])) continue;
      const value = roundToFloat32(run[at]);
      while (below < highs.length && highs[below] < value) below++;
      places[2 * at] = below;
      let bins = below;
      while (bins < lows.length && lows[bins] <= value) bins++;
      places[2 * at + 1] = bins;
    }
  });
  return places;
}

const countsFor = /* @__PURE__ */ scratch((length) => new Int32Array(length));

function measure({ shares }: Ruler, runs: readonly Uint16Array[], feature: number, features: number): MeasuredSample {
  const counts = countsFor(2 * shares.length).fill(0, 0, 2 * shares.length);
  let size = 0;
  let missing = 0;
  for (const places of runs) {
    const length = places.length / features;
    for (let at = feature * length, end = at + length; at < end; at += 2) {
      if (places[at] === NO_PLACE) {
        missing += 1;
      } else {
        size += 1;
        counts[2 * places[at]] += 1;
        counts[2 * places[at + 1] + 1] += 1;
      }
    }
  }
  let distance = 0;
  for (let bins = 0, maybeBelow = 0, surelyBelow = 0; bins < shares.length; bins++) {
    const referenceLead = shares[bins] - maybeBelow / size;
    maybeBelow += counts[2 * bins];
    surelyBelow += counts[2 * bins + 1];
    const sampleLead = surelyBelow / size - shares[bins];
    if (referenceLead > distance) distance = referenceLead;
    if (sampleLead > distance) distance = sampleLead;
  }
  return { size, missing, distance };
}

/** Measures the runs of a window, in which each feature's values rise, for each feature that has a ruler. */
export function runMeasurer(
  rulers: readonly (Ruler | undefined)[],
): (runs: readonly Float64Array[]) => (feature: number) => MeasuredSample | undefined {
  if (rulers.every((ruler) => ruler === undefined)) return () => () => undefined;
  const known = new WeakMap<Float64Array, Uint16Array>();
  return (runs) => {
    for (const run of runs) if (!known.has(run)) known.set(run, placeRun(run, rulers));
    const places = runs.map((run) => known.get(run)!);
    return (feature) => rulers[feature] && measure(rulers[feature], places, feature, rulers.length);
  };
}
