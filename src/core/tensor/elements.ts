import { describe, rangeError, typeError } from '../checks/index.js';
import type { TypedArray } from './types.js';

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && 'length' in value;
}

/** One element of a tensor as a number. A gap is NaN, never 0. */
export function toNumber(element: unknown): number {
  if (typeof element === 'number') return element;
  if (typeof element === 'boolean') return Number(element);
  if (element === null || element === undefined) return NaN;
  if (typeof element !== 'bigint') {
    throw typeError(`expected a tensor of numbers, got the element ${describe(element)}; convert it to a number`);
  }
  const number = Number(element);
  if (Number.isFinite(number) && BigInt(number) === element) return number;
  throw rangeError(`expected integers that float64 holds exactly, got ${element}; round them with Number()`);
}

/** The value of an IEEE 754 binary16 bit pattern. */
export function fromFloat16Bits(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  if (exponent === 0) return sign * fraction * 2 ** -24;
  if (exponent === 0x1f) return fraction === 0 ? sign * Infinity : NaN;
  return (sign * (0x400 + fraction) * (1 << exponent)) / 2 ** 25;
}
