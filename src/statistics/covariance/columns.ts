import { featureRows, valuesOf, type SnapshotTable } from '../../core/engine/index.js';
import type { Covariance } from './types.js';

export const covarianceColumns = (stats: Covariance): SnapshotTable => ({
  title: 'Mean ± std',
  ...featureRows(stats, stats.mean),
  columns: [
    { name: 'count', values: valuesOf(stats.counts), isDetail: true },
    { name: 'mean', values: valuesOf(stats.mean), role: 'centre' },
    { name: 'std', values: valuesOf(stats.std), role: 'std' },
  ],
  details: { covariance: stats.covariance },
});
