import { isObject } from '../core/checks/index.js';
import { featureRows, valuesOf, type Column, type SnapshotTable } from '../core/engine/index.js';
import { sidesOf } from './drift-sides.js';
import type { DistributionDrift, Drift } from './drift.js';

/** Whether it is what `detectDrift` emits. */
export const isDrift = (value: unknown): value is Drift =>
  isObject(value) && typeof value.drifted === 'boolean' && Array.isArray(value.features) && 'scores' in value;

/** A verdict as a table, for Prometheus and the dashboard. */
export function driftColumns(drift: Drift & Partial<DistributionDrift>): SnapshotTable {
  const scores = valuesOf(drift.scores).slice();
  const alarms = new Float64Array(scores.length);
  for (const feature of drift.features) alarms[feature] = 1;
  const columns: Column[] = [
    { name: 'alarm', values: alarms, isDetail: true },
    { name: 'score', values: scores, heading: 'Distance', role: 'line' },
  ];
  if (drift.pValues !== undefined) {
    columns.push({ name: 'pValue', values: valuesOf(drift.pValues).slice(), heading: 'p-value' });
  }
  return { title: 'Drift', ...featureRows(sidesOf(drift)?.reference ?? {}, drift.scores), columns };
}
