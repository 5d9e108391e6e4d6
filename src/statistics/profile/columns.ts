import { maskValue } from '../../core/checks/index.js';
import type { Cell, Column, SnapshotTable } from '../../core/engine/index.js';
import { categoryNames } from '../categories/index.js';
import { flatQuantiles } from '../ranks/quantile.js';
import type { Profile, ProfileColumn } from './types.js';

type Cells = Readonly<Record<string, Cell>>;

function cellsOf(name: string, column: ProfileColumn): Cells {
  if (column.type === 'number') {
    const { mean, std, min, max } = column.moments;
    return { mean, std, min, p50: flatQuantiles(column.distribution, [0.5])[0][0], max };
  }
  if (column.type === 'category') {
    const { distinct, categories, weights } = column.categories;
    return { distinct, top: maskValue(name, categoryNames(categories)[0]), topCount: weights[0] };
  }
  if (column.type === 'date') return { earliest: column.earliest, latest: column.latest };
  return column.type === 'identifier' ? { distinct: column.distinct } : {};
}

const COLUMNS: readonly Omit<Column, 'values'>[] = [
  { name: 'type' },
  { name: 'missing' },
  { name: 'mean' },
  { name: 'std' },
  { name: 'min', isDetail: true },
  { name: 'p50', heading: 'Median', isDetail: true },
  { name: 'max', isDetail: true },
  { name: 'distinct' },
  { name: 'top' },
  { name: 'topCount', isDetail: true },
  { name: 'earliest', isDetail: true },
  { name: 'latest', isDetail: true },
];

export function profileColumns(profile: Profile): SnapshotTable {
  const rows = Object.entries(profile.columns).map(([name, column]): Cells => ({
    type: column.type,
    missing: column.missing,
    ...cellsOf(name, column),
  }));
  const columns = COLUMNS.map((column) => ({ ...column, values: rows.map((row) => row[column.name]) }));
  return {
    title: 'Profile',
    noun: 'column',
    shape: [rows.length],
    names: categoryNames(Object.keys(profile.columns)),
    columns: columns.filter(({ values }) => values.some((value) => value !== undefined)),
    headline: [{ name: 'count', value: profile.count }],
  };
}
