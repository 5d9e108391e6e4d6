import type { Observable, OperatorFunction } from 'rxjs';
import { aFunction, aNonNegativeNumber, aPositiveInteger, isObject, within, type Rules } from '../src/checks/index.js';
import { readingRules, readSettings, type MeanOptions, type Moments, type Stats } from '../src/statistics/index.js';
import { aFeatureAxis, type Absent, type FeatureAxis, type Figure, type Value } from '../src/tensor/index.js';
import { MeanDrift, readReference, type Drift, type DriftRule } from '../src/training/index.js';
import { mapInputs } from './map-inputs.js';

/** The options of {@link detectDrift}. `weight`, `mask` and `nonFinite` are those of every statistic. */
export interface DriftOptions<Input = Value> extends Pick<MeanOptions<Input>, 'weight' | 'mask' | 'nonFinite'> {
  /** How many inputs make the mean that is compared. Default 50. */
  readonly window?: number;
  /** In the reference's standard deviations. Default 3. */
  readonly threshold?: number;
  /** What to watch. An input for which it gives `null` or `undefined` emits nothing. */
  readonly select?: (input: Input) => Value | Absent;
  /** Where the inputs have the reference's features. By default where its own data had them. */
  readonly featureAxis?: FeatureAxis;
}

/** The drift from a reference of this type. */
type DriftFrom<Reference> = Drift<[Reference] extends [Moments<infer Scores>] ? Scores : Figure>;

const driftRules = (): Rules<DriftOptions> => ({
  window: aPositiveInteger,
  threshold: aNonNegativeNumber,
  select: aFunction,
  weight: aFunction,
  mask: aFunction,
  nonFinite: readingRules.nonFinite,
  featureAxis: {
    ...aFeatureAxis,
    expected: "an axis, a list of different axes, 'all' or null",
    hasType: (axis) => !isObject(axis) && aFeatureAxis.hasType(axis),
  },
});

/**
 * Emits, for each input, how far the mean of the last `window` inputs is from the reference `Moments`, feature by
 * feature and in the reference's standard deviations. Once the window is full, `features` lists those over `threshold`
 * or NaN. A feature that is constant in the reference is divided by 1, and one with no samples on either side is NaN.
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
export function detectDrift<Reference extends Stats, Input>(
  reference: Reference,
  options: DriftOptions<Input> & Required<Pick<DriftOptions<Input>, 'select'>>,
): OperatorFunction<Input, DriftFrom<Reference>>;
export function detectDrift<Reference extends Stats, Input extends Value | Absent = Value | Absent>(
  reference: Reference,
  options?: DriftOptions<NonNullable<Input>>,
): OperatorFunction<Input, DriftFrom<Reference>>;
export function detectDrift(
  reference: Stats,
  options?: DriftOptions<never>,
): (source: Observable<unknown>) => Observable<Drift> {
  const rule = within('detectDrift', (): DriftRule => {
    const settings = readSettings<DriftOptions>(options, driftRules());
    const { window: size = 50, threshold = 3, featureAxis } = options ?? {};
    return { ...readReference(reference, featureAxis), threshold, settings: { ...settings, window: size } };
  });
  return (source) =>
    mapInputs('detectDrift', source, () => {
      const drift = new MeanDrift(rule);
      return (input, index) => drift.next(input, index) as Drift | undefined;
    });
}
