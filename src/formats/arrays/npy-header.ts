// The layout is documented in numpy.lib.format.
import { describe, formatError } from '../../core/checks/index.js';
import { rowMajorStride, shapeText, sizeOf } from '../../core/tensor/index.js';
import { dataViewOf, fromLatin1, hasSignature } from '../binary/bytes.js';
import { ELEMENT_BYTES, type ElementType, type Encoding } from '../binary/elements.js';
import { describeContent } from '../binary/describe-content.js';

export interface NpyHeader extends Encoding {
  readonly shape: readonly number[];
  /** Whether the first axis varies fastest. */
  readonly fortranOrder: boolean;
  /** Where the elements start. */
  readonly dataOffset: number;
  /** The length of the whole file. */
  readonly fileSize: number;
}

const MAGIC = '\x93NUMPY';
const ALIGNMENT = 64;
const DESCR = /\[|'[^']*'|"[^"]*"/;

/** No header reaches past this many bytes. NumPy's own limit is 10,000. */
export const NPY_HEADER_LIMIT = 1 << 14;

const TYPES: Readonly<Record<string, ElementType>> = {
  f8: 'float64',
  f4: 'float32',
  f2: 'float16',
  i8: 'int64',
  u8: 'uint64',
  i4: 'int32',
  u4: 'uint32',
  i2: 'int16',
  u2: 'uint16',
  i1: 'int8',
  u1: 'uint8',
  b1: 'bool',
};

const REFUSED_KINDS: Readonly<Record<string, string>> = {
  c: 'complex numbers',
  O: 'pickled Python objects',
  U: 'text strings',
  S: 'byte strings',
  M: 'dates',
  m: 'durations',
  V: 'raw bytes',
  f: 'extended-precision floats',
};

export const isNpy = (head: Uint8Array): boolean => hasSignature(head, MAGIC);

function readHeaderText(head: Uint8Array): { text: string; dataOffset: number } {
  if (!isNpy(head)) throw formatError(`expected an .npy array, got ${describeContent(head)}`);
  if (head.length < 12) throw formatError(`expected an .npy header, got only ${head.length} bytes; it is cut off`);
  const [major, minor] = head.subarray(MAGIC.length);
  if (major < 1 || major > 3 || minor !== 0) throw formatError(`expected .npy version 1 to 3, got ${major}.${minor}`);
  const start = major === 1 ? 10 : 12;
  const dataOffset = start + (major === 1 ? dataViewOf(head).getUint16(8, true) : dataViewOf(head).getUint32(8, true));
  if (dataOffset > NPY_HEADER_LIMIT) {
    throw formatError(`expected an .npy header of at most ${NPY_HEADER_LIMIT} bytes, got one of ${dataOffset}`);
  }
  if (dataOffset > head.length) {
    throw formatError(`expected an .npy header of ${dataOffset} bytes, got only ${head.length}; it is cut off`);
  }
  return { text: new TextDecoder().decode(head.subarray(start, dataOffset)), dataOffset };
}

/** The dtype as NumPy spells it, of any array. It is empty for records. */
export function readNpyDescr(head: Uint8Array): { descr: string; dataOffset: number } {
  const { text, dataOffset } = readHeaderText(head);
  return { descr: field(text, 'descr', DESCR).slice(1, -1), dataOffset };
}

/** Reads the header from the first `NPY_HEADER_LIMIT` bytes of a file, or more. */
export function readNpyHeader(head: Uint8Array): NpyHeader {
  const { text, dataOffset } = readHeaderText(head);
  const encoding = readEncoding(text);
  const fortranOrder = field(text, 'fortran_order', /True|False/) === 'True';
  const shape = readShape(field(text, 'shape', /\([^()]*\)/));
  const fileSize = dataOffset + sizeOf(shape) * ELEMENT_BYTES[encoding.type];
  return { ...encoding, shape, fortranOrder, dataOffset, fileSize };
}

