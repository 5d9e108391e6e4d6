// A little-endian u64, that many bytes of JSON that say where each tensor lies, and then the tensors.
import { describe, formatError, getField, isObject, within, withinKey } from '../../core/checks/index.js';
import { rowMajorView, shapeText, sizeOf, type View } from '../../core/tensor/index.js';
import { dataViewOf } from '../binary/bytes.js';
import { decodeElements, ELEMENT_BYTES, type ElementType } from '../binary/elements.js';
import { decodeText, parseJson } from '../text/index.js';
import type { ByteRanges } from '../zip/zip-directory.js';
import { checkStoredShape, type NpyHeader } from './npy-header.js';
import { chooseKey } from './npz.js';

type Fields = Record<string, unknown>;

const LENGTH_BYTES = 8;
/** Room for a hundred thousand tensors. */
const LARGEST_HEADER = 16 << 20;

const TYPES: Readonly<Record<string, ElementType>> = {
  F64: 'float64',
  F32: 'float32',
  F16: 'float16',
  BF16: 'bfloat16',
  I64: 'int64',
  U64: 'uint64',
  I32: 'int32',
  U32: 'uint32',
  I16: 'int16',
  U16: 'uint16',
  I8: 'int8',
  U8: 'uint8',
  BOOL: 'bool',
};

/** The format has no signature, but no text starts with such a length. */
export function isSafetensors(head: Uint8Array): boolean {
  const startsObject = /^\{["} ]/.test(String.fromCharCode(...head.subarray(LENGTH_BYTES, LENGTH_BYTES + 2)));
  return (
    startsObject && head[0] + head[1] + head[2] > 0 && (head[LENGTH_BYTES - 1] === 0 || head[LENGTH_BYTES - 1] >= 0x7f)
  );
}

/** Where the tensor `key` lies in a file. `option` is what the caller calls the key. */
export function locateSafetensor({ read, size }: ByteRanges, key: string | undefined, option: string): NpyHeader {
  const length = Number(dataViewOf(read(0, LENGTH_BYTES)).getBigUint64(0, true));
  const start = LENGTH_BYTES + length;
  if (start > size) {
    throw formatError(
      `expected a safetensors header of ${length} bytes, got a file of ${size}; it is cut off or damaged`,
    );
  }
  if (length > LARGEST_HEADER)
    throw formatError(`expected a safetensors header of at most 16 MiB, got ${length} bytes`);
  const tensors = within('the header', () => parseJson(decodeText(read(LENGTH_BYTES, length)))) as Fields;
  const names = Object.keys(tensors).filter((name) => name !== '__metadata__');
  if (names.length === 0) throw formatError('expected a safetensors file with a tensor, got none');
  const ends = names.map((name) => withinKey(name, () => offsetsOf(tensors[name])[1]));
  const expectedSize = start + ends.reduce((last, end) => Math.max(last, end));
  if (expectedSize !== size) {
    const cause = size < expectedSize ? 'it is cut off' : 'it is damaged';
    throw formatError(`expected a safetensors file of ${expectedSize} bytes, got ${size}; ${cause}`);
  }
  const chosen = chooseKey(names, key, option);
  return withinKey(chosen, () => readEntry(tensors[chosen] as Fields, start, size));
}

function offsetsOf(entry: unknown): [begin: number, end: number] {
  const offsets = isObject(entry) ? entry.data_offsets : undefined;
  if (Array.isArray(offsets) && offsets.length === 2 && offsets.every(Number.isSafeInteger) && offsets[0] >= 0) {
    return offsets as [number, number];
  }
  throw formatError(`expected "data_offsets" to be [begin, end], got ${describe(offsets)}`);
}

function readEntry(entry: Fields, start: number, fileSize: number): NpyHeader {
  const type = getField(TYPES, String(entry.dtype));
  if (type === undefined) {
    throw formatError(
      `expected real numbers of at least 16 bits, or integers, got dtype ${describe(entry.dtype)}; save it as F32`,
    );
  }
  const shape = Array.isArray(entry.shape) && entry.shape.every(Number.isInteger) ? (entry.shape as number[]) : [NaN];
  checkStoredShape(shape, describe(entry.shape));
  const [begin, end] = offsetsOf(entry);
  const length = sizeOf(shape) * ELEMENT_BYTES[type];
  if (end - begin !== length) {
    throw formatError(
      `expected ${length} bytes for ${type} of shape ${shapeText(shape)}, got ${end - begin}; the file is damaged`,
    );
  }
  return { type, littleEndian: true, shape, fortranOrder: false, dataOffset: start + begin, fileSize };
}

export function readSafetensor(bytes: Uint8Array, key: string | undefined): View {
  const read = (offset: number, length: number): Uint8Array => bytes.slice(offset, offset + length);
  const header = locateSafetensor({ read, size: bytes.length }, key, 'the option key');
  const { shape, type, dataOffset } = header;
  return rowMajorView(decodeElements(read(dataOffset, sizeOf(shape) * ELEMENT_BYTES[type]), header), shape);
}
