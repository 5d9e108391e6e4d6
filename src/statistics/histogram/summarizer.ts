import { rangeError } from '../../checks/index.js';
import { forEachTile, type Batch } from '../../tensor/index.js';
import type { Mergeable, Summarizer, Summary } from '../../engine/index.js';

/** A table has a row of a value for each feature under each of these names, and then every feature's bins in turn. */
export const TALLY_ROWS = ['counts', 'below', 'above', 'nan'] as const;
const BELOW = 1;
const ABOVE = 2;
const NAN = 3;
export const BINS = 4;

export interface HistogramSummary extends Summary {
  skipped: number;
  readonly features: number;
  readonly table: Float64Array;
}

export const mergeableHistogram = (bins: number): Mergeable<HistogramSummary> => ({
  empty: (features) => ({ skipped: 0, features, table: new Float64Array((BINS + bins) * features) }),

  merge(older, newer) {
    const table = older.table.slice();
    for (let index = 0; index < table.length; index++) table[index] += newer.table[index];
    return { skipped: older.skipped + newer.skipped, features: older.features, table };
  },
});

/** 128 MiB, which every snapshot copies. */
const MOST_BINS = 2 ** 24;

export function histogramSummarizer(edgeList: readonly number[]): Summarizer<HistogramSummary> {
  const edges = Float64Array.from(edgeList);
  const bins = edges.length - 1;
  const mergeable = mergeableHistogram(bins);

  function empty(features: number): HistogramSummary {
    if (features * bins > MOST_BINS) {
      throw rangeError(
        `expected at most ${MOST_BINS} bins in all, got ${bins} for each of ${features} features; ` +
          'use fewer edges, or keep fewer axes with featureAxis',
      );
    }
    return mergeable.empty(features);
  }

  function count({ features, table }: HistogramSummary, feature: number, value: number, weight: number): void {
    table[feature] += weight;
    if (value >= edges[0] && value <= edges[bins]) {
      // A search compares with the edges themselves; dividing by a width would misplace values next to one.
      let low = 0;
      for (let high = bins; high - low > 1;) {
        const middle = (low + high) >> 1;
        if (value < edges[middle]) high = middle;
        else low = middle;
      }
      table[BINS * features + feature * bins + low] += weight;
    } else {
      const row = Number.isNaN(value) ? NAN : value < edges[0] ? BELOW : ABOVE;
      table[row * features + feature] += weight;
    }
  }

  function add(summary: HistogramSummary, batch: Batch): HistogramSummary {
    const { features } = summary;
    summary.skipped += forEachTile(batch, ({ rows, values, weights }) => {
      for (let index = 0; index < rows * features; index++) {
        if (weights[index] > 0) count(summary, index % features, values[index], weights[index]);
      }
    });
    return summary;
  }

  return {
    ...mergeable,
    empty,
    of: (batch) => add(empty(batch.features), batch),

    scale({ skipped, features, table: before }, factors) {
      const table = before.slice();
      const start = BINS * features;
      for (let index = 0; index < table.length; index++) {
        table[index] *= factors[index < start ? index % features : Math.floor((index - start) / bins)];
      }
      return { skipped, features, table };
    },

    counts: ({ features, table }) => table.slice(0, features),
    add,

    addNumber(summary, value) {
      count(summary, 0, value, 1);
      return summary;
    },
  };
}
