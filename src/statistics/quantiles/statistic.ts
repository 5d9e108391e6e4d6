import { aPositiveInteger, numberRule, type Rules } from '../../core/checks/index.js';
import { reorderRows, shapeOfCounts, tensorReader, type Statistic } from '../../core/engine/index.js';
import { RowBuffer, type TensorBatch } from '../../core/tensor/index.js';
import { hasFiniteExtremes, mergeExtremes, scaleExtremes, widen } from '../bins/index.js';
import { binBatch } from './bin-batch.js';
import { createBins, mergeBins, reorderBins, scaleBins } from './bins.js';
import { binWidth, keyOf } from './keys.js';
import { restoreSketch, settledBins, snapshotOfNumbers, snapshotSketch, type Sketch } from './snapshot.js';
import type { Accuracy, Bins, Quantiles, SketchOptions } from './types.js';

export const sketchRules: Rules<SketchOptions> = {
  relativeError: /* @__PURE__ */ numberRule('in [1e-6, 1)', (error) => error >= 1e-6 && error < 1),
  maxBins: aPositiveInteger,
};

export function accuracyOf({ relativeError = 0.01, maxBins }: SketchOptions): Accuracy {
  return { relativeError, maxBins: maxBins ?? Math.round(40 / relativeError) };
}

/** Numbers wait in a list, which is 16 times as fast as new bins for each. It is too short for `structuredClone` to overflow. */
const LONGEST_RECENT = 256;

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
function reorder(sketch: Sketch, order: readonly number[]): Sketch {
  const [counts, min, max] = [sketch.counts, sketch.min, sketch.max].map((row) => reorderRows(row, order));
  return { ...sketch, counts, min, max, bins: reorderBins(sketch.bins, order) };
}

const signatureOf = ({ relativeError, maxBins }: Accuracy): string =>
  `quantiles with relativeError ${relativeError} and maxBins ${maxBins}`;

/** With `decays`, every sample counts as weighted, even before the first step of decay. */
export function quantileStatistic({ relativeError, maxBins }: Accuracy, decays = false): Statistic<Sketch, Quantiles> {
  const accuracy = { relativeError, maxBins };
  const width = binWidth(accuracy.relativeError);

  function add(sketch: Sketch, batch: TensorBatch): void {
    const before = settledBins(sketch, accuracy);
    const { bins, skipped } = binBatch(batch, width, sketch);
    sketch.bins = mergeBins(before, bins, accuracy.maxBins);
    sketch.recent = null;
    sketch.skipped += skipped;
    sketch.weighted ||=
      (decays || batch.weights !== undefined) && (bins.keys.length > 0 || sketch.min.some(Number.isNaN));
  }

  return {
    kind: 'quantiles',
    signature: signatureOf(accuracy),
    signatureOf,
    shapeOf: shapeOfCounts,
    snapshot: (sketch, layout) => snapshotSketch(sketch, accuracy, layout),
    snapshotOfNumbers: (sketch, layout, stamp) => snapshotOfNumbers(sketch, accuracy, layout, stamp),
    restore: restoreSketch,
    reorder,
    empty,
    // The bins are never written, so copies share them.
    copy: (sketch) => ({ ...sketch, counts: sketch.counts.slice(), min: sketch.min.slice(), max: sketch.max.slice() }),

    merge(older, newer) {
      mergeExtremes(older, newer);
      older.skipped += newer.skipped;
      older.weighted ||= newer.weighted;
      older.bins = mergeBins(settledBins(older, accuracy), settledBins(newer, accuracy), accuracy.maxBins);
      older.recent = null;
    },

    reader: tensorReader(),
    // Each batch rewrites the bins, of which a feature has about a thousand: short ones take 5 times as long.
    createBuffer: () => new RowBuffer(() => 16384),
    add,

    scale(sketch, factors) {
      scaleExtremes(sketch, factors);
      sketch.bins = scaleBins(settledBins(sketch, accuracy), factors);
      sketch.recent = null;
    },

    counts: ({ counts }) => counts,
    isFinite: hasFiniteExtremes,

    addNumber(sketch, value) {
      widen(sketch, 0, 1, value, value);
      sketch.recent = { key: keyOf(value, width), earlier: sketch.recent };
      sketch.weighted ||= decays;
      // Fractional weights round, so there a delay would make the bits depend on when a run was stored.
      if (sketch.weighted || Number.isInteger(sketch.counts[0] / LONGEST_RECENT)) {
        sketch.bins = settledBins(sketch, accuracy);
        sketch.recent = null;
      }
    },
  };
}
