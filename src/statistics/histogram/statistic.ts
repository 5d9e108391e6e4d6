import { shapeOfFigure, stamped, type Merger, type SnapshotKind, type Statistic } from '../../engine/index.js';
import { restoreHistogram, snapshotHistogram } from './snapshot.js';
import { histogramSummarizer, mergeableHistogram, type HistogramSummary } from './summarizer.js';
import type { Histogram } from './types.js';

function histogramMerger(given: readonly number[]): Merger<HistogramSummary, Histogram> {
  const edges = Object.freeze(Array.from(given));
  return {
    ...mergeableHistogram(edges.length - 1),
    kind: histogramKind,
    signature: `a histogram with the ${edges.length} edges [${edges.join(', ')}]`,
    snapshot: (summary, layout, stamp) => stamped(snapshotHistogram(summary, edges, layout), stamp),
    restore: restoreHistogram,
  };
}

export function histogramStatistic(edges: readonly number[]): Statistic<HistogramSummary, Histogram> {
  return { ...histogramMerger(edges), ...histogramSummarizer(edges) };
}

export const histogramKind: SnapshotKind<Histogram> = {
  name: 'histogram',
  mergerOf: ({ edges }) => histogramMerger(edges),
  shapeOf: ({ counts }) => shapeOfFigure(counts),
};
