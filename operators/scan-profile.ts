import type { OperatorFunction } from 'rxjs';
import {
  readSettings,
  scanRules,
  startScan,
  without,
  type ByGroup,
  type Grouping,
  type GroupKeys,
  type NameIn,
  type ScanOptions,
  type Selecting,
  type SelectingByName,
} from '../src/core/engine/index.js';
import type { Absent } from '../src/core/tensor/index.js';
import {
  aBinLimit,
  aCategoryLimit,
  profileStatistic,
  someColumnTypes,
  type Profile,
  type ProfileOptions,
} from '../src/statistics/index.js';
import { accumulate } from './plumbing/accumulate.js';

/** The options of `scanProfile`, besides `select` and `groupBy`. */
export interface ScanProfileOptions<T> extends Omit<ScanOptions<T>, 'featureAxis' | 'featureNames'>, ProfileOptions {}

/**
 * Describes every column of a table. An input is one row, as a plain object, or a list of rows, which is much faster.
 * `null`, NaN and an absent key are missing. Read the result with `preprocessor` or `detectDrift`.
 *
 * Numbers and bigints make a `'number'` column, text and booleans a `'category'`, and `Date`s a `'date'`. Text is an
 * `'identifier'` from 20 different values on, if nine in ten differ; so are such integers under a name like `user_id`.
 * No type depends on the order of the rows, or on how they were split and merged. Text is never parsed, except as an
 * ISO 8601 date where `types` asks for one; a time with no zone is UTC. `nonFinite` is about ±Infinity alone.
 *
 * @throws `TypeError` for a column that changes its type, which names the row, and for a cell that is an object.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { scanProfile } from 'rxjs-metrics';
 *
 * of([{ age: 30, city: 'Oslo' }, { age: 40 }])
 *   .pipe(scanProfile())
 *   .subscribe(({ columns: { age, city } }) => console.log(age.type, city.type, city.missing)); // → number category 1
 * ```
 */
export function scanProfile<T extends object | Absent, Group extends GroupKeys = never>(
  options?: ScanProfileOptions<T> & Grouping<T, Group> & { readonly select?: undefined },
): OperatorFunction<T, ByGroup<Group, Profile>>;
/** Describes the rows that `select` picks from each input, or names. */
export function scanProfile<T, Group extends GroupKeys = never>(
  options: ScanProfileOptions<T> & Grouping<T, Group> & (Selecting<T, object | Absent> | SelectingByName<NameIn<T>>),
): OperatorFunction<T, ByGroup<Group, Profile>>;
export function scanProfile(options?: unknown): OperatorFunction<never, unknown> {
  const rules = {
    ...without(scanRules, 'featureAxis', 'featureNames'),
    types: someColumnTypes,
    maxCategories: aCategoryLimit,
    maxBins: aBinLimit,
  };
  return accumulate(
    'scanProfile',
    () => readSettings<ProfileOptions>(options, rules),
    (settings) => startScan(profileStatistic(settings, settings.decay !== undefined), settings),
  );
}
