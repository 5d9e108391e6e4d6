import { rangeError } from '../../checks/index.js';
import {
  addMoments,
  emptyMomentTable,
  mergeMomentTables,
  productError,
  scaleMomentTable,
  storeSum,
  Row,
} from '../../kernels/index.js';
import { forEachTile, type Batch } from '../../tensor/index.js';
import type { Mergeable, Summarizer, Summary } from '../../engine/index.js';
import { wholeSamples } from './whole-samples.js';

export interface CovarianceSummary extends Summary {
  readonly features: number;
  /** A moment table, for the weight and the means. */
  readonly table: Float64Array;
  /** The weighted sums of products of deviations, as the lower triangle row by row; then their low words. */
  readonly products: Float64Array;
}

export const pairsOf = (features: number): number => (features * (features + 1)) / 2;

/** A matrix of 128 MiB. */
const MOST_FEATURES = 4096;
/** The float64 values, 1 GiB, that the matrices of a window may take. */
const WINDOW_BUDGET = 2 ** 27;

function checkSize(features: number, window: number): void {
  const most = Math.min(MOST_FEATURES, Math.ceil(Math.sqrt(WINDOW_BUDGET / window)));
  if (features <= most) return;
  const advice =
    features > MOST_FEATURES
      ? 'keep fewer axes with featureAxis, or use scanMoments() for the variances alone'
      : `a window of ${window} holds as many matrices, so use a shorter one, or decay`;
  throw rangeError(`expected at most ${most} features for a covariance to fit in memory, got ${features}; ${advice}`);
}

/** A second pass over a batch whose means are already in the table. */
function sumProducts({ features, table, products }: CovarianceSummary, batch: Batch): void {
  const pairs = pairsOf(features);
  const sums = new Float64Array(features);
  forEachTile(batch, ({ rows, values, weights }) => {
    for (let index = 0; index < rows * features; index++) {
      const feature = index % features;
      values[index] = values[index] - table[Row.Mean * features + feature] - table[Row.MeanLow * features + feature];
    }
    for (let i = 0, pair = 0; i < features; i++) {
      for (let start = 0; start < rows * features; start += features) {
        if (weights[start] === 0) continue;
        const weighted = weights[start] * values[start + i];
        for (let j = 0; j <= i; j++) sums[j] += weighted * values[start + j];
      }
      for (let j = 0; j <= i; j++, pair++) {
        storeSum(products, pair, pairs + pair, products[pair], sums[j], products[pairs + pair]);
        sums[j] = 0;
      }
    }
  });
}

/** The pairwise update of Chan, Golub and LeVeque (1983), with the product of two deltas for the square of one. */
function merge(older: CovarianceSummary, newer: CovarianceSummary): CovarianceSummary {
  const { features } = older;
  const table = older.table.slice();
  const products = older.products.slice();
  const pairs = pairsOf(features);
  const weightA = table[0];
  const weightB = newer.table[0];
  const hasBoth = weightA > 0 && weightB > 0;
  const factor = hasBoth ? Math.min(weightA, weightB) * (Math.max(weightA, weightB) / (weightA + weightB)) : 0;
  const deltas = new Float64Array(features);
  for (let i = 0, pair = 0; i < features; i++) {
    const high = Row.Mean * features + i;
    const low = Row.MeanLow * features + i;
    if (hasBoth) deltas[i] = newer.table[high] - table[high] + (newer.table[low] - table[low]);
    const weighted = factor * deltas[i];
    for (let j = 0; j <= i; j++, pair++) {
      const added = newer.products[pair] + weighted * deltas[j];
      const lows = products[pairs + pair] + newer.products[pairs + pair];
      storeSum(products, pair, pairs + pair, products[pair], added, lows);
    }
  }
  mergeMomentTables(table, newer.table, features);
  return { skipped: older.skipped + newer.skipped, features, table, products };
}

export const mergeableCovariance: Mergeable<CovarianceSummary> = {
  empty: (features) => ({
    skipped: 0,
    features,
    table: emptyMomentTable(features),
    products: new Float64Array(2 * pairsOf(features)),
  }),
  merge,
};

function scale(summary: CovarianceSummary, [factor]: Float64Array): CovarianceSummary {
  const table = summary.table.slice();
  scaleMomentTable(table, new Float64Array(summary.features).fill(factor));
  const products = summary.products.slice();
  const pairs = products.length / 2;
  for (let pair = 0; pair < pairs; pair++) {
    const product = products[pair] * factor;
    const error = productError(products[pair], factor, product) || 0;
    storeSum(products, pair, pairs + pair, product, error, products[pairs + pair] * factor);
  }
  return { ...summary, table, products };
}

/** `window` is how many summaries are held at once, which limits their size. */
export function covarianceSummarizer(window: number): Summarizer<CovarianceSummary> {
  function empty(features: number): CovarianceSummary {
    checkSize(features, window);
    return mergeableCovariance.empty(features);
  }

  function of(batch: Batch): CovarianceSummary {
    const summary = empty(batch.features);
    const { features, table } = summary;
    const { whole, skipped } = wholeSamples(batch);
    addMoments(table, whole);
    // Snapshots hold one weight, so the features must agree on it to the last bit.
    for (const start of [0, Row.WeightLow * features]) table.fill(table[start], start, start + features);
    sumProducts(summary, whole);
    return { ...summary, skipped };
  }

  return { empty, of, merge, scale, counts: ({ table }) => table.slice(0, 1) };
}
