import type { OperatorFunction } from 'rxjs';
import { aListOfNames, aNonNegativeNumber, numberRule, within, type Rule } from '../src/core/checks/index.js';
import {
  aWindow,
  Engine,
  measuringRules,
  readSettings,
  without,
  type ByGroup,
  type Grouping,
  type GroupKeys,
  type MeasuringOptions,
  type NameIn,
  type Settings,
  type Window,
} from '../src/core/engine/index.js';
import {
  oneFeatureAxis,
  type Absent,
  type FeatureAxis,
  type Figure,
  type Float64NdArray,
  type Value,
} from '../src/core/tensor/index.js';
import { BucketWatch, hasBuckets } from '../src/drift/bucket-watch.js';
import { DriftWindow } from '../src/drift/drift-window.js';
import { prepareReference } from '../src/drift/references/index.js';
import { DEFAULT_LIMITS, type Drift, type Limits } from '../src/drift/verdict.js';
import type {
  AnyStats,
  Categories,
  CategorySamples,
  Covariance,
  Distribution,
  Moments,
  Profile,
  Quantiles,
} from '../src/statistics/index.js';
import { accumulate } from './plumbing/accumulate.js';

/** The options of {@link detectDrift}, besides `groupBy`. `weight`, `mask` and `nonFinite` are those of every statistic. */
export interface DriftOptions<T = Value, Watched = Value> extends Pick<
  MeasuringOptions<T>,
  'weight' | 'mask' | 'nonFinite'
> {
  /** What is compared. By default `{samples: 1000, buckets: 10}`. */
  readonly window?: Window;
  /** By default once for each bucket of the window, or for each input if it has no `buckets`. */
  readonly emit?: MeasuringOptions<T>['emit'];
  /** The chance that a window with no change alarms, over all features together. Default 0.01. */
  readonly alpha?: number;
  /** Against moments or a covariance: the least shift of a mean that counts, in the reference's stds. Default 0.25. */
  readonly threshold?: number;
  /** Against any other reference: the least score that counts. Default 0.05. */
  readonly minDistance?: number;
  /** Against a profile: the columns to watch, such as all but the target. By default every number and category. */
  readonly columns?: readonly string[];
  /** What to watch, or the name of that field. An input for which it gives `null` or `undefined` emits nothing. */
  readonly select?: NameIn<T> | ((input: T) => Watched | Absent);
  /** Where the inputs have the reference's features. By default where its own data had them. */
  readonly featureAxis?: FeatureAxis;
}

type OfTable = Profile | { readonly [name: string]: Categories };

/** What is compared with a reference of this type. One whose kind is not known may take any of them. */
type WatchedBy<Reference> = Reference extends OfTable ? object : Reference extends Categories ? CategorySamples : Value;

/** The drift from a reference of this type. */
type DriftFrom<Reference> = Drift<
  [Reference] extends [Moments<infer Scores> | Distribution<infer Scores> | Quantiles<infer Scores>]
    ? Scores
    : [Reference] extends [Covariance | Categories]
      ? number
      : [Reference] extends [OfTable]
        ? Float64NdArray
        : Figure
>;

const driftRules = (): Record<string, Rule> => ({
  window: aWindow,
  columns: aListOfNames,
  threshold: aNonNegativeNumber,
  alpha: numberRule('a chance above 0 and at most 1', (alpha) => alpha > 0 && alpha <= 1),
  minDistance: numberRule('a number in [0, 1]', (distance) => distance >= 0 && distance <= 1),
  ...without(measuringRules, 'resetOn'),
  featureAxis: oneFeatureAxis,
});

/**
 * Compares a window of the inputs with a reference, and says which features have drifted: those whose change is both
 * significant (`alpha`) and large.
 *
 * - Against a **distribution** or a quantile sketch it finds a change of shape, of the share of non-finite values, or,
 *   with up to 100 distinct values, of their shares. Large is `minDistance`. A sketch of several features that has
 *   skipped values does not know whose they were, so their share is not judged.
 * - Against **moments** it finds a shift of the mean by `threshold` stds, or a factor of 1.5 in the std. Any shift of a
 *   constant is large. Moments with no count are taken as exact. A feature has also drifted while the window has a
 *   propagated NaN in it, or only skipped values.
 * - Against **categories**, or a record of them, it takes what `scanCategories` takes, and finds a change of their shares
 *   or of the missing share. Large is a total variation of `minDistance`, beyond what sampling gives.
 * - Against a **profile** it takes a row or a list of rows, and judges each number as a distribution and each category as
 *   above. An absent key is a missing value, and other keys are passed over.
 * - Against a **covariance** it judges one feature, the `'mean vector'`, by Hotelling's test. Large is a Mahalanobis
 *   distance of `threshold`, beyond what sampling gives.
 *
 * A window is judged on what it holds, full or not. Unless `emit` says otherwise, every sample is judged before it
 * leaves: once a bucket, and at the end. Between its own verdicts, a group keeps its latest.
 *
 * Weights count by Kish's effective size. Samples that follow from one another count for fewer, down to one in 39.
 * Values that differ only by float32's rounding are the same. Named inputs are matched to a named reference by name.
 *
 * @throws `RangeError` for a reference with no samples, a mean of NaN, a sketch too coarse to show a change, or a
 * covariance of no more samples than features; `TypeError` for another kind, or a record that is not of categories.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { detectDrift, momentsFrom } from 'rxjs-metrics';
 *
 * const training = momentsFrom({ mean: [0, 100], std: [1, 10], featureNames: ['age', 'income'] });
 * of([1, 140], [-1, 160])
 *   .pipe(detectDrift(training))
 *   .subscribe(({ names, causes, scores }) => console.log(...names, ...causes, ...scores.data)); // → income mean 0 5
 * ```
 */
export function detectDrift<Reference extends AnyStats, T, Group extends GroupKeys = never>(
  reference: Reference,
  options: DriftOptions<T, WatchedBy<Reference>> &
    Grouping<T, Group> &
    Required<Pick<DriftOptions<T, WatchedBy<Reference>>, 'select'>>,
): OperatorFunction<T, ByGroup<Group, DriftFrom<Reference>>>;
export function detectDrift<
  Reference extends AnyStats,
  T extends WatchedBy<Reference> | Absent = WatchedBy<Reference> | Absent,
  Group extends GroupKeys = never,
>(
  reference: Reference,
  options?: DriftOptions<NonNullable<T>, WatchedBy<Reference>> & Grouping<NonNullable<T>, Group>,
): OperatorFunction<T, ByGroup<Group, DriftFrom<Reference>>>;
export function detectDrift(stats: unknown, options?: unknown): OperatorFunction<never, unknown> {
  const call = 'detectDrift';
  const given = within(call, () => readSettings<Partial<Limits>>(options, driftRules()));
  const reference = within(call, () => prepareReference(stats, given));
  const { alpha = DEFAULT_LIMITS.alpha, window = { samples: 1000, buckets: 10 } } = given;
  const { featureAxis, featureNames } = reference.layout;
  const settings: Settings = { ...given, window, featureAxis, featureNames };

  function start(checked: Settings): BucketWatch | Engine<unknown, unknown, Drift, DriftWindow> {
    if (checked.emit === undefined && hasBuckets(checked)) return new BucketWatch(reference, alpha, checked);
    return new Engine(reference.statistic, checked, {
      retain: () => new DriftWindow(reference, window, false),
      present: ({ retention }) => retention.judge(alpha),
    });
  }
  return accumulate(call, () => settings, start);
}
