import { shapeOfFigure, type Kind, type Merger, type Statistic, type StoredForm } from '../../core/engine/index.js';
import { restoreHistogram, snapshotHistogram } from './snapshot.js';
import { packHistogram, unpackHistogram } from './stored.js';
import { histogramSummarizer, mergeableHistogram, reorderHistogram, type HistogramSummary } from './summarizer.js';
import type { Histogram } from './types.js';

function histogramMerger(given: readonly number[]): Merger<HistogramSummary, Histogram> {
  const edges = Object.freeze(Array.from(given));
  return {
    ...mergeableHistogram(edges.length - 1),
    kind: histogramKind,
    signature: `a histogram with the ${edges.length} edges [${edges.join(', ')}]`,
    snapshot: (summary, layout) => snapshotHistogram(summary, edges, layout),
    restore: restoreHistogram,
    reorder: reorderHistogram,
  };
}

export function histogramStatistic(edges: readonly number[]): Statistic<HistogramSummary, Histogram> {
  return { ...histogramMerger(edges), ...histogramSummarizer(edges) };
}

export const histogramKind: Kind<Histogram> = {
  name: 'histogram',
  mergerOf: ({ edges }) => histogramMerger(edges),
  shapeOf: ({ counts }) => shapeOfFigure(counts),
};

export const histogramForm: StoredForm<Histogram> = {
  pack: packHistogram,
  unpack: unpackHistogram,
};
