import type { NdArray } from 'ndarray';
import type { Figure, Float64NdArray } from '../../core/tensor/index.js';
import type { SnapshotBase } from '../../core/engine/index.js';

/** The weight of each feature's samples between fixed edges. `bins`, `below`, `above` and `nan` add up to `counts`. */
export interface Histogram<V extends number | NdArray = Figure> extends SnapshotBase {
  readonly kind: 'histogram';
  /** The total weight of each feature. */
  readonly counts: V;
  readonly edges: readonly number[];
  /** The axes of the features, then one of the bins. A bin holds its lower edge; the last holds its upper edge too. */
  readonly bins: Float64NdArray;
  /** The weight under the first edge. */
  readonly below: V;
  /** The weight over the last edge. */
  readonly above: V;
  /** The weight of NaN values. With `nonFinite: 'skip'` they are in `skipped` instead. */
  readonly nan: V;
}

/** The option that only histograms have. */
export interface EdgesOption {
  /** At least two numbers, each above the one before. The ends may be ±Infinity. */
  readonly edges: ArrayLike<number>;
}

export type HistogramByType = { number: Histogram<number>; tensor: Histogram<Float64NdArray>; either: Histogram };
