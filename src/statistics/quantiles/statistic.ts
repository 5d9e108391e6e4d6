import { shapeOfCounts, type Statistic } from '../../core/engine/index.js';
import { restoreSketch, snapshotOfNumbers, snapshotSketch } from './snapshot.js';
import { reorderSketch, sketchSummarizer, type Accuracy, type Sketch } from './summarizer.js';
import type { Quantiles } from './types.js';

const signatureOf = ({ relativeError, maxBins }: Accuracy): string =>
  `quantiles with relativeError ${relativeError} and maxBins ${maxBins}`;

export function quantileStatistic({ relativeError, maxBins }: Accuracy, decays = false): Statistic<Sketch, Quantiles> {
  const accuracy = { relativeError, maxBins };
  return {
    ...sketchSummarizer(accuracy, decays),
    kind: 'quantiles',
    signature: signatureOf(accuracy),
    signatureOf,
    shapeOf: shapeOfCounts,
    snapshot: (sketch, layout) => snapshotSketch(sketch, accuracy, layout),
    snapshotOfNumbers: (sketch, layout, stamp) => snapshotOfNumbers(sketch, accuracy, layout, stamp),
    restore: restoreSketch,
    reorder: reorderSketch,
  };
}
