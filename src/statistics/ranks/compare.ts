import type { NdArray } from 'ndarray';
import { mapFields, shapeError, typeError, within } from '../../core/checks/index.js';
import { orderByName, shapeOfValues, type GivenStats, type OrLoaded } from '../../core/engine/index.js';
import { sameList, shapeText, sizeOf, toOutput, type Figure } from '../../core/tensor/index.js';
import type { Distribution } from '../distribution/index.js';
import type { Quantiles } from '../quantiles/index.js';
import { ksDistance, stabilityIndex, wassersteinDistance } from './distances.js';
import { roundAlike } from './float32.js';
import { expectQuantileSource } from './intervals.js';
import { ksPValue, sharesPValue } from './p-values.js';
import { missingShare, samplesOf } from './sample.js';

/** About 5 ms a feature, at the worst. */
const MOST_EXACT_STEPS = 1e6;

/** How far two distributions are apart, for each feature. With no finite value on one side, its distances are NaN. */
export interface Comparison<V extends number | NdArray = Figure> {
  /** The Kolmogorov–Smirnov distance, from 0 to 1. Bins can only make it smaller. */
  readonly ks: V;
  /** The chance of such a `ks` between independent samples of one source, by their `effectiveCount`. It is exact up to 1,000 a side, or 100 against any number. */
  readonly pValue: V;
  /** The earth mover's distance, in the data's units. */
  readonly wasserstein: V;
  /** The population stability index over the reference's deciles, with half a sample for an empty one. A value that holds more than a decile is a group of its own. */
  readonly psi: V;
  /** How far the share of NaN and ±Infinity has risen, from −1 to 1. NaN where a sketch of several features has skipped some. */
  readonly missingChange: V;
  /** The chance of such a `missingChange` between independent samples of one source. */
  readonly missingPValue: V;
}

/**
 * Compares two distributions, or two quantile sketches, feature by feature. Named features are matched by name, and
 * come in the reference's order. While both sides are exact, `ks` and `wasserstein` are SciPy's, except that for `ks`
 * values that differ only by float32's rounding are the same.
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
export function compareDistributions<
  V extends number | NdArray,
  Given extends GivenStats = GivenStats,
  Other extends GivenStats = GivenStats,
>(
  reference: OrLoaded<Distribution<V> | Quantiles<V>, Given>,
  current: OrLoaded<Distribution<number | NdArray> | Quantiles<number | NdArray>, Other>,
): Comparison<V>;
export function compareDistributions(first: unknown, second: unknown): Comparison {
  return within('compareDistributions', () => {
    const reference = within('reference', () => expectQuantileSource(first));
    const current = within('current', () => expectQuantileSource(second));
    if (reference.kind !== current.kind) {
      throw typeError(
        `expected two snapshots of one kind, got '${reference.kind}' and '${current.kind}'; gather both with scanDistribution()`,
      );
    }
    const order = orderByName(reference, current);
    const [shape, currentShape] = [reference.counts, current.counts].map(shapeOfValues);
    if (!sameList(shape, currentShape)) {
      throw shapeError(
        `expected the reference's features, of shape ${shapeText(shape)}, got ${shapeText(currentShape)}; gather both alike`,
      );
    }

    const unknown = (): Float64Array => new Float64Array(sizeOf(shape)).fill(NaN);
    const results = {
      ks: unknown(),
      pValue: unknown(),
      wasserstein: unknown(),
      psi: unknown(),
      missingChange: unknown(),
      missingPValue: unknown(),
    };
    const [referenceOf, currentOf] = [reference, current].map(samplesOf);
    for (let feature = 0; feature < sizeOf(shape); feature++) {
      const [before, after] = [referenceOf(feature), currentOf(order?.[feature] ?? feature)];
      results.missingChange[feature] = missingShare(after) - missingShare(before);
      if (!Number.isNaN(results.missingChange[feature])) {
        results.missingPValue[feature] = sharesPValue([before.missing, before.size], [after.missing, after.size]);
      }
      if (before.size === 0 || after.size === 0) continue;
      const sizes = [before.size, after.size] as const;
      const rounded = roundAlike(before.finite)(after.finite);
      results.ks[feature] = ksDistance(...rounded);
      results.pValue[feature] = ksPValue(results.ks[feature], sizes, MOST_EXACT_STEPS);
      results.wasserstein[feature] = wassersteinDistance(before.finite, after.finite);
      results.psi[feature] = stabilityIndex(...rounded, sizes);
    }
    return mapFields(results, (values) => toOutput(values, shape)) as Record<keyof Comparison, Figure>;
  });
}
