import { valuesOf, type Column, type SnapshotBase } from '../../../core/engine/index.js';
import { driftColumns } from '../../../drift/columns.js';
import { sidesOf, type DriftSides } from '../../../drift/drift-sides.js';
import { categorySharesOf } from '../../../drift/judge-categories.js';
import type { Drift } from '../../../drift/verdict.js';
import { categoryNames, type Categories, type Distribution, type Moments } from '../../../statistics/index.js';
import { plainTable, type DashboardTable, type Focus } from '../dashboard-table.js';
import { comparisonPanel } from '../density-panels.js';
import { ROWS_PER_PAGE, type ListPanel, type Panel } from '../panels.js';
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

/** The categories that rose or fell most. */
function sharesPanel(reference: Categories, present: Categories, isWhole: boolean): ListPanel {
  const sides = [reference, present].map((side) => categorySharesOf(side).listed);
  const categories = [...new Set([...reference.categories, ...present.categories])];
  const change = ({ values: [before, now] }: { values: number[] }): number => Math.abs(now - before);
  const rows = categoryNames(categories)
    .map((label, place) => ({ label, values: sides.map((side) => side.get(categories[place])?.share ?? 0) }))
    .sort((first, second) => change(second) - change(first))
    .slice(0, isWhole ? undefined : ROWS_PER_PAGE);
  return {
    type: 'list',
    title: 'Reference and present',
    note: rows.length < categories.length ? `The ${rows.length} largest changes of ${categories.length}` : undefined,
    noun: 'category',
    columns: [{ heading: 'Reference share' }, { heading: 'Share' }],
    rows,
    start: 0,
    total: rows.length,
    isChoosable: false,
  };
}

function binsPanel(reference: SnapshotBase, present: SnapshotBase, feature: number | undefined): Panel {
  const [before, now] = [reference, present].map((side) => massesOfBins(side as Distribution, feature));
  return comparisonPanel(before, now);
}

function panelsOf(sides: DriftSides, { feature, isWhole }: Focus): Panel[] {
  if ('reference' in sides) {
    const hasBins = ['distribution', 'quantiles'].includes(sides.reference.kind);
    return hasBins ? [binsPanel(sides.reference, sides.present(), feature)] : [];
  }
  // The columns of a table cannot be shown together.
  const [reference, present] = feature === undefined ? [] : sides.columnOf(feature);
  if (reference === undefined || present === undefined) return [];
  if (reference.kind === 'distribution') return [binsPanel(reference, present, 0)];
  return [sharesPanel(reference, present as Categories, isWhole)];
}

/** The features by distance, and the reference beside the present where both are known. */
export function tabulateDrift(drift: Drift): DashboardTable {
  const drifted = new Set(drift.features);
  const sides = sidesOf(drift);
  const table = driftColumns(drift);
  const columns: Column[] = [...table.columns];
  if (sides !== undefined && 'reference' in sides && sides.reference.kind === 'moments') {
    columns.push(...momentColumns(sides.reference as Moments, sides.present() as Moments));
  }
  return {
    ...plainTable('drift', { ...table, columns }),
    rankedBy: 'Distance',
    faultOf: (feature) => (drifted.has(feature) ? 'drifted' : undefined),
    panels: (focus) => (sides === undefined ? [] : panelsOf(sides, focus)),
  };
}
