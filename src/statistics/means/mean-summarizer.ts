import { meanOfExtremes, storeSum } from '../../kernels/index.js';
import { forEachTile } from '../../tensor/index.js';
import { tensorReader, type Summarizer, type Summary } from '../../engine/index.js';

/** A third the size of the moments, which matters in a window of whole tensors. */
export interface MeanSummary extends Summary {
  readonly features: number;
  /** Three rows of `features`: weights, means, and the low words of the means. */
  readonly table: Float64Array;
}

function empty(features: number): MeanSummary {
  return { skipped: 0, features, table: new Float64Array(3 * features) };
}

/** Adds a part to the mean of one feature, stepping from the heavier side as `mergeMomentTables` does. */
function addPart(
  table: Float64Array,
  features: number,
  feature: number,
  weight: number,
  mean: number,
  low: number,
): void {
  const meanAt = features + feature;
  const lowAt = meanAt + features;
  const before = table[feature];
  const total = (table[feature] = before + weight);
  const delta = mean - table[meanAt] + (low - table[lowAt]);
  if (!Number.isFinite(delta)) {
    table[meanAt] = meanOfExtremes(table[meanAt], before, mean, weight);
    table[lowAt] = 0;
  } else if (before >= weight) {
    storeSum(table, meanAt, lowAt, table[meanAt], delta * (weight / total), table[lowAt]);
  } else {
    storeSum(table, meanAt, lowAt, mean, -delta * (before / total), low);
  }
}

export const meanSummarizer = (): Summarizer<MeanSummary> => ({
  reader: tensorReader({ defaultAxis: 'all' }),
  empty,
  copy: ({ skipped, features, table }) => ({ skipped, features, table: table.slice() }),

  add(summary, batch) {
    const { features, table } = summary;
    summary.skipped += forEachTile(batch, ({ rows, values, weights }) => {
      for (let row = 0, index = 0; row < rows; row++) {
        for (let feature = 0; feature < features; feature++, index++) {
          if (weights[index] > 0) addPart(table, features, feature, weights[index], values[index], 0);
        }
      }
    });
  },

  addNumber: ({ table }, value) => addPart(table, 1, 0, 1, value, 0),

  merge(older, { skipped, features, table: newer }) {
    older.skipped += skipped;
    for (let feature = 0; feature < features; feature++) {
      const weight = newer[feature];
      if (weight > 0)
        addPart(older.table, features, feature, weight, newer[features + feature], newer[2 * features + feature]);
    }
  },

  scale({ features, table }, factors) {
    for (let feature = 0; feature < features; feature++) table[feature] *= factors[feature];
  },

  counts: ({ features, table }) => table.subarray(0, features),
});

/** A hot path for a mean of numbers: decays it and adds a finite value of weight 1, in place. Gives the mean. */
export function smoothNumber({ table }: MeanSummary, decay: number, value: number): number {
  table[0] *= decay;
  addPart(table, 1, 0, 1, value, 0);
  return table[1];
}

/** The mean of each feature, in a new array; NaN where there is no sample. */
export function meansOf({ features, table }: MeanSummary): Float64Array {
  const means = new Float64Array(features);
  for (let feature = 0; feature < features; feature++)
    means[feature] = table[feature] > 0 ? table[features + feature] : NaN;
  return means;
}
