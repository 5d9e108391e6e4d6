// Between the private summary and the `Covariance` that users see.
import { emptyMomentTable, Row } from '../../core/kernels/index.js';
import { sizeOf, toOutput, type Figure } from '../../core/tensor/index.js';
import { checkWhole, flatValues, type Layout, type Summary } from '../../core/engine/index.js';
import type { Covariance } from './types.js';

export interface CovarianceSummary extends Summary {
  readonly features: number;
  /** A moment table, for the weight and the means. */
  readonly table: Float64Array;
  /** The weighted sums of products of deviations, as the lower triangle row by row; then their low words. */
  readonly products: Float64Array;
}

export const pairsOf = (features: number): number => (features * (features + 1)) / 2;

/** The values of `Covariance` as flat arrays. `exact` has the low words of the count and the means, then `products`. */
interface CovarianceArrays {
  readonly count: number;
  readonly mean: Float64Array;
  readonly covariance: Float64Array;
  readonly exact: Float64Array;
}

/** A value for each pair of features: a square matrix, or a number for numbers. */
export function toSquare(values: Float64Array, shape: readonly number[]): Figure {
  return toOutput(values, shape.length === 0 ? [] : [sizeOf(shape), sizeOf(shape)]);
}

/** Makes `Covariance` on these arrays, which it keeps. */
export function assembleCovariance(arrays: CovarianceArrays, layout: Layout, skipped: number): Covariance {
  const { shape, featureAxis } = layout;
  const { count, exact } = arrays;
  const mean = toOutput(arrays.mean, shape);
  const covariance = toSquare(arrays.covariance, shape);
  const features = arrays.mean.length;
  const counts = toOutput(new Float64Array(features).fill(count), shape);
  const stds = arrays.mean.map((_, feature) => Math.sqrt(arrays.covariance[feature * (features + 1)]));
  const std = toOutput(stds, shape);
  return {
    kind: 'covariance',
    count,
    effectiveCount: count,
    counts,
    mean,
    std,
    covariance,
    skipped,
    featureAxis,
    exact,
  };
}

export function snapshotCovariance(summary: CovarianceSummary, layout: Layout): Covariance {
  const { features, table, products } = summary;
  const count = table[0] ?? 0;
  const mean = table.slice(Row.Mean * features, (Row.Mean + 1) * features);
  if (count === 0) mean.fill(NaN);
  const covariance = new Float64Array(features * features);
  for (let i = 0, pair = 0; i < features; i++) {
    for (let j = 0; j <= i; j++) covariance[i * features + j] = covariance[j * features + i] = products[pair++] / count;
  }
  const exact = new Float64Array(1 + features + products.length);
  exact[0] = table[Row.WeightLow * features] ?? 0;
  exact.set(table.subarray(Row.MeanLow * features, (Row.MeanLow + 1) * features), 1);
  exact.set(products, 1 + features);
  return assembleCovariance({ count, mean, covariance, exact }, layout, summary.skipped);
}

export function restoreCovariance(snapshot: Covariance): CovarianceSummary {
  const { count, skipped } = snapshot;
  const mean = flatValues(snapshot.mean);
  const features = mean.length;
  const exact = new Float64Array(snapshot.exact);
  checkWhole(exact.length === 1 + features * (features + 2));
  const table = emptyMomentTable(features);
  table.fill(count, 0, features);
  table.fill(exact[0], Row.WeightLow * features, (Row.WeightLow + 1) * features);
  if (count > 0) table.set(mean, Row.Mean * features);
  table.set(exact.subarray(1, 1 + features), Row.MeanLow * features);
  return { skipped, features, table, products: exact.subarray(1 + features) };
}
