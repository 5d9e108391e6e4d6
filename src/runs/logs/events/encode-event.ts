import { PbfWriter } from 'pbf';
import { rangeError } from '../../../core/checks/index.js';
import type { LogEntry } from '../../log-entry.js';
import { EVENT, SUMMARY, VALUE } from './decode-event.js';
import { frameRecord } from './event-records.js';

/** The record that starts an event file. `time` is in ms since 1970. */
export function encodeFileVersion(time: number): Uint8Array {
  const pbf = new PbfWriter();
  pbf.writeDoubleField(EVENT.wallTime, time / 1000);
  pbf.writeStringField(EVENT.fileVersion, 'brain.Event:2');
  return frameRecord(pbf.finish());
}

/** An entry as one record. An event has no phase, so that goes before each tag: `batch/loss`. */
export function encodeEvent({ step, time, phase, metrics }: LogEntry, now: number): Uint8Array {
  if (!Number.isSafeInteger(step)) throw rangeError(`expected a whole step, as TensorBoard needs, got ${step}`);
  const prefix = phase ? `${phase}/` : '';
  const writeValue = ([name, value]: [string, number], pbf: PbfWriter): void => {
    pbf.writeStringField(VALUE.tag, prefix + name);
    // Always a float32 simple value: TensorBoard's default loader shows no float64 tensor.
    pbf.writeFloatField(VALUE.simpleValue, value);
  };
  const writeSummary = (values: [string, number][], pbf: PbfWriter): void => {
    for (const value of values) pbf.writeMessage(SUMMARY.value, writeValue, value);
  };
  const pbf = new PbfWriter();
  pbf.writeDoubleField(EVENT.wallTime, (time ?? now) / 1000);
  pbf.writeVarintField(EVENT.step, step);
  pbf.writeMessage(EVENT.summary, writeSummary, Object.entries(metrics));
  return frameRecord(pbf.finish());
}
