import { featureRows, valuesOf, type Column, type SnapshotTable } from '../../core/engine/index.js';
import type { Moments } from './types.js';

export function momentsColumns(stats: Moments): SnapshotTable {
  const columns: Column[] = [
    { name: 'count', values: valuesOf(stats.counts), isDetail: true },
    { name: 'mean', values: valuesOf(stats.mean), role: 'centre' },
    { name: 'std', values: valuesOf(stats.std), role: 'std' },
    { name: 'min', values: valuesOf(stats.min), role: 'low' },
    { name: 'max', values: valuesOf(stats.max), role: 'high' },
  ];
  for (const name of ['skewness', 'kurtosis'] as const) {
    if (stats[name] !== undefined) columns.push({ name, values: valuesOf(stats[name]), isDetail: true });
  }
  return { title: 'Mean ± std and range', ...featureRows(stats, stats.counts), columns };
}
