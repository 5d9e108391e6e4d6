import { RowBuffer, type Batch } from '../../core/tensor/index.js';
import { reorderRows, tensorReader, type Summarizer, type Summary } from '../../core/engine/index.js';
import { binBatch } from './bin-batch.js';
import { createBins, mergeBins, reorderBins, scaleBins } from './bins.js';
import { binWidth, keyOf } from './keys.js';
import type { Bins, Recent, SketchOptions } from './types.js';

/** A propagated NaN has no bin: it adds to `counts`, and makes `min` and `max` NaN. */
export interface Sketch extends Summary {
  weighted: boolean;
  readonly counts: Float64Array;
  readonly min: Float64Array;
  readonly max: Float64Array;
  bins: Bins;
  recent: Recent | null;
}

export type Accuracy = Required<SketchOptions>;

/** Long enough to spread the cost of new bins thinly, and far too short for `structuredClone` to overflow the stack. */
const LONGEST_RECENT = 256;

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

let noBins: Bins | undefined;

/** Shared, as a window holds thousands of sketches of one number. */
const emptyBins = (features: number): Bins =>
  noBins?.sizes.length === features ? noBins : (noBins = createBins(features, 0));

const empty = (features: number): Sketch => ({
  skipped: 0,
  weighted: false,
  counts: new Float64Array(features),
  min: new Float64Array(features).fill(Infinity),
  max: new Float64Array(features).fill(-Infinity),
  bins: emptyBins(features),
  recent: null,
});

/** For a sketch that has just been restored, and so has no recent values. */
export function reorderSketch(sketch: Sketch, order: readonly number[]): Sketch {
  const [counts, min, max] = [sketch.counts, sketch.min, sketch.max].map((row) => reorderRows(row, order));
  return { ...sketch, counts, min, max, bins: reorderBins(sketch.bins, order) };
}

/** With `decays`, every sample counts as weighted, even before the first step of decay. */
export function sketchSummarizer(accuracy: Accuracy, decays: boolean): Summarizer<Sketch> {
  const width = binWidth(accuracy.relativeError);

  function add(sketch: Sketch, batch: Batch): void {
    const before = settledBins(sketch, accuracy);
    const { bins, skipped } = binBatch(batch, width, sketch);
    sketch.bins = mergeBins(before, bins, accuracy.maxBins);
    sketch.recent = null;
    sketch.skipped += skipped;
    sketch.weighted ||=
      (decays || batch.weights !== undefined) && (bins.keys.length > 0 || sketch.min.some(Number.isNaN));
  }

  return {
    empty,
    // The bins are never written, so copies share them.
    copy: (sketch) => ({ ...sketch, counts: sketch.counts.slice(), min: sketch.min.slice(), max: sketch.max.slice() }),

    merge(older, newer) {
      const { counts, min, max } = older;
      for (let feature = 0; feature < counts.length; feature++) {
        counts[feature] += newer.counts[feature];
        min[feature] = Math.min(min[feature], newer.min[feature]);
        max[feature] = Math.max(max[feature], newer.max[feature]);
      }
      older.skipped += newer.skipped;
      older.weighted ||= newer.weighted;
      older.bins = mergeBins(settledBins(older, accuracy), settledBins(newer, accuracy), accuracy.maxBins);
      older.recent = null;
    },

    reader: tensorReader(),
    // Each batch rewrites the bins, of which a feature has about a thousand.
    createBuffer: () => new RowBuffer(() => 16384),
    add,

    scale(sketch, factors) {
      factors.forEach((factor, feature) => (sketch.counts[feature] *= factor));
      sketch.bins = scaleBins(settledBins(sketch, accuracy), factors);
      sketch.recent = null;
    },

    counts: ({ counts }) => counts,

    addNumber(sketch, value) {
      const count = ++sketch.counts[0];
      sketch.min[0] = Math.min(sketch.min[0], value);
      sketch.max[0] = Math.max(sketch.max[0], value);
      sketch.recent = { key: keyOf(value, width), earlier: sketch.recent };
      sketch.weighted ||= decays;
      // Fractional weights round, so there a delay would make the bits depend on when a run was stored.
      if (sketch.weighted || Number.isInteger(count / LONGEST_RECENT)) {
        sketch.bins = settledBins(sketch, accuracy);
        sketch.recent = null;
      }
    },
  };
}
