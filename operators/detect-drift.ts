import type { OperatorFunction } from 'rxjs';
import { aNonNegativeNumber, isObject, numberRule, typeError, type Rule } from '../src/core/checks/index.js';
import {
  aWindow,
  meanRules,
  readSettings,
  without,
  type ByGroup,
  type Grouping,
  type GroupKeys,
  type MeanOptions,
  type Settings,
  type SnapshotBase,
  type Window,
} from '../src/core/engine/index.js';
import type { AnyStats, Distribution, Moments, Quantiles, Ranked } from '../src/statistics/index.js';
import { aFeatureAxis, type Absent, type FeatureAxis, type Figure, type Value } from '../src/core/tensor/index.js';
import { DistributionWatch } from '../src/drift/distribution-drift.js';
import { MeanWatch } from '../src/drift/mean-drift.js';
import { readReference, type DistributionDrift, type Drift } from '../src/drift/drift.js';
import { accumulate, type Accumulator } from './plumbing/accumulate.js';

/** The options of {@link detectDrift}, besides `groupBy`. `weight`, `mask`, `nonFinite` and `emit` are those of every statistic. */
export interface DriftOptions<Input = Value> extends Pick<
  MeanOptions<Input>,
  'weight' | 'mask' | 'nonFinite' | 'emit'
> {
  /** What is compared. By default 50 inputs for moments, and otherwise `{samples: 1000, buckets: 10}`. */
  readonly window?: Window;
  /** For moments: in the reference's standard deviations. Default 3. */
  readonly threshold?: number;
  /** For a distribution: the chance that a window with no change alarms, over all features together. Default 0.01. */
  readonly alpha?: number;
  /** For a distribution: the least `ks`, or change in the share of non-finite values, that counts. Default 0.05. */
  readonly minDistance?: number;
  /** What to watch. An input for which it gives `null` or `undefined` emits nothing. */
  readonly select?: (input: Input) => Value | Absent;
  /** Where the inputs have the reference's features. By default where its own data had them. */
  readonly featureAxis?: FeatureAxis;
}

/** The drift from a reference of this type. */
type DriftFrom<Reference> = [Reference] extends [Distribution<infer Scores> | Quantiles<infer Scores>]
  ? DistributionDrift<Scores>
  : Drift<[Reference] extends [Moments<infer Scores>] ? Scores : Figure>;

type DriftSettings = Settings &
  Pick<DriftOptions, 'threshold' | 'alpha' | 'minDistance'> & { reference: SnapshotBase; byBucket: boolean };

const driftRules = (): Record<string, Rule> => ({
  window: aWindow,
  threshold: aNonNegativeNumber,
  alpha: numberRule('a chance above 0 and at most 1', (alpha) => alpha > 0 && alpha <= 1),
  minDistance: numberRule('a number in [0, 1]', (distance) => distance >= 0 && distance <= 1),
  ...without(meanRules, 'resetOn'),
  featureAxis: {
    ...aFeatureAxis,
    expected: "an axis, a list of different axes, 'all' or null",
    hasType: (axis) => !isObject(axis) && aFeatureAxis.hasType(axis),
  },
});

const isRanked = (reference: SnapshotBase): reference is Ranked =>
  reference.kind === 'distribution' || reference.kind === 'quantiles';

function prepare(stats: unknown, options: unknown): DriftSettings {
  const settings = readSettings<DriftSettings>(options, driftRules());
  const reference = readReference(stats);
  const unfit = isRanked(reference) ? (['threshold'] as const) : (['alpha', 'minDistance'] as const);
  const given = unfit.find((name) => settings[name] !== undefined);
  if (given !== undefined) {
    const advice = isRanked(reference)
      ? 'use alpha and minDistance'
      : 'use threshold, or a reference from scanDistribution()';
    throw typeError(`expected no ${given} for a reference of kind '${reference.kind}', got one; ${advice}`);
  }
  const { window = isRanked(reference) ? { samples: 1000, buckets: 10 } : 50 } = settings;
  const byBucket = isRanked(reference) && settings.emit === undefined && typeof window === 'object' && !!window.buckets;
  const checked = { ...settings, reference, window, byBucket, emit: byBucket ? ('last' as const) : settings.emit };
  // Only starting shows whether the reference can be watched.
  startWatch(checked);
  return checked;
}

function startWatch(settings: DriftSettings): Accumulator['engine'] {
  const { reference, threshold = 3, alpha = 0.01, minDistance = 0.05, byBucket } = settings;
  return isRanked(reference)
    ? new DistributionWatch(reference, { alpha, minDistance, byBucket }, settings).engine
    : new MeanWatch(reference as Moments, threshold, settings).engine;
}

/**
 * Compares a window of the inputs with a reference, and says which features have drifted.
 *
 * Against a **distribution** (or a quantile sketch) a feature has drifted when its change is both significant (`alpha`)
 * and large (`minDistance`); so has one whose share of non-finite values changed in that way, unless the reference is a
 * sketch. It judges once for each bucket of the window, and at the end, unless `emit` says otherwise. The test assumes
 * independent samples: thin out those that follow one another closely, or raise `minDistance`.
 *
 * Against **moments** it emits, for each input, how far the window's mean is from the reference's, in the reference's
 * standard deviations. Once the window is full, `features` lists those over `threshold` or NaN. A feature that is
 * constant in the reference is divided by 1, and has drifted as soon as it leaves that constant by more than rounding
 * (`threshold` millionths of it). One with no samples on either side is NaN.
 *
 * @throws `RangeError` for a reference with no samples; `TypeError` for a record of snapshots, or another kind.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { detectDrift, momentsFrom } from 'rxjs-metrics';
 *
 * const training = momentsFrom({ mean: [0, 100], std: [1, 10] });
 * of([1, 140], [-1, 160])
 *   .pipe(detectDrift(training, { window: 2 }))
 *   .subscribe(({ scores, features }) => console.log(...scores.data, features)); // → 1 4 [], 0 5 [ 1 ]
 * ```
 */
export function detectDrift<Reference extends AnyStats, Input, Group extends GroupKeys = never>(
  reference: Reference,
  options: DriftOptions<Input> & Grouping<Input, Group> & Required<Pick<DriftOptions<Input>, 'select'>>,
): OperatorFunction<Input, ByGroup<Group, DriftFrom<Reference>>>;
export function detectDrift<
  Reference extends AnyStats,
  Input extends Value | Absent = Value | Absent,
  Group extends GroupKeys = never,
>(
  reference: Reference,
  options?: DriftOptions<NonNullable<Input>> & Grouping<NonNullable<Input>, Group>,
): OperatorFunction<Input, ByGroup<Group, DriftFrom<Reference>>>;
export function detectDrift(reference: unknown, options?: unknown): OperatorFunction<never, unknown> {
  return accumulate('detectDrift', () => prepare(reference, options), startWatch);
}
