import { featureRows, valuesOf, type SnapshotTable } from '../../core/engine/index.js';
import type { Histogram } from './types.js';

export const histogramColumns = (stats: Histogram): SnapshotTable => ({
  title: 'Counts',
  ...featureRows(stats, stats.counts),
  columns: [
    { name: 'count', values: valuesOf(stats.counts) },
    { name: 'below', values: valuesOf(stats.below), heading: 'Below all' },
    { name: 'above', values: valuesOf(stats.above), heading: 'Above all' },
    { name: 'nan', values: valuesOf(stats.nan), heading: 'NaN' },
  ],
  details: { edges: stats.edges, bins: stats.bins },
});
