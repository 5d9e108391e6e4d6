import type { Absent } from './infer.js';
import { describe, isListOfText, isObject, keyPlace, typeError, within } from '../checks/index.js';
import { withFeatureNames } from './feature-names.js';
import { createNdarray } from './ndarray.js';
import type { Float64NdArray } from './types.js';

type FeatureRows = Float64NdArray & { shape: [number, number]; readonly featureNames: readonly string[] };

type KeyOf<Row> = Row extends object
  ? [keyof Row] extends [never]
    ? string
    : `${keyof Row & (string | number)}`
  : Row extends Absent
    ? never
    : string;

/** A name that is written out must be a key, where the type of the rows says which they have. */
type KnownKey<Objects, Name> = string extends Name
  ? Name
  : KeyOf<Objects extends readonly (infer Row)[] ? Row : Objects>;

function readFeature(object: object, name: string): number {
  // A getter of a class counts, but not what every object inherits.
  const isPresent = Object.hasOwn(object, name) || !(name in Object.prototype);
  const value = isPresent ? (object as Record<string, unknown>)[name] : undefined;
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  if (value === null) return NaN;
  if (typeof value === 'bigint' && Number.isSafeInteger(Number(value))) return Number(value);
  if (value === undefined) {
    throw typeError(`${keyPlace(name)}: expected a number, got no such key; give null for a value that is missing`);
  }
  throw typeError(
    `${keyPlace(name)}: expected a number, got ${describe(value)}; convert it, or give null if it is missing`,
  );
}

/**
 * Puts the named fields of an object, or of each of a list, in the order of `names`: a float64 ndarray of shape
 * `[N, F]`, or `[1, F]` for one object. Other keys are ignored, `null` is NaN, and a boolean is 0 or 1. It checks
 * what it is given, so a parsed request needs no cast. The result carries the names as `featureNames`: a statistic
 * takes them from it, and a named statistic or scaler matches its columns by them.
 *
 * @throws `TypeError` for anything but objects, for text or an absent key, or for statistics that have no `featureNames`.
 *
 * @example
 * ```ts
 * import { toFeatures } from 'rxjs-metrics';
 *
 * console.log(...toFeatures({ income: 4000, id: 'x', age: 20 }, ['age', 'income']).data); // → 20 4000
 * ```
 */
export function toFeatures<Objects, const Name extends string>(
  objects: Objects,
  names: readonly KnownKey<Objects, Name>[] | undefined,
): FeatureRows;
export function toFeatures(objects: unknown, names: readonly string[] | undefined): FeatureRows {
  return within('toFeatures', () => {
    if (!isListOfText(names)) {
      throw typeError(
        `expected a list of names, got ${describe(names)}; ` +
          'statistics have featureNames if they were given them, or if fit read them from a header',
      );
    }
    const isList = Array.isArray(objects);
    const rows: unknown[] = isList ? Array.from(objects) : [objects];
    const data = new Float64Array(rows.length * names.length);
    rows.forEach((row, index) => {
      const fill = (): void => {
        if (!isObject(row)) throw typeError(`expected an object with a key for each feature, got ${describe(row)}`);
        names.forEach((name: string, feature) => (data[index * names.length + feature] = readFeature(row, name)));
      };
      if (isList) within(`object ${index}`, fill);
      else fill();
    });
    return withFeatureNames(createNdarray(data, [rows.length, names.length]), [...names]) as FeatureRows;
  });
}
