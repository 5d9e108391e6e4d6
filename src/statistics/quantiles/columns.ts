import { featureRows, valuesOf, type SnapshotTable } from '../../core/engine/index.js';
import type { Distribution } from '../distribution/types.js';
import { flatQuantiles } from '../ranks/quantile.js';
import type { Quantiles } from './types.js';

export function quantilesColumns(stats: Quantiles | Distribution): SnapshotTable {
  const [p5, p25, p50, p75, p95] = flatQuantiles(stats, [0.05, 0.25, 0.5, 0.75, 0.95]);
  return {
    title: 'Quantiles',
    ...featureRows(stats, stats.counts),
    columns: [
      { name: 'count', values: valuesOf(stats.counts), isDetail: true },
      { name: 'min', values: valuesOf(stats.min), isDetail: true },
      { name: 'p5', values: p5, heading: '5 %', role: 'low' },
      { name: 'p25', values: p25, heading: '25 %', role: 'innerLow' },
      { name: 'p50', values: p50, heading: 'Median', role: 'centre' },
      { name: 'p75', values: p75, heading: '75 %', role: 'innerHigh' },
      { name: 'p95', values: p95, heading: '95 %', role: 'high' },
      { name: 'max', values: valuesOf(stats.max), isDetail: true },
    ],
  };
}