/** The header is a Python dictionary of three known keys, so patterns are enough to read it. */
function field(header: string, key: string, pattern: RegExp): string {
  const value = new RegExp(`['"]${key}['"]\\s*:\\s*(${pattern.source})`).exec(header)?.[1];
  if (value === undefined) throw formatError(`expected a valid '${key}' in the .npy header, got ${describe(header)}`);
  return value;
}

function readEncoding(header: string): Encoding {
  const quoted = field(header, 'descr', DESCR);
  if (quoted === '[') {
    const hint = 'convert it with numpy.lib.recfunctions.structured_to_unstructured';
    throw formatError(`expected an array of real numbers, got a structured dtype (records); ${hint}`);
  }
  const descr = quoted.slice(1, -1);
  const code = descr.replace(/^[<>|=]/, '');
  if (Object.hasOwn(TYPES, code)) return { type: TYPES[code], littleEndian: descr[0] !== '>' };
  const kind = REFUSED_KINDS[code.charAt(0)] ?? 'an unknown type';
  throw formatError(`expected an array of real numbers, got ${kind} (dtype ${describe(descr)}); save it as float64`);
}

function readShape(tuple: string): number[] {
  const lengths = tuple
    .slice(1, -1)
    .split(',')
    .map((length) => length.trim());
  if (lengths.at(-1) === '') lengths.pop();
  // Python 2 wrote long integers as 3L.
  const shape = lengths.map((length) => (/^\d+L?$/.test(length) ? parseInt(length, 10) : NaN));
  checkStoredShape(shape, describe(tuple));
  return shape;
}

/** NumPy's own limit. */
export const MOST_AXES = 64;

/** Throws unless a shape from a file is one that an array can have. `given` is how the file wrote it. */
export function checkStoredShape(shape: readonly number[], given: string): void {
  // An axis of length 0 must not excuse the others, which still make up the strides.
  const extent = sizeOf(shape.map((length) => length || 1));
  if (shape.length > MOST_AXES || !shape.every((length) => length >= 0) || !Number.isSafeInteger(extent)) {
    throw formatError(`expected a shape of at most ${MOST_AXES} axes and under 2^53 elements, got ${given}`);
  }
}

/** The error for a file that does not end where its header says. `size` is `undefined` where it is only known to go on. */
export function wrongNpySize({ shape, type, fileSize }: NpyHeader, size: number | undefined): Error {
  const expected = `expected ${fileSize} bytes for ${type} of shape ${shapeText(shape)}, got ${size ?? 'more'}`;
  const isShort = size !== undefined && size < fileSize;
  return formatError(
    `${expected}; ${isShort ? 'the file is cut off' : 'save one array to a file, or use numpy.savez'}`,
  );
}

/** The strides, in elements, of an array of this shape in the file's order. */
export function storedStride(shape: readonly number[], fortranOrder: boolean): number[] {
  return fortranOrder ? rowMajorStride([...shape].reverse()).reverse() : rowMajorStride(shape);
}

/** How NumPy spells the little-endian form of a type. */
export const descrOf = (type: ElementType): string =>
  `${ELEMENT_BYTES[type] === 1 ? '|' : '<'}${Object.keys(TYPES).find((code) => TYPES[code] === type)}`;

/** A version 1 header for row-major data. */
export function writeNpyHeader(descr: string, shape: readonly number[]): Uint8Array {
  const tuple = `(${shape.join(', ')}${shape.length === 1 ? ',' : ''})`;
  const text = `${MAGIC}\x01\0\0\0{'descr': '${descr}', 'fortran_order': False, 'shape': ${tuple}, }`;
  const header = fromLatin1(`${text.padEnd(Math.ceil((text.length + 1) / ALIGNMENT) * ALIGNMENT - 1)}\n`);
  dataViewOf(header).setUint16(8, header.length - 10, true);
  return header;
}
