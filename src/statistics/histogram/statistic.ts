import { rangeError } from '../../core/checks/index.js';
import { concat, forEachTile, type TensorBatch, type Tile } from '../../core/tensor/index.js';
import { reorderRows, shapeOfCounts, tensorReader, type Statistic } from '../../core/engine/index.js';
import { BinFinder } from './bin-finder.js';
import { BINS, restoreHistogram, snapshotHistogram, type HistogramSummary } from './snapshot.js';
import type { Histogram } from './types.js';

/** The places in `COUNT_ROWS`. */
const BELOW = 1;
const ABOVE = 2;
const NAN = 3;

function reorder(summary: HistogramSummary, order: readonly number[]): HistogramSummary {
  const { features, table } = summary;
  const counts = reorderRows(table.subarray(0, BINS * features), order);
  const bins = reorderRows(table.subarray(BINS * features), order, table.length / features - BINS);
  return { ...summary, table: concat(Float64Array, [counts, bins]) };
}

/** 128 MiB, which every snapshot copies. */
const MOST_BINS = 2 ** 24;

const signatureOf = ({ edges }: Pick<Histogram, 'edges'>): string =>
  `a histogram with the ${edges.length} edges [${edges.join(', ')}]`;

export function histogramStatistic(given: readonly number[]): Statistic<HistogramSummary, Histogram> {
  const edges = Object.freeze(Array.from(given));
  const bins = edges.length - 1;

  function check({ features }: TensorBatch): void {
    if (features * bins <= MOST_BINS) return;
    throw rangeError(
      `expected at most ${MOST_BINS} bins in all, got ${bins} for each of ${features} features; ` +
        'use fewer edges, or keep fewer axes with featureAxis',
    );
  }

  const finder = new BinFinder(Float64Array.from(edges));
  const rowOfStray = (value: number): number => (Number.isNaN(value) ? NAN : value < edges[0] ? BELOW : ABOVE);

  /** A batch of one takes 1.6 times as long. */
  function addNumber({ table }: HistogramSummary, value: number): void {
    const bin = finder.find(value);
    table[0] += 1;
    table[bin < 0 ? rowOfStray(value) : BINS + bin] += 1;
  }

  function addTile({ features, table }: HistogramSummary, tile: Tile): void {
    const { rows, values, weights } = tile;
    for (let feature = 0; feature < features; feature++) {
      const first = BINS * features + feature * bins;
      for (let index = feature; ; index += features) {
        index = finder.addGuessed(tile, index, features, table, first, feature);
        if (index >= rows * features) break;
        const bin = finder.find(values[index]);
        table[bin < 0 ? rowOfStray(values[index]) * features + feature : first + bin] += weights[index];
        table[feature] += weights[index];
      }
    }
  }

  function add(summary: HistogramSummary, batch: TensorBatch): void {
    summary.skipped += forEachTile(batch, (tile) => addTile(summary, tile));
  }

  return {
    kind: 'histogram',
    signature: signatureOf({ edges }),
    signatureOf,
    shapeOf: shapeOfCounts,
    snapshot: (summary, layout) => snapshotHistogram(summary, edges, layout),
    restore: restoreHistogram,
    reorder,
    empty: (features) => ({ skipped: 0, features, table: new Float64Array((BINS + bins) * features) }),
    copy: ({ skipped, features, table }) => ({ skipped, features, table: table.slice() }),

    merge(older, newer) {
      const { table } = older;
      for (let index = 0; index < table.length; index++) table[index] += newer.table[index];
      older.skipped += newer.skipped;
    },

    reader: tensorReader({ check }),
    add,
    addNumber,
    counts: ({ features, table }) => table.subarray(0, features),

    scale({ features, table }, factors) {
      for (let feature = 0; feature < features; feature++) {
        const start = BINS * features + feature * bins;
        for (let row = 0; row < BINS; row++) table[row * features + feature] *= factors[feature];
        for (let bin = 0; bin < bins; bin++) table[start + bin] *= factors[feature];
      }
    },
  };
}
