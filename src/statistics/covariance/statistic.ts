import { rangeError } from '../../core/checks/index.js';
import {
  addMoments,
  addProducts,
  emptyMomentTable,
  mergeMomentTables,
  scaleMomentTable,
  scaleSum,
  storeSum,
  Row,
} from '../../core/kernels/index.js';
import { RowBuffer, sizeOf, type TensorBatch } from '../../core/tensor/index.js';
import { reorderRows, shapeOfCounts, tensorReader, type Statistic, type Window } from '../../core/engine/index.js';
import { pairsOf, restoreCovariance, snapshotCovariance, type CovarianceSummary } from './snapshot.js';
import type { Covariance } from './types.js';
import { checkSampleWeights, wholeSamples } from './whole-samples.js';

/** A matrix of 128 MiB. */
const MOST_FEATURES = 4096;
/** The float64 values, 1 GiB, that the matrices of a window may take. */
const WINDOW_BUDGET = 2 ** 27;

/** How many summaries a window holds at once, as far as one batch tells. */
function summariesIn(window: Window | undefined, { values, features }: TensorBatch): number {
  if (typeof window !== 'object') return window ?? 1;
  const { samples = 1, buckets = Infinity } = window;
  const inputs = Math.ceil(samples / Math.max(1, sizeOf(values.shape) / features));
  return window.samples === undefined ? (window.buckets ?? 1) : Math.min(inputs, buckets);
}

function checkSize(features: number, window: number): void {
  const most = Math.min(MOST_FEATURES, Math.ceil(Math.sqrt(WINDOW_BUDGET / window)));
  if (features <= most) return;
  const advice =
    features > MOST_FEATURES
      ? 'keep fewer axes with featureAxis, or use scanMoments() for the variances alone'
      : `a window of ${window} holds as many matrices, so use a shorter one, or decay`;
  throw rangeError(`expected at most ${most} features for a covariance to fit in memory, got ${features}; ${advice}`);
}

/** The pairwise update of Chan, Golub and LeVeque (1983), with the product of two deltas for the square of one. */
function merge(older: CovarianceSummary, newer: CovarianceSummary): void {
  const { features, table, products } = older;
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
  older.skipped += newer.skipped;
}

const empty = (features: number): CovarianceSummary => ({
  skipped: 0,
  features,
  table: emptyMomentTable(features),
  products: new Float64Array(2 * pairsOf(features)),
});

function reorder(summary: CovarianceSummary, order: readonly number[]): CovarianceSummary {
  const pairs: number[] = [];
  order.forEach((first, row) => {
    for (const second of order.slice(0, row + 1))
      pairs.push(pairsOf(Math.max(first, second)) + Math.min(first, second));
  });
  return { ...summary, table: reorderRows(summary.table, order), products: reorderRows(summary.products, pairs) };
}

function scale({ features, table, products }: CovarianceSummary, [factor]: Float64Array): void {
  scaleMomentTable(table, new Float64Array(features).fill(factor));
  const pairs = products.length / 2;
  for (let pair = 0; pair < pairs; pair++) scaleSum(products, pair, pairs + pair, factor);
}

function isFinite({ features, products }: CovarianceSummary): boolean {
  let squares = 0;
  for (let feature = 1; feature <= features; feature++) squares += products[pairsOf(feature) - 1];
  return Number.isFinite(squares);
}

function add(summary: CovarianceSummary, batch: TensorBatch): void {
  const part = empty(batch.features);
  const { features, table } = part;
  const { whole, skipped } = wholeSamples(batch);
  addMoments(table, whole);
  // Snapshots hold one weight, so the features must agree on it to the last bit.
  for (const start of [0, Row.WeightLow * features]) table.fill(table[start], start, start + features);
  addProducts(part.products, table, whole);
  part.skipped = skipped;
  merge(summary, part);
}

/** The `window` limits the number of features, as it holds many matrices at once. */
export function covarianceStatistic(window?: Window): Statistic<CovarianceSummary, Covariance> {
  function check(batch: TensorBatch): void {
    checkSize(batch.features, summariesIn(window, batch));
    checkSampleWeights(batch);
  }
  return {
    kind: 'covariance',
    signature: 'a covariance',
    signatureOf: () => 'a covariance',
    shapeOf: shapeOfCounts,
    empty,
    copy: (summary) => ({ ...summary, table: summary.table.slice(), products: summary.products.slice() }),
    merge,
    reader: tensorReader({ check }),
    // Short batches take 2 to 6 times as long one by one.
    createBuffer: () => new RowBuffer((features) => (features >= 16 ? 512 : 0)),
    add,
    scale,
    counts: ({ table }) => table.subarray(0, 1),
    isFinite,
    snapshot: snapshotCovariance,
    restore: restoreCovariance,
    reorder,
  };
}
