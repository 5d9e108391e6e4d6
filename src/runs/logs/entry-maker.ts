import {
  aFiniteNumber,
  checkValue,
  describe,
  isObject,
  keyPlace,
  setField,
  typeError,
} from '../../core/checks/index.js';
import type { LogEntry } from '../log-entry.js';
import { EntryBuilder } from './entry-builder.js';

/** What can be written to a log: an entry, a number, or a flat record of numbers such as `{step, loss}`. */
export type Loggable<Value> =
  LogEntry | number | (object & { readonly [Key in keyof Value]: number | boolean | null | undefined });

/** Gives a function that checks the values of one stream and makes entries of them, as the rows of a file become. */
export function entryMaker(): (value: unknown) => LogEntry | undefined {
  const builder = new EntryBuilder({});
  return (value) => {
    if (value === null || value === undefined) return undefined;
    if (isObject(value) && isObject(value.metrics)) return checkEntry(value, value.metrics);
    const record = typeof value === 'number' ? { value } : value;
    if (!isObject(record)) {
      throw typeError(`expected a log entry, a number or a record of numbers, got ${describe(value)}`);
    }
    for (const [name, metric] of Object.entries(toMetrics(record))) builder.number(builder.field(name), metric);
    return builder.finish();
  };
}

function checkEntry(entry: Record<string, unknown>, metrics: Record<string, unknown>): LogEntry {
  checkValue('step', entry.step, aFiniteNumber);
  for (const name of ['epoch', 'time', 'size']) {
    if (entry[name] !== undefined) checkValue(name, entry[name], aFiniteNumber);
  }
  if (entry.phase !== undefined && typeof entry.phase !== 'string') {
    throw typeError(`expected phase to be a string, got ${describe(entry.phase)}`);
  }
  return { ...(entry as unknown as LogEntry), metrics: toMetrics(metrics) };
}

function toMetrics(record: Record<string, unknown>): Record<string, number> {
  const metrics: Record<string, number> = {};
  for (const [name, field] of Object.entries(record)) {
    if (field === null || field === undefined) continue;
    if (typeof field !== 'number' && typeof field !== 'boolean') {
      throw typeError(`${keyPlace(name)}: expected a number, got ${describe(field)}; map the values to numbers first`);
    }
    setField(metrics, name, Number(field));
  }
  return metrics;
}
