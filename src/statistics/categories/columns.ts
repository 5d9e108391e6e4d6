import type { SnapshotTable } from '../../core/engine/index.js';
import { categoryNames } from './category.js';
import type { Categories } from './types.js';

export const categoriesColumns = (stats: Categories): SnapshotTable => ({
  title: 'Categories',
  noun: 'category',
  shape: [stats.categories.length],
  names: categoryNames(stats.categories),
  isRanked: true,
  columns: [
    { name: 'count', values: stats.weights },
    { name: 'share', values: stats.weights.map((weight) => weight / stats.count) },
  ],
  headline: [
    { name: 'count', value: stats.count },
    { name: 'distinct', value: stats.distinct },
    { name: 'missing', value: stats.missing },
    { name: 'maxError', value: stats.maxError },
  ],
});
