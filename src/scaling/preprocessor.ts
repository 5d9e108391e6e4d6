import {
  aListOfNames,
  checkOptions,
  describe,
  getField,
  isObject,
  listNames,
  locate,
  oneOf,
  rangeError,
  typeError,
  within,
} from '../core/checks/index.js';
import { essenceOf, expectKind, firstRepeated } from '../core/engine/index.js';
import { createNdarray, isRecord, withFeatureNames, type RankedNdArray } from '../core/tensor/index.js';
import type { AnyStats, Profile } from '../statistics/index.js';
import { columnEncoder, type ColumnEncoder, type Scale } from './preprocessor-columns.js';

/** The options of `preprocessor`. */
export interface PreprocessorOptions {
  /** The columns to use, in this order: leave out the target. By default every number and category of the profile. */
  readonly columns?: readonly string[];
  /** How numbers are scaled. By default `'standard'`. */
  readonly scale?: Scale;
}

type FeatureRows = RankedNdArray<Float32Array> & { shape: [number, number]; readonly featureNames: readonly string[] };

/** Turns rows into features. It holds nothing but what it took from the profile. */
export interface Preprocessor {
  /** A number's column, or `column=category`. */
  readonly featureNames: readonly string[];
  /** A named `[N, F]` for a list of rows, or `[1, F]` for one. It checks them, so a parsed request needs no cast. */
  transform(rows: unknown): FeatureRows;
}

function chooseColumns({ columns }: Profile, wanted: readonly string[] | undefined): readonly string[] {
  const known = Object.keys(columns);
  const names = wanted ?? known.filter((name) => columns[name].type === 'number' || columns[name].type === 'category');
  const unknown = names.filter((name) => !Object.hasOwn(columns, name));
  if (unknown.length > 0) {
    throw rangeError(`expected columns of the profile, got ${listNames(unknown)}; it has ${listNames(known)}`);
  }
  if (names.length > 0) return names;
  throw rangeError(`expected a profile with numbers or categories, got one with ${listNames(known) || 'no columns'}`);
}

/** An absent key is a missing value, so a misspelt one would silently give the median. */
function spellingCheck({ columns }: Profile, used: readonly string[]): (row: object) => void {
  const known = new Set(Object.keys(columns));
  const byEssence = new Map(used.map((name) => [essenceOf(name), name]));
  return (row) => {
    const keys = Object.keys(row);
    for (const key of keys.filter((one) => !known.has(one))) {
      const meant = byEssence.get(essenceOf(key));
      if (meant === undefined || keys.includes(meant)) continue;
      throw typeError(`expected the key ${describe(meant)}, got ${describe(key)}; spell it as the profile does`);
    }
    if (keys.length === 0 || keys.some((key) => known.has(key))) return;
    throw typeError(`expected a row with some of ${listNames(used)}, got ${describe(row)}`);
  };
}

function createPreprocessor(profile: Profile, { columns, scale = 'standard' }: PreprocessorOptions): Preprocessor {
  const names = [...chooseColumns(profile, columns)];
  const encoders = names.map((name): ColumnEncoder =>
    within(`column ${describe(name)}`, () => columnEncoder(name, profile.columns[name], scale)),
  );
  const featureNames = Object.freeze(encoders.flatMap((encoder) => encoder.featureNames));
  const repeated = firstRepeated(featureNames);
  if (repeated !== undefined) {
    throw rangeError(`expected different features, got ${describe(repeated)} twice; list each column once`);
  }
  const checkSpelling = spellingCheck(profile, names);

  function encodeRow(row: unknown, features: Float32Array, start: number): void {
    if (!isObject(row)) throw typeError(`expected an object of named values, got ${describe(row)}`);
    let isWhole = true;
    for (let column = 0; column < names.length; column++) {
      const cell = getField(row, names[column]);
      isWhole &&= cell !== undefined;
      try {
        encoders[column].encode(cell, features, start);
      } catch (error) {
        throw locate(error, `column ${describe(names[column])}`);
      }
      start += encoders[column].featureNames.length;
    }
    if (!isWhole) checkSpelling(row);
  }

  function transform(given: unknown): FeatureRows {
    if (!Array.isArray(given) && !isRecord(given)) {
      throw typeError(`preprocessor: expected a row or a list of rows, got ${describe(given)}`);
    }
    const rows: readonly unknown[] = Array.isArray(given) ? given : [given];
    const features = new Float32Array(rows.length * featureNames.length);
    for (let index = 0; index < rows.length; index++) {
      try {
        encodeRow(rows[index], features, index * featureNames.length);
      } catch (error) {
        throw locate(error, `preprocessor: row ${index}`);
      }
    }
    return withFeatureNames(createNdarray(features, [rows.length, featureNames.length]), featureNames) as FeatureRows;
  }
  return { featureNames, transform };
}

/**
 * Turns the rows of a table into a model's float32 features, by what `scanProfile` found in the training rows. The
 * profile is its whole state, so a saved one gives the same features in training, in a server and in a browser.
 *
 * A missing number becomes the median, and then numbers are scaled, by statistics of the values that were present.
 * A category is one-hot, in sorted order (text by UTF-16 code units), and an unseen or missing one is all zeros. Keys
 * that are no column are passed over.
 *
 * @throws `RangeError` for a column with more than `maxCategories` categories, or with an infinite value; `TypeError` for
 * a column of dates or identifiers in `columns`. `transform` names the row and the column of a value that is infinite or
 * of another type than the profile's, and refuses a key that differs from a column's only in case or separators.
 *
 * @example
 * ```ts
 * import { lastValueFrom, of } from 'rxjs';
 * import { preprocessor, scanProfile } from 'rxjs-metrics';
 *
 * const rows = [{ age: 20, city: 'Oslo' }, { age: 40, city: 'Bern' }];
 * const { featureNames, transform } = preprocessor(await lastValueFrom(of(rows).pipe(scanProfile())));
 * console.log(...featureNames); // → age city=Bern city=Oslo
 * console.log(...transform({ age: 50, city: 'Oslo' }).data); // → 2 0 1
 * ```
 */
export function preprocessor(profile: Profile | AnyStats, options: PreprocessorOptions = {}): Preprocessor {
  return within('preprocessor', () => {
    checkOptions(options, { columns: aListOfNames, scale: oneOf('standard', 'robust', 'minMax') });
    const advice = 'make one with scanProfile(), or with the command profile';
    return createPreprocessor(expectKind<Profile>(profile, 'profile', advice), options);
  });
}
