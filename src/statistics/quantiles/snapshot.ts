// Between the private sketch and the `Quantiles` that users see.
import { isTypedArray, toOutput } from '../../core/tensor/index.js';
import { checkWhole, flatFigure, largestCount, type Layout, type Stamp } from '../../core/engine/index.js';
import { settledBins, type Accuracy, type Sketch } from './summarizer.js';
import type { Bins, Quantiles } from './types.js';

export function snapshotSketch(sketch: Sketch, accuracy: Accuracy, layout: Layout): Quantiles {
  const { counts, min, max, weighted, skipped, bins, recent } = sketch;
  const { relativeError, maxBins } = accuracy;
  const { shape, featureAxis } = layout;
  return {
    kind: 'quantiles',
    count: largestCount(counts),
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

function whereSeen(values: Float64Array, counts: Float64Array, otherwise: number): Float64Array {
  return values.map((value, feature) => (counts[feature] > 0 ? value : otherwise));
}

export function binsOf(snapshot: Quantiles): Bins {
  const exact = snapshot.exact as Sketch | undefined;
  checkWhole(isTypedArray(exact?.bins?.sizes));
  return settledBins(exact!, snapshot);
}

export function restoreSketch(snapshot: Quantiles): Sketch {
  const counts = flatFigure(snapshot.counts);
  return {
    skipped: snapshot.skipped,
    weighted: snapshot.weighted,
    counts,
    min: whereSeen(flatFigure(snapshot.min), counts, Infinity),
    max: whereSeen(flatFigure(snapshot.max), counts, -Infinity),
    bins: binsOf(snapshot),
    recent: null,
  };
}
