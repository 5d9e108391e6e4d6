import type { NdArray } from 'ndarray';
import type { SnapshotBase } from '../../core/engine/index.js';
import type { Figure } from '../../core/tensor/index.js';

/** How far predictions are from their targets: numbers, or an ndarray with a value for each output. */
export interface Regression<V extends number | NdArray = Figure> extends SnapshotBase {
  readonly kind: 'regression';
  /** The total weight of each output. */
  readonly counts: V;
  readonly mae: V;
  readonly mse: V;
  readonly rmse: V;
  /** The mean of prediction − target. */
  readonly bias: V;
  /** Decay does not forget it; a window does. */
  readonly maxError: V;
  /** A fraction. As in scikit-learn, a target of 0 counts as 2⁻⁵². */
  readonly mape: V;
  /** For a constant target, 1 if the predictions are exact and else 0. */
  readonly r2: V;
  readonly explainedVariance: V;
  /** NaN if either side is constant. */
  readonly pearson: V;
  /** Private: what merging and resuming need. */
  readonly exact: ArrayLike<number>;
}
