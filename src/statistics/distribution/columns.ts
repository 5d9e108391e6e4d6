import { valuesOf, type SnapshotTable } from '../../core/engine/index.js';
import { quantilesColumns } from '../quantiles/columns.js';
import type { Distribution } from './types.js';

export function distributionColumns(stats: Distribution): SnapshotTable {
  const table = quantilesColumns(stats);
  const nonFinite = { name: 'nonFinite', values: valuesOf(stats.nonFinite), isDetail: true };
  return { ...table, columns: [...table.columns, nonFinite] };
}
