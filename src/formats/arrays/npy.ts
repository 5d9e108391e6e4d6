import {
  copyView,
  forEachRun,
  isRowMajor,
  isTypedArray,
  locateElements,
  readTensor,
  rowMajorView,
  sizeOf,
  type StoredTensor,
  type TypedArray,
  type View,
} from '../../core/tensor/index.js';
import { concatBytes } from '../binary/bytes.js';
import { decodeElements, encodeElements, type ElementType } from '../binary/elements.js';
import { readNpyHeader, storedStride, writeNpyHeader, wrongNpySize } from './npy-header.js';

/** A row-major copy of the array in an .npy file. */
export function readNpy(bytes: Uint8Array): View {
  const header = readNpyHeader(bytes);
  if (bytes.length !== header.fileSize) throw wrongNpySize(header, bytes.length);
  const { shape, fortranOrder, dataOffset } = header;
  const data = decodeElements(bytes.slice(dataOffset), header);
  const stored = { data, shape, stride: storedStride(shape, fortranOrder), offset: 0 };
  return isRowMajor(stored) ? rowMajorView(data, shape) : copyView(stored);
}

/** Any tensor as an .npy file with the same type of element. */
export function writeNpy(tensor: unknown): Uint8Array<ArrayBuffer> {
  const stored = locateElements(tensor);
  const values = holdsBigIntegers(stored.data) ? copyBigIntegers(stored) : copyView(readTensor(stored)).data;
  const type = values[Symbol.toStringTag].replace(/Big|Clamped|Array/g, '').toLowerCase() as ElementType;
  return concatBytes([writeNpyHeader(type, stored.shape), encodeElements(values as TypedArray, true)]);
}

function holdsBigIntegers(data: unknown): boolean {
  return isTypedArray(data) && (data as BigInt64Array)[Symbol.toStringTag].startsWith('Big');
}

/** Labels and token ids stay 64-bit integers, which PyTorch asks for. */
function copyBigIntegers(stored: StoredTensor): BigInt64Array {
  const data = stored.data as BigInt64Array;
  const values = new (data.constructor as BigInt64ArrayConstructor)(sizeOf(stored.shape));
  forEachRun(stored, 0, values.length, (from, step, length, done) => {
    for (let index = 0; index < length; index++) values[done + index] = data[from + index * step];
  });
  return values;
}
