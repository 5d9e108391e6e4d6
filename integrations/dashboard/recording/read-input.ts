import { describe, isObject, keyPlace, locate, rangeError, shapeError, typeError } from '../../../src/checks/index.js';
import { classificationMetrics, isSnapshot, type Snapshot } from '../../../src/statistics/index.js';
import { isRecord, isTensor, readValue, shapeText, sizeOf } from '../../../src/tensor/index.js';

/** One input of a stream, in the one form that is recorded. */
export interface Reading {
  readonly step: number;
  readonly epoch?: number;
  readonly phase?: string;
  readonly fields: readonly (readonly [name: string, value: number | Snapshot])[];
}

const ADVICE = 'pick what to show with map()';

function readField(field: unknown): number | Snapshot {
  if (typeof field === 'number') return field;
  if (isSnapshot(field)) {
    if (field.kind === 'classification') return classificationMetrics(field).accuracy;
    if (field.kind === 'distribution') return field.count;
    if (field.kind === 'regression') return readField(field.rmse);
    return field.kind === 'custom' ? readField(field.value) : field;
  }
  if (typeof field !== 'boolean' && !isTensor(field)) {
    throw typeError(`expected a number or a snapshot, got ${describe(field)}; ${ADVICE}`);
  }
  const value = readValue(field);
  if (typeof value === 'number') return value;
  if (sizeOf(value.shape) === 1) return value.data[value.offset];
  const got = `a tensor of shape ${shapeText(value.shape)}`;
  throw shapeError(`expected a number or a snapshot, got ${got}; pipe it through scanMoments(), or ${ADVICE}`);
}

function readFields(record: Record<string, unknown>, except: readonly string[] = []): Reading['fields'] {
  const fields: [string, number | Snapshot][] = [];
  for (const key of Object.keys(record)) {
    if (record[key] === undefined || record[key] === null || except.includes(key)) continue;
    try {
      fields.push([key, readField(record[key])]);
    } catch (error) {
      throw locate(error, keyPlace(key));
    }
  }
  return fields;
}

/** A bare number or snapshot takes the name of its stream, and an input with no step takes its index. */
export function readInput(input: unknown, index: number, stream: string): Reading {
  if (input === undefined || input === null) return { step: index, fields: [] };
  if (!isRecord(input) || isSnapshot(input)) return { step: index, fields: [[stream, readField(input)]] };
  const { step, epoch, phase, metrics } = input;
  if (typeof step !== 'number') return { step: index, fields: readFields(input) };
  if (!Number.isFinite(step)) throw rangeError(`expected a finite step, got ${step}`);
  return {
    step,
    epoch: Number.isFinite(epoch) ? (epoch as number) : undefined,
    phase: typeof phase === 'string' ? phase : undefined,
    fields: isObject(metrics) ? readFields(metrics) : readFields(input, ['step', 'epoch', 'phase']),
  };
}
