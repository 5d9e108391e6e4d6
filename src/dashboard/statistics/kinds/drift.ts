import { isObject } from '../../../core/checks/index.js';
import type { Moments, Ranked } from '../../../statistics/index.js';
import type { DistributionDrift, Drift } from '../../../drift/drift.js';
import { sidesOf } from '../../../drift/drift-sides.js';
import type { Column, Panel } from '../panels.js';
import { comparisonPanel } from '../density-panels.js';
import type { Depiction, Focus } from '../depiction.js';
import { valuesOf } from '../values-of.js';
import { rankedMasses } from './ranked.js';

/** Whether it is what `detectDrift` emits. */
export const isDrift = (value: unknown): value is Drift =>
  isObject(value) && typeof value.drifted === 'boolean' && Array.isArray(value.features) && 'scores' in value;

/** The features by distance, and the reference beside the present where both are known. */
export function depictDrift(drift: Drift & Partial<DistributionDrift>): Depiction {
  const scores = valuesOf(drift.scores);
  const drifted = new Set(drift.features);
  const { reference, present, presentMeans } = sidesOf(drift) ?? {};
  const columns: [Column, unknown][] = [[{ heading: 'Distance', role: 'line' }, drift.scores]];
  if (drift.pValues !== undefined) columns.push([{ heading: 'p-value' }, drift.pValues]);
  if (presentMeans !== undefined) {
    columns.push([{ heading: 'Reference mean' }, (reference as Moments).mean], [{ heading: 'Mean' }, presentMeans]);
  }
  function panels({ feature }: Focus): Panel[] {
    if (reference === undefined || present === undefined) return [];
    const [before, now] = [reference, present].map((side) => rankedMasses(side as Ranked, feature));
    return [comparisonPanel(before, now)];
  }
  return {
    kind: 'drift',
    subject: 'Drift',
    noun: 'feature',
    features: scores.length,
    names: reference?.featureNames,
    columns: columns.map(([column]) => column),
    figures: columns.map(([, figure]) => valuesOf(figure).slice()),
    rankedBy: 'Distance',
    faultOf: (feature) => (drifted.has(feature) ? 'drifted' : undefined),
    panels,
  };
}
