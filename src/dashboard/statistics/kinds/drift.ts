import { valuesOf, type Column } from '../../../core/engine/index.js';
import { driftColumns } from '../../../drift/columns.js';
import { sidesOf } from '../../../drift/drift-sides.js';
import type { Drift } from '../../../drift/drift.js';
import type { Distribution, Moments } from '../../../statistics/index.js';
import { plainTable, type DashboardTable, type Focus } from '../dashboard-table.js';
import { comparisonPanel } from '../density-panels.js';
import type { Panel } from '../panels.js';
import { massesOfBins } from './quantiles.js';

/** The features by distance, and the reference beside the present where both are known. */
export function tabulateDrift(drift: Drift): DashboardTable {
  const drifted = new Set(drift.features);
  const { reference, present, presentMeans } = sidesOf(drift) ?? {};
  const table = driftColumns(drift);
  const columns: Column[] = [...table.columns];
  if (presentMeans !== undefined) {
    columns.push({ name: 'referenceMean', values: valuesOf((reference as Moments).mean) });
    columns.push({ name: 'mean', values: presentMeans.slice() });
  }
  function panels({ feature }: Focus): Panel[] {
    if (reference === undefined || present === undefined) return [];
    const [before, now] = [reference, present].map((side) => massesOfBins(side as Distribution, feature));
    return [comparisonPanel(before, now)];
  }
  return {
    ...plainTable('drift', { ...table, columns }),
    rankedBy: 'Distance',
    faultOf: (feature) => (drifted.has(feature) ? 'drifted' : undefined),
    panels,
  };
}
