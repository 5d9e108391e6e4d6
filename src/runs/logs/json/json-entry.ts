import { isObject, setField } from '../../../core/checks/index.js';
import { fromJson } from '../../../formats/text/index.js';
import type { LogEntry } from '../../log-entry.js';
import { decodeSnapshots, holdsSnapshots } from './json-snapshots.js';

/** A number as JSON. Those that JSON lacks are strings, so that any parser can read the line. */
function numberJson(value: number): string {
  if (!Number.isFinite(value)) return `"${value}"`;
  return Object.is(value, -0) ? '-0.0' : String(value);
}

/** The line that `writeLog` writes. Metrics have an object of their own, so that one may be named `step` or `time`. */
export function encodeJsonEntry(entry: LogEntry): string {
  let line = `{"step":${numberJson(entry.step)}`;
  for (const name of ['epoch', 'time', 'size'] as const) {
    if (entry[name] !== undefined) line += `,"${name}":${numberJson(entry[name])}`;
  }
  if (entry.phase !== undefined) line += `,"phase":${JSON.stringify(entry.phase)}`;
  const metrics = Object.entries(entry.metrics).map(([name, value]) => `${JSON.stringify(name)}:${numberJson(value)}`);
  return `${line},"metrics":{${metrics.join(',')}}}\n`;
}

/** The entry that a record is, if `writeLog` or `recordRun` could have written it. The record is changed in place. */
export function decodeJsonEntry(record: Record<string, unknown>, onlyNumbers = false): LogEntry | undefined {
  const { metrics } = record;
  if (!isObject(metrics) || !Number.isFinite(record.step)) return undefined;
  let hasSnapshots = false;
  for (const key of Object.keys(record)) {
    const isNumber = key === 'step' || key === 'epoch' || key === 'time' || key === 'size';
    if (
      key !== 'metrics' &&
      !(isNumber ? Number.isFinite(record[key]) : key === 'phase' && typeof record[key] === 'string')
    ) {
      if (!holdsSnapshots(key, record[key])) return undefined;
      hasSnapshots = true;
    }
  }
  for (const name of Object.keys(metrics)) {
    const value = fromJson(metrics[name]);
    if (typeof value !== 'number') return undefined;
    setField(metrics, name, value);
  }
  if (hasSnapshots) decodeSnapshots(record, !onlyNumbers);
  return record as unknown as LogEntry;
}
