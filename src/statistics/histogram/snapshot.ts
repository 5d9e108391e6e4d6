// Between the private table and the `Histogram` that users see.
import { createNdarray, sizeOf, toOutput } from '../../core/tensor/index.js';
import {
  checkWhole,
  flatValues,
  joinValues,
  largestCount,
  shapeOfValues,
  type Layout,
  type Summary,
} from '../../core/engine/index.js';
import type { Histogram } from './types.js';

/** A table has a row of a value for each feature under each of these names, and then every feature's bins in turn. */
export const COUNT_ROWS = ['counts', 'below', 'above', 'nan'] as const;
export const BINS = 4;

export interface HistogramSummary extends Summary {
  readonly features: number;
  readonly table: Float64Array;
}

/** `edges` is frozen, as all snapshots share it. */
export function snapshotHistogram(summary: HistogramSummary, edges: readonly number[], layout: Layout): Histogram {
  const { skipped, features, table } = summary;
  const { shape, featureAxis } = layout;
  const [counts, below, above, nan] = COUNT_ROWS.map((_, row) =>
    shape.length === 0 ? table[row] : toOutput(table.slice(row * features, (row + 1) * features), shape),
  );
  const count = typeof counts === 'number' ? counts : largestCount(counts.data);
  const bins = createNdarray(table.slice(BINS * features), [...shape, edges.length - 1]);
  return {
    kind: 'histogram',
    count,
    effectiveCount: count,
    counts,
    edges,
    bins,
    below,
    above,
    nan,
    skipped,
    featureAxis,
  };
}

export function restoreHistogram(histogram: Histogram): HistogramSummary {
  const { counts, below, above, nan, bins, edges, skipped } = histogram;
  const shape = shapeOfValues(counts);
  const features = sizeOf(shape);
  const table = joinValues([counts, below, above, nan], shape, flatValues(bins));
  checkWhole(table.length === (BINS + edges.length - 1) * features);
  return { skipped, features, table };
}
