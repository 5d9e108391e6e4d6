import { shapeOfCounts, type Statistic } from '../../core/engine/index.js';
import { restoreHistogram, snapshotHistogram } from './snapshot.js';
import { histogramSummarizer, reorderHistogram, type HistogramSummary } from './summarizer.js';
import type { Histogram } from './types.js';

const signatureOf = ({ edges }: Pick<Histogram, 'edges'>): string =>
  `a histogram with the ${edges.length} edges [${edges.join(', ')}]`;

export function histogramStatistic(given: readonly number[]): Statistic<HistogramSummary, Histogram> {
  const edges = Object.freeze(Array.from(given));
  return {
    ...histogramSummarizer(edges),
    kind: 'histogram',
    signature: signatureOf({ edges }),
    signatureOf,
    shapeOf: shapeOfCounts,
    snapshot: (summary, layout) => snapshotHistogram(summary, edges, layout),
    restore: restoreHistogram,
    reorder: reorderHistogram,
  };
}
