import type { NdArray } from 'ndarray';
import { within } from '../../core/checks/index.js';
import { sizeOf } from '../../core/tensor/index.js';
import { expectKind, flatValues, shapeOfValues, type GivenStats, type OrLoaded } from '../../core/engine/index.js';
import { toSquare } from './snapshot.js';
import type { Covariance } from './types.js';

/**
 * Pearson's correlation of each pair of features, shaped as `covariance`. It lies in [−1, 1], with exactly 1 on the
 * diagonal. As in NumPy, the row and column of a constant feature are NaN, and so is everything with no samples.
 *
 * @throws `TypeError` for a snapshot of another kind.
 *
 * @example
 * ```ts
 * import { lastValueFrom, of } from 'rxjs';
 * import { correlation, scanCovariance } from 'rxjs-metrics';
 *
 * const stats = await lastValueFrom(of([1, 30], [3, 10]).pipe(scanCovariance()));
 * console.log(...correlation(stats).data); // → 1 -1 -1 1
 * ```
 */
export function correlation<V extends number | NdArray, Given extends GivenStats = GivenStats>(
  stats: OrLoaded<Covariance<V>, Given>,
): V;
export function correlation(stats: unknown): unknown {
  const { mean, covariance } = within('correlation', () => expectKind<Covariance>(stats, 'covariance'));
  const shape = shapeOfValues(mean);
  const features = sizeOf(shape);
  const matrix = flatValues(covariance);
  const stds = Float64Array.from({ length: features }, (_, feature) => Math.sqrt(matrix[feature * (features + 1)]));
  for (let i = 0; i < features; i++) {
    for (let j = 0; j < features; j++) {
      const spread = stds[i] * stds[j];
      const ratio = i === j ? 1 : Math.min(1, Math.max(-1, matrix[i * features + j] / spread));
      matrix[i * features + j] = spread > 0 && spread < Infinity ? ratio : NaN;
    }
  }
  return toSquare(matrix, shape);
}
