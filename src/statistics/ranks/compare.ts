import type { NdArray } from 'ndarray';
import { mapFields, shapeError, typeError, within } from '../../core/checks/index.js';
import { orderByName, shapeOfFigure } from '../../core/engine/index.js';
import { sameList, shapeText, sizeOf, toOutput, type Figure } from '../../core/tensor/index.js';
import type { Distribution } from '../distribution/index.js';
import type { Quantiles } from '../quantiles/index.js';
import { ksDistance, ksPValue, stabilityIndex, wassersteinDistance } from './distances.js';
import { expectRanked, finitePart, intervalsOf, sumOf } from './intervals.js';

/** How far two distributions are apart, for each feature. A feature with no finite value on one side is NaN. */
export interface Comparison<V extends number | NdArray = Figure> {
  /** The Kolmogorov–Smirnov distance, from 0 to 1. Bins can only make it smaller. */
  readonly ks: V;
  /** The chance of such a `ks` between independent samples of one source, by the asymptotic formula. Weights count as samples. */
  readonly pValue: V;
  /** The earth mover's distance, in the data's units. */
  readonly wasserstein: V;
  /** The population stability index over the reference's deciles, with half a sample for an empty one. */
  readonly psi: V;
}

/**
 * Compares the finite values of two distributions, or of two quantile sketches, feature by feature. Named features are
 * matched by name, and come in the reference's order. While both sides are exact, `ks` and `wasserstein` are SciPy's.
 *
 * @throws `ShapeError` for other features; `TypeError` for other kinds.
 *
 * @example
 * ```ts
 * import { lastValueFrom, of } from 'rxjs';
 * import { compareDistributions, scanDistribution } from 'rxjs-metrics';
 *
 * const before = await lastValueFrom(of(1, 2, 3, 4).pipe(scanDistribution()));
 * const after = await lastValueFrom(of(3, 4, 5, 6).pipe(scanDistribution()));
 * const { ks, wasserstein } = compareDistributions(before, after);
 * console.log(ks, wasserstein); // → 0.5 2
 * ```
 */
export function compareDistributions<V extends number | NdArray>(
  reference: Distribution<V> | Quantiles<V>,
  current: Distribution<number | NdArray> | Quantiles<number | NdArray>,
): Comparison<V>;
export function compareDistributions(first: unknown, second: unknown): Comparison {
  return within('compareDistributions', () => {
    const reference = within('reference', () => expectRanked(first));
    const current = within('current', () => expectRanked(second));
    if (reference.kind !== current.kind) {
      throw typeError(
        `expected two snapshots of one kind, got '${reference.kind}' and '${current.kind}'; gather both with scanDistribution()`,
      );
    }
    const order = orderByName(reference, current);
    const [shape, currentShape] = [reference.counts, current.counts].map(shapeOfFigure);
    if (!sameList(shape, currentShape)) {
      throw shapeError(
        `expected the reference's features, of shape ${shapeText(shape)}, got ${shapeText(currentShape)}; gather both alike`,
      );
    }

    const unknown = (): Float64Array => new Float64Array(sizeOf(shape)).fill(NaN);
    const figures = { ks: unknown(), pValue: unknown(), wasserstein: unknown(), psi: unknown() };
    const [referenceOf, currentOf] = [reference, current].map(intervalsOf);
    for (let feature = 0; feature < sizeOf(shape); feature++) {
      const before = finitePart(referenceOf(feature));
      const after = finitePart(currentOf(order?.[feature] ?? feature));
      if (before.weights.length === 0 || after.weights.length === 0) continue;
      figures.ks[feature] = ksDistance(before, after);
      figures.pValue[feature] = ksPValue(figures.ks[feature], sumOf(before.weights), sumOf(after.weights));
      figures.wasserstein[feature] = wassersteinDistance(before, after);
      figures.psi[feature] = stabilityIndex(before, after);
    }
    return mapFields(figures, (values) => toOutput(values, shape)) as Record<keyof Comparison, Figure>;
  });
}
