import type { NdArray } from 'ndarray';
import { within } from '../../core/checks/index.js';
import { Row } from '../../core/kernels/index.js';
import { toOutput } from '../../core/tensor/index.js';
import { expectKind, flatFigure } from '../../core/engine/index.js';
import { shapeOfMoments } from './snapshot.js';
import type { Moments } from './types.js';

/**
 * The variance with Bessel's correction: divided by n − 1, where n is each feature's total weight. It is NaN where n
 * is at most 1, or unknown.
 *
 * @example
 * ```ts
 * import { moments, sampleVariance } from 'rxjs-metrics';
 *
 * console.log(sampleVariance(moments([1, 2, 6], { featureAxis: null }))); // → 7
 * ```
 */
export function sampleVariance<V extends number | NdArray>(stats: Moments<V>): V {
  return within('sampleVariance', () => {
    const moments = expectKind<Moments>(stats, 'moments');
    const counts = flatFigure(moments.counts);
    const m2Start = (Row.M2 - Row.WeightLow) * counts.length;
    const variances = counts.map((count, feature) =>
      count > 1 ? moments.exact[m2Start + feature] / (count - 1) : NaN,
    );
    return toOutput(variances, shapeOfMoments(moments)) as V;
  });
}
