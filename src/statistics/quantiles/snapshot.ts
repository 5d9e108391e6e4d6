// Between the private sketch and the `Quantiles` that users see.
import { isTypedArray, toOutput } from '../../core/tensor/index.js';
import {
  checkWhole,
  flatValues,
  largestCount,
  type Layout,
  type Stamp,
  type Summary,
} from '../../core/engine/index.js';
import { whereSeen, type Extremes } from '../bins/index.js';
import { createBins, mergeBins } from './bins.js';
import type { Accuracy, Bins, Quantiles, Recent } from './types.js';

/** A propagated NaN has no bin: it adds to `counts`, and makes `min` and `max` NaN. */
export interface Sketch extends Summary, Extremes {
  weighted: boolean;
  bins: Bins;
  recent: Recent | null;
}

/** The bins with the recent values in them. */
export function settledBins({ bins, recent }: Pick<Sketch, 'bins' | 'recent'>, accuracy: Accuracy): Bins {
  if (recent === null) return bins;
  const keys: number[] = [];
  for (let node: Recent | null = recent; node !== null; node = node.earlier) keys.push(node.key);
  const added = createBins(1, keys.length);
  added.sizes[0] = keys.length;
  // The key of a finite value fits 32 bits, and integers sort fastest.
  added.keys.set(new Int32Array(keys).sort());
  added.weights.fill(1);
  return mergeBins(bins, added, accuracy.maxBins);
}

export function snapshotSketch(sketch: Sketch, accuracy: Accuracy, layout: Layout): Quantiles {
  const { counts, min, max, weighted, skipped, bins, recent } = sketch;
  const { relativeError, maxBins } = accuracy;
  const { shape, featureAxis } = layout;
  const count = largestCount(counts);
  return {
    kind: 'quantiles',
    count,
    effectiveCount: count,
    counts: toOutput(counts.slice(), shape),
    min: toOutput(whereSeen(min, counts, NaN), shape),
    max: toOutput(whereSeen(max, counts, NaN), shape),
    relativeError,
    maxBins,
    weighted,
    skipped,
    featureAxis,
    exact: { bins, recent },
  };
}

export function snapshotOfNumbers(
  sketch: Sketch,
  accuracy: Accuracy,
  layout: Layout,
  stamp: Stamp,
): Quantiles | undefined {
  const count = sketch.counts[0];
  if (count === 0) return undefined;
  return {
    kind: 'quantiles',
    count,
    effectiveCount: count,
    counts: count,
    min: sketch.min[0],
    max: sketch.max[0],
    relativeError: accuracy.relativeError,
    maxBins: accuracy.maxBins,
    weighted: sketch.weighted,
    skipped: sketch.skipped,
    featureAxis: layout.featureAxis,
    exact: { bins: sketch.bins, recent: sketch.recent },
    origin: stamp.origin,
    run: stamp.run,
    position: stamp.position,
  };
}

export function binsOf(snapshot: Quantiles): Bins {
  const exact = snapshot.exact as Sketch | undefined;
  checkWhole(isTypedArray(exact?.bins?.sizes));
  return settledBins(exact!, snapshot);
}

export function restoreSketch(snapshot: Quantiles): Sketch {
  const counts = flatValues(snapshot.counts);
  return {
    skipped: snapshot.skipped,
    weighted: snapshot.weighted,
    counts,
    min: whereSeen(flatValues(snapshot.min), counts, Infinity),
    max: whereSeen(flatValues(snapshot.max), counts, -Infinity),
    bins: binsOf(snapshot),
    recent: null,
  };
}
