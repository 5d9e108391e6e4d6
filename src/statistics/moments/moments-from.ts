import {
  anything,
  checkExclusive,
  checkOptions,
  isListOfText,
  rangeError,
  shapeError,
  typeError,
  within,
} from '../../core/checks/index.js';
import { MOMENT_ROWS, Row } from '../../core/kernels/index.js';
import {
  lastAxes,
  listAxes,
  oneFeatureAxis,
  readTensor,
  sameList,
  shapeOf,
  shapeText,
  sizeOf,
  toFloat64,
  type ByRank,
  type FeatureAxis,
  type Float64NdArray,
  type Value,
} from '../../core/tensor/index.js';
import { createLayout, labelled, someFeatureNames, withNames } from '../../core/engine/index.js';
import { assembleMoments } from './snapshot.js';
import type { Moments } from './types.js';

interface KnownMoments<Mean> {
  readonly mean: Mean;
  /** The samples behind the values, for all features or for each. Without it they scale data but do not merge. */
  readonly count?: Value;
  readonly min?: Value;
  readonly max?: Value;
  /** The axes of the data that the values belong to; by default the last ones. */
  readonly featureAxis?: FeatureAxis;
  /** A name for each feature, row-major and all different. */
  readonly featureNames?: readonly string[];
}

/** What `momentsFrom` takes. Each field has the shape of `mean`, or is one number for all features. */
export type MomentsSource<Mean = Value> = KnownMoments<Mean> &
  ({ readonly std: Value; readonly variance?: undefined } | { readonly variance: Value; readonly std?: undefined });

/** Values from another tool's file. A min-max normalizer has no mean. */
export interface ForeignMoments extends Partial<KnownMoments<Value>> {
  readonly std?: Value;
  readonly variance?: Value;
  readonly range?: readonly [number, number];
}

/**
 * Makes `Moments` from values that were computed elsewhere. `std` and `variance` are the population forms. What is
 * not given (`count`, `min`, `max`) is NaN.
 *
 * @throws `ShapeError` if the fields differ in shape; `RangeError` for a negative `std`, `variance` or `count`.
 *
 * @example
 * ```ts
 * import { momentsFrom, standardScaler } from 'rxjs-metrics';
 *
 * const stats = momentsFrom({ mean: [10, 20], std: [2, 4] });
 * console.log(...standardScaler(stats).transform([[14, 16]]).data); // → 2 -1
 * ```
 */
export function momentsFrom<Mean extends Value>(
  given: MomentsSource<Mean>,
): Moments<ByRank<Mean, number, Float64NdArray>>;
export function momentsFrom(given: MomentsSource): Moments {
  return within('momentsFrom', () => {
    checkOptions(given, {
      mean: anything,
      std: anything,
      variance: anything,
      count: anything,
      min: anything,
      max: anything,
      featureAxis: oneFeatureAxis,
      featureNames: { ...someFeatureNames, expected: 'a list of different names', hasType: isListOfText },
    });
    if (given?.mean === undefined || (given.std ?? given.variance) === undefined) {
      throw typeError(`expected mean, and std or variance, got ${Object.keys(given ?? {}).join(', ') || 'nothing'}`);
    }
    checkExclusive<ForeignMoments>(given, 'std', 'variance', 'one follows from the other');
    return foreignMoments(given);
  });
}

/** `momentsFrom` for the readers of files: any field may be missing, but not both `mean` and `min`. */
export function foreignMoments(given: ForeignMoments): Moments {
  const lead = given.mean === undefined ? 'min' : 'mean';
  const shape = within(lead, () => shapeOf(given[lead]));
  const features = sizeOf(shape);

  function read(name: 'mean' | 'std' | 'variance' | 'count' | 'min' | 'max'): Float64Array {
    if (given[name] === undefined) return new Float64Array(features).fill(NaN);
    const view = within(name, () => readTensor(given[name]));
    if (view.shape.length > 0 && !sameList(view.shape, shape)) {
      throw shapeError(
        `expected ${name} to have the shape of ${lead}, ${shapeText(shape)}, got ${shapeText(view.shape)}`,
      );
    }
    const values = view.shape.length === 0 ? new Float64Array(features).fill(view.data[view.offset]) : toFloat64(view);
    const isSigned = name === 'mean' || name === 'min' || name === 'max';
    const wrong = isSigned ? undefined : values.find((value) => value < 0 || value === Infinity);
    if (wrong !== undefined) throw rangeError(`expected ${name} to be finite and at least 0, got ${wrong}`);
    return values;
  }

  const featureAxis =
    given.featureAxis === undefined ? lastAxes(shape.length) : listAxes(given.featureAxis, shape.length);
  if (featureAxis.length !== shape.length) {
    throw shapeError(
      `expected a featureAxis for each axis of ${lead}, ${shapeText(shape)}, got ${shapeText(featureAxis)}`,
    );
  }
  const counts = read('count');
  const std = given.std === undefined ? undefined : read('std');
  const variance = std && given.variance === undefined ? std.map((value) => value * value) : read('variance');
  const exact = new Float64Array((MOMENT_ROWS - Row.WeightLow) * features);
  exact.set(
    variance.map((value, feature) => value * counts[feature]),
    (Row.M2 - Row.WeightLow) * features,
  );
  const arrays = {
    counts,
    mean: read('mean'),
    variance,
    std: std ?? variance.map(Math.sqrt),
    min: read('min'),
    max: read('max'),
    exact,
    range: given.range,
  };
  const names = given.featureNames && Object.freeze([...given.featureNames]);
  const layout = withNames(createLayout(shape, featureAxis), names);
  return labelled(assembleMoments(arrays, layout, 0), layout);
}
