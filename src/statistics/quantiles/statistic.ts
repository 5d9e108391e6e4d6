import { shapeOfFigure, type Merger, type SnapshotKind, type Statistic } from '../../engine/index.js';
import { restoreSketch, snapshotQuickly, snapshotSketch } from './snapshot.js';
import { mergeableSketch, sketchSummarizer, type Accuracy, type Sketch } from './summarizer.js';
import type { Quantiles } from './types.js';

function quantileMerger({ relativeError, maxBins }: Accuracy): Merger<Sketch, Quantiles> {
  const accuracy = { relativeError, maxBins };
  return {
    ...mergeableSketch(accuracy),
    kind: quantilesKind,
    signature: `quantiles with relativeError ${relativeError} and maxBins ${maxBins}`,
    snapshot: (sketch, layout, stamp) => snapshotSketch(sketch, accuracy, layout, stamp),
    restore: restoreSketch,
  };
}

export function quantileStatistic(accuracy: Accuracy, decays = false): Statistic<Sketch, Quantiles> {
  return {
    ...quantileMerger(accuracy),
    ...sketchSummarizer(accuracy, decays),
    snapshot: (sketch, layout, stamp) => snapshotQuickly(sketch, accuracy, layout, stamp),
  };
}

export const quantilesKind: SnapshotKind<Quantiles> = {
  name: 'quantiles',
  mergerOf: quantileMerger,
  shapeOf: ({ counts }) => shapeOfFigure(counts),
};
