import type { SnapshotTable } from '../../core/engine/index.js';
import type { PairedComparison } from './types.js';

export const comparisonColumns = (stats: PairedComparison): SnapshotTable => ({
  title: 'Difference, b − a',
  noun: 'comparison',
  shape: [],
  isByFeature: true,
  columns: [
    { name: 'count', values: [stats.count], isDetail: true },
    { name: 'meanA', values: [stats.meanA], heading: 'a' },
    { name: 'meanB', values: [stats.meanB], heading: 'b' },
    { name: 'difference', values: [stats.difference], role: 'centre' },
    { name: 'low', values: [stats.low], role: 'low' },
    { name: 'high', values: [stats.high], role: 'high' },
    { name: 'pValue', values: [stats.pValue], heading: 'p' },
    { name: 'wins', values: [stats.wins], isDetail: true },
    { name: 'losses', values: [stats.losses], isDetail: true },
    { name: 'ties', values: [stats.ties], isDetail: true },
    { name: 'higher', values: [stats.higher] },
  ],
});
