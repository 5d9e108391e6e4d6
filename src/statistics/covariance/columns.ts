import { featureRows, valuesOf, type SnapshotTable } from '../../core/engine/index.js';
import type { Covariance } from './types.js';

export function covarianceColumns(stats: Covariance): SnapshotTable {
  const [mean, matrix] = [stats.mean, stats.covariance].map(valuesOf);
  const std = mean.map((_, feature) => Math.sqrt(matrix[feature * (mean.length + 1)]));
  return {
    title: 'Mean ± std',
    ...featureRows(stats, stats.mean),
    columns: [
      { name: 'count', values: mean.map(() => stats.count), isDetail: true },
      { name: 'mean', values: mean, role: 'centre' },
      { name: 'std', values: std, role: 'std' },
    ],
    details: { covariance: stats.covariance },
  };
}
