import type { NdArray } from 'ndarray';
import type { SnapshotBase } from '../../core/engine/index.js';
import type { Figure, Float64NdArray } from '../../core/tensor/index.js';

/** Each feature's values, in bins that fit themselves to the data. Read it with `quantile` or `compareDistributions`. */
export interface Distribution<V extends number | NdArray = Figure> extends SnapshotBase {
  readonly kind: 'distribution';
  /** The total weight of each feature. */
  readonly counts: V;
  /** Exact, and NaN for a feature with no samples or a propagated NaN. It does not decay. */
  readonly min: V;
  readonly max: V;
  /** The weight of each feature's NaN and ±Infinity. Under `nonFinite: 'skip'` it is not part of `counts`. */
  readonly nonFinite: V;
  /** The most that a bin's width is of its values: 0 while every distinct value has a bin of its own. */
  readonly relativeError: number;
  readonly maxBins: number;
  /** Whether any sample came with a weight or under decay. */
  readonly weighted: boolean;
  /** The bins. Their layout is private. */
  readonly exact: unknown;
}

/** The option that only distributions have. */
export interface BinsOption {
  /** The most bins that a feature occupies: 16 or more. By default 2,048. */
  readonly maxBins?: number;
}

export type DistributionByType = {
  number: Distribution<number>;
  tensor: Distribution<Float64NdArray>;
  either: Distribution;
};
