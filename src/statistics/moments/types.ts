import type { NdArray } from 'ndarray';
import type { Figure, Float64NdArray } from '../../core/tensor/index.js';
import type { SnapshotBase, SnapshotsOf } from '../../core/engine/index.js';

/** The moments of each feature: numbers for numbers, otherwise ndarrays. A feature with no samples has NaN values. */
export interface Moments<V extends number | NdArray = Figure> extends SnapshotBase {
  readonly kind: 'moments';
  /** The total weight of each feature. */
  readonly counts: V;
  readonly mean: V;
  /** The population variance; `sampleVariance(stats)` divides by n − 1. */
  readonly variance: V;
  readonly std: V;
  readonly min: V;
  readonly max: V;
  /** With `order: 4`. */
  readonly skewness?: V;
  /** With `order: 4`. */
  readonly kurtosis?: V;
  /** The target of a min-max normalizer that was read from a file, and the default `range` of `minMaxScaler`. */
  readonly range?: readonly [number, number];
  /** From scikit-learn's `MinMaxScaler(clip=True)`: `minMaxScaler` then holds its results to the range. */
  readonly clipsToRange?: true;
  /** What a preprocessor's file multiplies inputs by first, and the default `inputScale` of the scalers. */
  readonly inputScale?: number;
  /** What merging without loss needs: low words, and the sums of powers of deviations. Its layout is private. */
  readonly exact: ArrayLike<number>;
}

/** What `order: 4` gives. Both are the population forms, and NaN for constant data or where their powers leave the range of float64: the kurtosis needs a std from about 1e-72 to 1e76. */
export interface HigherMoments<V extends number | NdArray = Figure> extends Moments<V> {
  readonly skewness: V;
  /** The excess kurtosis: 0 for a normal distribution. */
  readonly kurtosis: V;
}

/** The highest moment that is kept. */
export type MomentOrder = 2 | 4;

/** The option that only moments have. */
export interface OrderOption<Order = MomentOrder> {
  /** With 4, snapshots also hold `skewness` and `kurtosis`. By default 2. */
  readonly order?: Order;
}

type OfOrder<V extends Figure, Order> = [Order] extends [4] ? HigherMoments<V> : Moments<V>;

/** The `Moments`, or record of them, that inputs of type `T` give. */
export type MomentsOf<T, Axis = undefined, Order = 2> = SnapshotsOf<
  T,
  Axis,
  { number: OfOrder<number, Order>; tensor: OfOrder<Float64NdArray, Order>; either: OfOrder<Figure, Order> }
>;
