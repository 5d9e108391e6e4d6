import { valuesOf, type Column } from '../../../core/engine/index.js';
import { driftColumns } from '../../../drift/columns.js';
import { sidesOf } from '../../../drift/drift-sides.js';
import type { Drift } from '../../../drift/verdict.js';
import type { Distribution, Moments } from '../../../statistics/index.js';
import { plainTable, type DashboardTable, type Focus } from '../dashboard-table.js';
import { comparisonPanel } from '../density-panels.js';
import type { Panel } from '../panels.js';
import { massesOfBins } from './quantiles.js';

/** In the reference's units. */
function momentColumns(reference: Moments, present: Moments): Column[] {
  const scaled = (field: Moments['mean']): Float64Array =>
    valuesOf(field).map((value) => value * (reference.inputScale ?? 1));
  return [
    { name: 'referenceMean', values: valuesOf(reference.mean) },
    { name: 'mean', values: scaled(present.mean) },
    { name: 'referenceStd', values: valuesOf(reference.std) },
    { name: 'std', values: scaled(present.std) },
  ];
}

/** The features by distance, and the reference beside the present where both are known. */
export function tabulateDrift(drift: Drift): DashboardTable {
  const drifted = new Set(drift.features);
  const sides = sidesOf(drift);
  const table = driftColumns(drift);
  const columns: Column[] = [...table.columns];
  if (sides?.reference.kind === 'moments') {
    columns.push(...momentColumns(sides.reference as Moments, sides.present() as Moments));
  }
  function panels({ feature }: Focus): Panel[] {
    if (sides === undefined || !['distribution', 'quantiles'].includes(sides.reference.kind)) return [];
    const [before, now] = [sides.reference, sides.present()].map((side) => massesOfBins(side as Distribution, feature));
    return [comparisonPanel(before, now)];
  }
  return {
    ...plainTable('drift', { ...table, columns }),
    rankedBy: 'Distance',
    faultOf: (feature) => (drifted.has(feature) ? 'drifted' : undefined),
    panels,
  };
}
