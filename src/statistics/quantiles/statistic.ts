import { shapeOfFigure, type Kind, type Merger, type Statistic, type StoredForm } from '../../core/engine/index.js';
import { restoreSketch, snapshotOfNumbers, snapshotSketch } from './snapshot.js';
import { packQuantiles, unpackQuantiles } from './stored.js';
import { mergeableSketch, reorderSketch, sketchSummarizer, type Accuracy, type Sketch } from './summarizer.js';
import type { Quantiles } from './types.js';

function quantileMerger({ relativeError, maxBins }: Accuracy): Merger<Sketch, Quantiles> {
  const accuracy = { relativeError, maxBins };
  return {
    ...mergeableSketch(accuracy),
    kind: quantilesKind,
    signature: `quantiles with relativeError ${relativeError} and maxBins ${maxBins}`,
    snapshot: (sketch, layout) => snapshotSketch(sketch, accuracy, layout),
    restore: restoreSketch,
    reorder: reorderSketch,
  };
}

export function quantileStatistic(accuracy: Accuracy, decays = false): Statistic<Sketch, Quantiles> {
  return {
    ...quantileMerger(accuracy),
    ...sketchSummarizer(accuracy, decays),
    snapshotOfNumbers: (sketch, layout, stamp) => snapshotOfNumbers(sketch, accuracy, layout, stamp),
  };
}

export const quantilesKind: Kind<Quantiles> = {
  name: 'quantiles',
  mergerOf: quantileMerger,
  shapeOf: ({ counts }) => shapeOfFigure(counts),
};

export const quantilesForm: StoredForm<Quantiles> = {
  pack: packQuantiles,
  unpack: unpackQuantiles,
};
