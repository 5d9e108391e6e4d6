import { describe, shapeError, typeError } from '../core/checks/index.js';
import { isRecord, readValue, shapeText } from '../core/tensor/index.js';

/** Reads a number, a boolean or a tensor of rank 0. `advice` says how to get one from anything larger. */
export function readNumber(value: unknown, advice: string): number {
  if (typeof value === 'number') return value;
  if (isRecord(value)) throw typeError(`expected a number, got ${describe(value)}; ${advice}`);
  const read = readValue(value);
  if (typeof read === 'number') return read;
  throw shapeError(`expected a number, got a tensor of shape ${shapeText(read.shape)}; ${advice}`);
}
