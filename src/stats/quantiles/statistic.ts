import type { SnapshotKind, Statistic } from '../core/index.js';
import { shapeOfFigure } from '../moments/index.js';
import { restoreSketch, snapshotSketch } from './snapshot.js';
import { packQuantiles, unpackQuantiles } from './stored.js';
import { sketchSummarizer, type Accuracy, type Sketch } from './summarizer.js';
import type { Quantiles } from './types.js';

export function quantileStatistic({ relativeError, maxBins }: Accuracy, decays = false): Statistic<Sketch, Quantiles> {
  const accuracy = { relativeError, maxBins };
  return {
    ...sketchSummarizer(accuracy, decays),
    kind: quantilesKind,
    signature: `quantiles with relativeError ${relativeError} and maxBins ${maxBins}`,
    snapshot: (sketch, layout, stamp) => snapshotSketch(sketch, accuracy, layout, stamp),
    restore: restoreSketch,
  };
}

export const quantilesKind: SnapshotKind<Quantiles> = {
  name: 'quantiles',
  statisticOf: (snapshot) => quantileStatistic(snapshot),
  shapeOf: ({ counts }) => shapeOfFigure(counts),
  pack: packQuantiles,
  unpack: unpackQuantiles,
};
