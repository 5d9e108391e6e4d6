import type { NdArray } from 'ndarray';
import { anything, describe, isObject, typeError, within } from '../../core/checks/index.js';
import { Row } from '../../core/kernels/index.js';
import {
  isRecord,
  toOutput,
  type Absent,
  type AxisChoice,
  type FeatureAxisOption,
  type Input,
} from '../../core/tensor/index.js';
import {
  expectKind,
  flatValues,
  readingRules,
  readSettings,
  refuseRankOne,
  snapshotEngine,
  someFeatureNames,
  type NamingOptions,
  type ReadingOptions,
  type Weights,
  type GivenStats,
  type OrLoaded,
} from '../../core/engine/index.js';
import { shapeOfMoments } from './snapshot.js';
import { anOrder, momentStatistic } from './statistic.js';
import type { MomentOrder, Moments, MomentsOf, OrderOption } from './types.js';

/** The weights and the mask of one input. */
export interface SampleWeights {
  /** Frequency weights, finite and at least 0. Weight 0 acts as a mask. */
  readonly weight?: Weights;
  /** Zero leaves a value out, even a NaN. */
  readonly mask?: Weights | Absent;
}

/** The options of `moments`. */
export type MomentsOptions<Axis = FeatureAxisOption, Order = MomentOrder> = ReadingOptions<Axis> &
  OrderOption<Order> &
  NamingOptions &
  SampleWeights;

/**
 * The `Moments` of one number, tensor or record, accumulated in float64. With no samples, `count` is 0 and the other values
 * are NaN. The result has no origin, so `mergeStats` adds it each time that it arrives.
 *
 * @throws `ShapeError` for a tensor of rank 1 with no `featureAxis`: say `null` (a column of samples) or `-1` (one sample).
 *
 * @example
 * ```ts
 * import { moments } from 'rxjs-metrics';
 *
 * const { mean, variance } = moments([2, 4, 9], { featureAxis: null, weight: [3, 1, 0] });
 * console.log(mean, variance); // → 2.5 0.75
 * ```
 */
export function moments<T extends Input<T>, const Axis extends AxisChoice = undefined, Order extends MomentOrder = 2>(
  input: T & {},
  options?: MomentsOptions<Axis, Order>,
): MomentsOf<T, Axis, Order>;
export function moments(input: unknown, options?: MomentsOptions): unknown {
  return within('moments', () => {
    const rules = { ...readingRules, featureNames: someFeatureNames, order: anOrder, weight: anything, mask: anything };
    const { weight, mask, ...settings } = readSettings<OrderOption>(options, rules);
    if (input === null || input === undefined) {
      throw typeError(`expected a number, a tensor or a record of those, got ${describe(input)}`);
    }
    refuseStrayKeys(input, 'featureAxis', settings.featureAxis);
    refuseStrayKeys(input, 'featureNames', settings.featureNames);
    refuseRankOne(input, settings.featureAxis);
    const engine = snapshotEngine(momentStatistic(settings.order), settings);
    engine.advice = 'pass only the fields to measure';
    engine.addValue(input, weight, mask ?? undefined);
    return engine.output();
  });
}

/** In a stream a key may come later, but a single input has all that there will be. */
function refuseStrayKeys(input: unknown, name: string, option: unknown): void {
  if (!isRecord(input) || !isObject(option) || Object.keys(option).every((key) => key in input)) return;
  throw typeError(`expected ${name} to have only keys of ${describe(input)}, got ${describe(option)}`);
}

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
export function sampleVariance<V extends number | NdArray, Given extends GivenStats = GivenStats>(
  stats: OrLoaded<Moments<V>, Given>,
): V {
  return within('sampleVariance', () => {
    const moments = expectKind<Moments>(stats, 'moments');
    const counts = flatValues(moments.counts);
    const m2Start = (Row.M2 - Row.WeightLow) * counts.length;
    const variances = counts.map((count, feature) =>
      count > 1 ? moments.exact[m2Start + feature] / (count - 1) : NaN,
    );
    return toOutput(variances, shapeOfMoments(moments)) as V;
  });
}
