// How one column of a profile becomes features.
import { describe, rangeError, typeError } from '../core/checks/index.js';
import {
  categoryNames,
  compareCategories,
  flatQuantiles,
  isMissingCell,
  toCategory,
  toCategorySample,
  type CategoryColumn,
  type NumberColumn,
  type ProfileColumn,
} from '../statistics/index.js';
import { fitMinMax } from './min-max-scaler.js';
import { planOf, type Fit } from './plan.js';
import { fitRobust } from './robust-scaler.js';
import { fitStandard } from './standard-scaler.js';

/** By the mean and the std, by the median and the quartiles, or from the least and the greatest to 0 and 1. */
export type Scale = 'standard' | 'robust' | 'minMax';

export interface ColumnEncoder {
  readonly featureNames: readonly string[];
  /** Writes the features of a cell from `start` on, where all is 0 so far. */
  encode(cell: unknown, features: Float32Array, start: number): void;
}

function fitColumn(name: string, { moments, distribution }: NumberColumn, scale: Scale): Fit {
  const featureNames = [name];
  if (scale === 'robust') return fitRobust({ ...distribution, featureNames }, {}, "use scale: 'standard'");
  return (scale === 'minMax' ? fitMinMax : fitStandard)({ ...moments, featureNames }, {});
}

function numberEncoder(name: string, column: NumberColumn, scale: Scale): ColumnEncoder {
  if (column.moments.count === 0) throw rangeError('expected finite values, got none; leave it out of columns');
  const { affine } = planOf(fitColumn(name, column, scale), {});
  const [center, spread] = [affine.center[0], affine.spread[0]];
  const [[median]] = flatQuantiles(column.distribution, [0.5]);

  function readNumber(cell: unknown): number {
    if (isMissingCell(cell)) return median;
    if (typeof cell === 'number' || typeof cell === 'bigint' || typeof cell === 'boolean') return Number(cell);
    throw typeError(`expected a number, got ${describe(cell)}; convert it, or give null if it is missing`);
  }

  return {
    featureNames: [name],
    encode(cell, features, start) {
      features[start] = (readNumber(cell) - center) / spread;
      if (Number.isFinite(features[start])) return;
      throw rangeError(`expected a number that scales to a float32, got ${describe(cell)}; give null if it is missing`);
    },
  };
}

function categoryEncoder(name: string, { categories: counted }: CategoryColumn): ColumnEncoder {
  const { distinct, maxCategories } = counted;
  if (distinct > counted.categories.length) {
    throw rangeError(
      `expected at most the ${maxCategories} categories that the profile knows exactly, got about ${distinct}; ` +
        'leave it out of columns, or profile again with a larger maxCategories',
    );
  }
  const categories = [...counted.categories].sort(compareCategories);
  const places = new Map(categories.map((category, place) => [category, place]));
  const types = new Set(categories.map((category) => typeof category));

  return {
    featureNames: categoryNames(categories).map((category) => `${name}=${category}`),
    encode(cell, features, start) {
      if (isMissingCell(cell)) return;
      const category = toCategory(toCategorySample(cell))!;
      const place = places.get(category);
      if (place !== undefined) features[start + place] = 1;
      // 10001 for "10001" is a fault of the caller's, and no new category.
      else if (!types.has(typeof category)) {
        throw typeError(
          `expected a ${[...types].join(' or a ')}, as in the profile, got ${describe(cell)}; convert it`,
        );
      }
    },
  };
}

const NO_FEATURE = {
  date: 'dates; derive a number from them, such as the month',
  identifier: "identifiers; to use them, profile with types: {NAME: 'category'} or 'number'",
};

export function columnEncoder(name: string, column: ProfileColumn, scale: Scale): ColumnEncoder {
  if (column.type === 'number') return numberEncoder(name, column, scale);
  if (column.type === 'category') return categoryEncoder(name, column);
  const got = column.type ? NO_FEATURE[column.type].replace('NAME', () => JSON.stringify(name)) : 'only missing values';
  throw typeError(`expected numbers or categories, got ${got}; or leave it out of columns`);
}
