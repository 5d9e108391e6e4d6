import { meanOfExtremes, storeSum } from '../../kernels/index.js';
import { forEachTile } from '../../tensor/index.js';
import type { Summarizer, Summary } from '../../engine/index.js';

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

export const meanSummarizer: Summarizer<MeanSummary> = {
  empty,

  of(batch) {
    const { features } = batch;
    const { table } = empty(features);
    const skipped = forEachTile(batch, ({ rows, values, weights }) => {
      for (let row = 0, index = 0; row < rows; row++) {
        for (let feature = 0; feature < features; feature++, index++) {
          if (weights[index] > 0) addPart(table, features, feature, weights[index], values[index], 0);
        }
      }
    });
    return { skipped, features, table };
  },

  merge(older, { skipped, features, table: newer }) {
    const table = older.table.slice();
    for (let feature = 0; feature < features; feature++) {
      const weight = newer[feature];
      if (weight > 0)
        addPart(table, features, feature, weight, newer[features + feature], newer[2 * features + feature]);
    }
    return { skipped: older.skipped + skipped, features, table };
  },

  scale({ skipped, features, table: before }, factors) {
    const table = before.slice();
    for (let feature = 0; feature < features; feature++) table[feature] *= factors[feature];
    return { skipped, features, table };
  },

  counts: ({ features, table }) => table.slice(0, features),

  addNumber(summary, value) {
    addPart(summary.table, 1, 0, 1, value, 0);
    return summary;
  },
};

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
