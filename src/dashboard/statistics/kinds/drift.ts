import { isSecretName } from '../../../core/checks/index.js';
import { valuesOf, type Column } from '../../../core/engine/index.js';
import { driftColumns } from '../../../drift/columns.js';
import { sidesOf, type DriftSides } from '../../../drift/drift-sides.js';
import type { Drift, DriftCause } from '../../../drift/verdict.js';
import type { Categories, Distribution, Moments, QuantileSource } from '../../../statistics/index.js';
import { formatShare } from '../../series/format.js';
import { plainTable, type DashboardTable, type Focus } from '../dashboard-table.js';
import { comparisonPanel, type SideNames } from '../density-panels.js';
import type { Mass } from '../masses.js';
import type { Panel } from '../panels.js';
import { sharesPanel } from './categories.js';
import { massesOfBins } from './quantiles.js';

const SIDES: SideNames = ['Reference', 'Present'];

const CAUSES: Readonly<Record<DriftCause, string>> = {
  shape: 'a change of distribution',
  shares: 'a change of shares',
  missing: 'missing values',
  mean: 'a shift of the mean',
  spread: 'a change of spread',
  'non-finite': 'non-finite values',
};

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

/** The values of a table's column, whose distribution knows nothing of the share of rows that lack one. */
export function massesOfColumn(values: QuantileSource | undefined, feature: number, missing: number): Mass[] {
  const present = values ? massesOfBins(values, feature).filter(([from]) => Number.isFinite(from)) : [];
  const weight = present.reduce((sum, [, , own]) => sum + own, 0);
  return [...present, [NaN, NaN, weight > 0 ? (weight * missing) / (1 - missing) : missing]];
}

function panelsOf(sides: DriftSides, focus: Focus): Panel[] {
  const { feature = 0 } = focus;
  if ('reference' in sides) {
    if (!['distribution', 'quantiles'].includes(sides.reference.kind)) return [];
    const both = [sides.reference, sides.present()].map((side) => massesOfBins(side as Distribution, feature));
    return [comparisonPanel(both, SIDES)];
  }
  const both = sides.columnOf(feature);
  const missing = sides.missingOf?.(feature) ?? both.map((side) => (side as Categories).missing / side!.count);
  if (both[0].kind === 'distribution') {
    const masses = [0, 1].map((side) => massesOfColumn(both[side] as Distribution, 0, missing[side] || 0));
    return [comparisonPanel(masses, SIDES)];
  }
  if (isSecretName(focus.labelOf(feature))) return [];
  const facts = SIDES.map((side, at) => [`${side}: missing`, formatShare(missing[at] || 0)] as const);
  return [
    { ...sharesPanel(both as readonly Categories[], SIDES, focus), facts: missing.some(Boolean) ? facts : undefined },
  ];
}

/** The features by distance, and the reference beside the present where both are known. */
export function tabulateDrift(drift: Drift): DashboardTable {
  const causes = new Map(drift.features.map((feature, place) => [feature, CAUSES[drift.causes[place]]]));
  const sides = sidesOf(drift);
  const table = driftColumns(drift);
  const columns: Column[] = table.columns.filter(({ name }) => name !== 'cause');
  if (sides !== undefined && 'reference' in sides && sides.reference.kind === 'moments') {
    columns.push(...momentColumns(sides.reference as Moments, sides.present() as Moments));
  }
  return {
    ...plainTable('drift', { ...table, columns }),
    order: '-Distance',
    faultOf: (feature) => (causes.has(feature) ? 'drifted' : undefined),
    causeOf: (feature) => causes.get(feature),
    featurePanels: (focus) => (sides === undefined ? [] : panelsOf(sides, focus)),
  };
}
