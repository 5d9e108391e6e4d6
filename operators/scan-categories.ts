import type { Observable, OperatorFunction } from 'rxjs';
import {
  readSettings,
  scanRules,
  startScan,
  without,
  type ByGroup,
  type FieldOf,
  type Grouping,
  type GroupKeys,
  type NameIn,
  type ScanOptions,
  type Selecting,
  type SelectingByName,
  type WithoutCallbacks,
} from '../src/core/engine/index.js';
import {
  aCategoryLimit,
  categoryStatistic,
  type Categories,
  type CategoriesOption,
  type CategorySamples,
} from '../src/statistics/index.js';
import { accumulate } from './plumbing/accumulate.js';

/** The options of `scanCategories`, besides `select` and `groupBy`. */
export interface ScanCategoriesOptions<T>
  extends Omit<ScanOptions<T>, 'featureAxis' | 'featureNames' | 'nonFinite'>, CategoriesOption {}

type CategoryInput<T> =
  CategorySamples | (object & { readonly length?: never } & { readonly [Key in keyof T]: CategorySamples });

type CategoriesOf<T> = [T] extends [CategorySamples]
  ? Categories
  : { readonly [Key in keyof NonNullable<T>]: Categories };

/**
 * Counts strings, numbers and booleans, as pandas' `value_counts` does. An input is one sample, a list or tensor of
 * samples, or a record of those, which gives a record of snapshots. `null` and NaN count as `missing`; an input, a
 * selected value or a field that is `undefined` is passed over.
 *
 * The counts are exact up to `maxCategories` different ones. Past that the heaviest stay listed, in bounded memory, and
 * no weight is too low by more than `maxError`, however the data was split and merged.
 *
 * @throws `TypeError` for a sample that is an object; `ShapeError` for a tensor with more than one value in a row.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { scanCategories } from 'rxjs-metrics';
 *
 * of(['cat', 'dog', null, 'dog'])
 *   .pipe(scanCategories())
 *   .subscribe(({ categories, weights, missing }) => console.log(categories[0], weights[0], missing)); // → dog 2 1
 * ```
 */
export function scanCategories(
  options?: ScanCategoriesOptions<never> & WithoutCallbacks,
): <T extends CategoryInput<T>>(source: Observable<T>) => Observable<CategoriesOf<T>>;
/** Counts what `select` picks from each input. */
export function scanCategories<T, Selected extends CategoryInput<Selected>, Group extends GroupKeys = never>(
  options: ScanCategoriesOptions<T> & Grouping<T, Group> & Selecting<T, Selected>,
): OperatorFunction<T, ByGroup<Group, CategoriesOf<Selected>>>;
/** Counts the field that `select` names. */
export function scanCategories<T, const Name extends NameIn<T>, Group extends GroupKeys = never>(
  options: ScanCategoriesOptions<T> & Grouping<T, Group> & SelectingByName<Name>,
): OperatorFunction<T, ByGroup<Group, CategoriesOf<FieldOf<T, Name>>>>;
/** Counts categories, with weights, masks, groups or resets that depend on the input. */
export function scanCategories<T extends CategoryInput<T>, Group extends GroupKeys = never>(
  options: ScanCategoriesOptions<T> & Grouping<T, Group>,
): OperatorFunction<T, ByGroup<Group, CategoriesOf<T>>>;
export function scanCategories(options?: unknown): OperatorFunction<never, unknown> {
  const rules = { ...without(scanRules, 'featureAxis', 'featureNames', 'nonFinite'), maxCategories: aCategoryLimit };
  return accumulate(
    'scanCategories',
    () => readSettings<CategoriesOption>(options, rules),
    (settings) => startScan(categoryStatistic(settings.maxCategories), settings),
  );
}
