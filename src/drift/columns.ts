import { isObject } from '../core/checks/index.js';
import { featureRows, valuesOf, type Column, type SnapshotTable } from '../core/engine/index.js';
import type { Drift } from './verdict.js';

/** Whether it is what `detectDrift` emits. */
export const isDrift = (value: unknown): value is Drift =>
  isObject(value) &&
  typeof value.drifted === 'boolean' &&
  Array.isArray(value.features) &&
  Array.isArray(value.causes) &&
  'scores' in value;

/** A verdict as a table, for Prometheus and the dashboard. */
export function driftColumns(drift: Drift): SnapshotTable {
  const scores = valuesOf(drift.scores).slice();
  const alarms = new Float64Array(scores.length);
  const causes = new Array<string | undefined>(scores.length).fill(undefined);
  drift.features.forEach((feature, place) => {
    alarms[feature] = 1;
    causes[feature] = drift.causes[place];
  });
  const columns: Column[] = [
    { name: 'alarm', values: alarms, isDetail: true },
    { name: 'score', values: scores, heading: 'Distance', role: 'line' },
    { name: 'pValue', values: valuesOf(drift.pValues).slice(), heading: 'p-value' },
    { name: 'cause', values: causes, heading: 'Change' },
  ];
  return { title: 'Drift', ...featureRows(drift, drift.scores), columns };
}
