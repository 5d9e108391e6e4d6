import { formatError } from '../../core/checks/index.js';
import { fromFloat16Bits, type NumberArray, type TypedArray } from '../../core/tensor/index.js';

/** The width in bytes of each type of element that files hold. */
export const ELEMENT_BYTES = {
  float64: 8,
  float32: 4,
  float16: 2,
  bfloat16: 2,
  int64: 8,
  uint64: 8,
  int32: 4,
  uint32: 4,
  int16: 2,
  uint16: 2,
  int8: 1,
  uint8: 1,
  bool: 1,
} as const;

export type ElementType = keyof typeof ELEMENT_BYTES;

/** How a file stores each element. */
export interface Encoding {
  readonly type: ElementType;
  readonly littleEndian: boolean;
}

const NATIVE_ARRAYS = {
  float64: Float64Array,
  float32: Float32Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int8: Int8Array,
  uint8: Uint8Array,
};

const isHostLittleEndian = (): boolean => new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;

/**
 * The numbers in `bytes`, which must start its buffer. It is overwritten, and where the width stays the same the result
 * shares its memory. 16-bit floats become float32, 64-bit integers float64, and booleans 0 or 1.
 */
export function decodeElements(bytes: Uint8Array, { type, littleEndian }: Encoding): NumberArray {
  const buffer = bytes.buffer as ArrayBuffer;
  const count = bytes.length / ELEMENT_BYTES[type];
  if (littleEndian !== isHostLittleEndian()) reverseEach(bytes, ELEMENT_BYTES[type]);
  switch (type) {
    case 'float16':
      return widenFloat16(new Uint16Array(buffer, 0, count));
    case 'bfloat16':
      return new Float32Array(new Uint32Array(new Uint16Array(buffer, 0, count)).map((bits) => bits << 16).buffer);
    case 'int64':
    case 'uint64':
      return narrowIntegers(buffer, count, type === 'int64');
    case 'bool':
      for (let index = 0; index < count; index++) bytes[index] = bytes[index] === 0 ? 0 : 1;
      return bytes;
    default:
      return new NATIVE_ARRAYS[type](buffer, 0, count);
  }
}

/** The bytes of `values` in the given order. They share its memory, which may be overwritten. */
export function encodeElements(values: TypedArray, littleEndian: boolean): Uint8Array {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  if (littleEndian !== isHostLittleEndian() && values.length > 0) reverseEach(bytes, bytes.length / values.length);
  return bytes;
}

function reverseEach(bytes: Uint8Array, width: number): void {
  if (width === 1) return;
  for (let start = 0; start < bytes.length; start += width) {
    for (let low = start, high = start + width - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

let float16Values: Float32Array | undefined;

function widenFloat16(bits: Uint16Array): Float32Array {
  const table = (float16Values ??= new Float32Array(1 << 16).map((_, pattern) => fromFloat16Bits(pattern)));
  const values = new Float32Array(bits.length);
  for (let index = 0; index < bits.length; index++) values[index] = table[bits[index]];
  return values;
}

/** Works on 32-bit halves, as a BigInt for each element would cost many times more. */
function narrowIntegers(buffer: ArrayBuffer, count: number, isSigned: boolean): Float64Array {
  const halves = new Int32Array(buffer, 0, count * 2);
  const values = new Float64Array(buffer, 0, count);
  const lowHalf = isHostLittleEndian() ? 0 : 1;
  for (let index = 0; index < count; index++) {
    const low = halves[2 * index + lowHalf] >>> 0;
    const highBits = halves[2 * index + 1 - lowHalf];
    const high = (isSigned ? highBits : highBits >>> 0) * 2 ** 32;
    const value = high + low;
    if (value - high !== low) {
      const integer = BigInt(high) + BigInt(low);
      throw formatError(`expected integers that float64 holds exactly, got ${integer}; save the array as float64`);
    }
    values[index] = value;
  }
  return values;
}
