import { stamped, type SnapshotKind, type Statistic } from '../core/index.js';
import { shapeOfFigure } from '../moments/index.js';
import { restoreHistogram, snapshotHistogram } from './snapshot.js';
import { packHistogram, unpackHistogram } from './stored.js';
import { histogramSummarizer, type HistogramSummary } from './summarizer.js';
import type { Histogram } from './types.js';

export function histogramStatistic(given: ArrayLike<number>): Statistic<HistogramSummary, Histogram> {
  const edges = Object.freeze(Array.from(given));
  return {
    ...histogramSummarizer(edges),
    kind: histogramKind,
    signature: `a histogram with the ${edges.length} edges [${edges.join(', ')}]`,
    snapshot: (summary, layout, stamp) => stamped(snapshotHistogram(summary, edges, layout), stamp),
    restore: restoreHistogram,
  };
}

export const histogramKind: SnapshotKind<Histogram> = {
  name: 'histogram',
  statisticOf: ({ edges }) => histogramStatistic(edges),
  shapeOf: ({ counts }) => shapeOfFigure(counts),
  pack: packHistogram,
  unpack: unpackHistogram,
};
