// Between the private table and the `Histogram` that users see.
import { createNdarray, toOutput } from '../../tensor/index.js';
import { largestCount, type Layout } from '../core/index.js';
import { flatFigure } from '../moments/index.js';
import { BINS, TALLY_ROWS, type HistogramSummary } from './summarizer.js';
import type { Histogram } from './types.js';

/** `edges` is frozen, as all snapshots share it. */
export function snapshotHistogram(summary: HistogramSummary, edges: readonly number[], layout: Layout): Histogram {
  const { skipped, features, table } = summary;
  const { shape, featureAxis } = layout;
  const [counts, below, above, nan] = TALLY_ROWS.map((_, row) =>
    shape.length === 0 ? table[row] : toOutput(table.slice(row * features, (row + 1) * features), shape),
  );
  const count = typeof counts === 'number' ? counts : largestCount(counts.data);
  const bins = createNdarray(table.slice(BINS * features), [...shape, edges.length - 1]);
  return { kind: 'histogram', count, counts, edges, bins, below, above, nan, skipped, featureAxis };
}

/** A summary from the rows of `TALLY_ROWS`, and then the bins. */
export function joinRows(rows: readonly Float64Array[], skipped: number): HistogramSummary {
  const features = rows[0].length;
  const table = new Float64Array(BINS * features + rows[BINS].length);
  rows.forEach((values, row) => table.set(values, row * features));
  return { skipped, features, table };
}

export function restoreHistogram(histogram: Histogram): HistogramSummary {
  const rows = [...TALLY_ROWS, 'bins' as const].map((name) => flatFigure(histogram[name]));
  return joinRows(rows, histogram.skipped);
}
