import type { NdArray } from 'ndarray';
import type { Figure, Float64NdArray } from '../../core/tensor/index.js';
import type { SnapshotBase } from '../../core/engine/index.js';

/** The bins that hold any weight, feature after feature, each feature's in rising order. Never written once made. */
export interface Bins {
  /** How many bins each feature has. */
  readonly sizes: Float64Array;
  readonly keys: Float64Array;
  readonly weights: Float64Array;
}

/** The keys of numbers of weight 1 that are not in the bins yet, newest first. Snapshots share the tail of the list. */
export interface Recent {
  readonly key: number;
  readonly earlier: Recent | null;
}

/** A sketch of each feature's distribution. Read it with `quantile(sketch, q)`. */
export interface Quantiles<V extends number | NdArray = Figure> extends SnapshotBase {
  readonly kind: 'quantiles';
  /** The total weight of each feature. */
  readonly counts: V;
  /** Exact, and NaN for a feature with no samples. It does not decay. */
  readonly min: V;
  readonly max: V;
  readonly relativeError: number;
  readonly maxBins: number;
  /** Whether any sample came with a weight or under decay. */
  readonly weighted: boolean;
  /** The bins, which successive snapshots share. Their layout is private. */
  readonly exact: unknown;
}

/** The options that only quantiles have. */
export interface SketchOptions {
  /** How far a quantile may be from the true one, as a share of it: from 1e-6 up to, not including, 1. By default 0.01. */
  readonly relativeError?: number;
  /**
   * The most bins that a feature keeps for each sign. Past it, those nearest to 0 are joined and lose their accuracy.
   * By default `40 / relativeError`, which is enough for values that fill 34 powers of ten.
   */
  readonly maxBins?: number;
}

export type Accuracy = Required<SketchOptions>;

export type QuantilesByType = { number: Quantiles<number>; tensor: Quantiles<Float64NdArray>; either: Quantiles };
