import type { NdArray } from 'ndarray';
import type { Figure, Float64NdArray } from '../../core/tensor/index.js';
import type { SnapshotBase } from '../../core/engine/index.js';

/** How the features vary together. With no samples, `count` is 0 and the other values are NaN. */
export interface Covariance<V extends number | NdArray = Figure> extends SnapshotBase {
  readonly kind: 'covariance';
  /** The total weight of each feature, which is the same for all. */
  readonly counts: V;
  readonly mean: V;
  /** The population standard deviation of each feature. */
  readonly std: V;
  /** The population covariance: `[F, F]` for F features, numbered row-major, and the variance for numbers. */
  readonly covariance: V;
  /** What merging without loss needs: low words, and the sums of products of deviations. Its layout is private. */
  readonly exact: ArrayLike<number>;
}

export type CovarianceByType = { number: Covariance<number>; tensor: Covariance<Float64NdArray>; either: Covariance };
