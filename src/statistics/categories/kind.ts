import { isObject } from '../../core/checks/index.js';
import {
  checkStored,
  storedField,
  storedSetting,
  storedWeights,
  type Kind,
  type StoredFields,
} from '../../core/engine/index.js';
import { CUT_TEXT_LENGTH, isCategory } from './category.js';
import { categoriesColumns } from './columns.js';
import { HIGHEST_REGISTER, REGISTERS } from './distinct.js';
import { countedOf, snapshotCategories, summaryOf } from './snapshot.js';
import { aCategoryLimit, categoryStatistic } from './statistic.js';
import type { Categories, Category } from './types.js';

/** JSON has no infinity, and the string would be another category. */
const spell = (category: Category): unknown =>
  category === Infinity || category === -Infinity ? { number: String(category) } : category;

function readCategory(json: unknown): Category {
  if (isObject(json) && (json.number === 'Infinity' || json.number === '-Infinity')) return Number(json.number);
  const fits = typeof json === 'string' ? json.length <= CUT_TEXT_LENGTH : isCategory(json);
  checkStored(fits, 'categories', `numbers, booleans or strings of up to ${CUT_TEXT_LENGTH} characters`, json);
  return json as Category;
}

function readCategories(details: unknown, length: number): Category[] {
  const list = isObject(details) ? details.categories : undefined;
  checkStored(Array.isArray(list) && list.length === length, 'categories', `a list of ${length}`, list);
  const categories = (list as unknown[]).map(readCategory);
  checkStored(new Set(categories).size === length, 'categories', 'all different', list);
  return categories;
}

function readRegisters(fields: StoredFields): Uint8Array | undefined {
  const [length] = storedField(fields, 'registerCount', 1);
  checkStored(length === 0 || length === REGISTERS, 'registerCount', `0 or ${REGISTERS}`, length);
  const registers = storedWeights(fields, 'registers', length);
  const misfit = registers.find((value) => !Number.isInteger(value) || value > HIGHEST_REGISTER);
  checkStored(misfit === undefined, 'registers', `whole numbers up to ${HIGHEST_REGISTER}`, misfit);
  return length === 0 ? undefined : Uint8Array.from(registers);
}

export const categoriesKind: Kind<Categories> = {
  name: 'categories',
  columns: categoriesColumns,
  statisticOf: ({ maxCategories }) => categoryStatistic(maxCategories),
  detailsOf: ({ categories }) => ({ categories: categories.map(spell) }),

  pack(snapshot) {
    const { weights, errors, registers = [] } = countedOf(snapshot);
    return {
      count: Float64Array.of(snapshot.count),
      missing: Float64Array.of(snapshot.missing),
      // For readers in other languages; ours counts again.
      distinct: Float64Array.of(snapshot.distinct),
      maxError: Float64Array.of(snapshot.maxError),
      maxCategories: Float64Array.of(snapshot.maxCategories),
      categoryCount: Float64Array.of(weights.length),
      weights: Float64Array.from(weights),
      errors: Float64Array.from(errors),
      registerCount: Float64Array.of(registers.length),
      registers: Float64Array.from(registers),
    };
  },

  unpack(fields, layout, _skipped, details) {
    const single = (name: string): number => storedWeights(fields, name, 1)[0];
    const [maxCategories, length] = [storedSetting(fields, 'maxCategories', aCategoryLimit), single('categoryCount')];
    checkStored(layout.shape.length === 0, 'shape', '[]', layout.shape);
    checkStored(length <= maxCategories, 'categoryCount', 'at most "maxCategories"', length);
    const counted = {
      categories: readCategories(details, length),
      weights: Array.from(storedWeights(fields, 'weights', length)),
      errors: Array.from(storedWeights(fields, 'errors', length)),
      maxError: single('maxError'),
      registers: readRegisters(fields),
    };
    return snapshotCategories(summaryOf(maxCategories, single('count'), single('missing'), counted), layout);
  },
};
