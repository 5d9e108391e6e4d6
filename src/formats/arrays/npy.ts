import { formatError } from '../../core/checks/index.js';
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
import { concatBytes, dataViewOf } from '../binary/bytes.js';
import { decodeElements, encodeElements, type ElementType } from '../binary/elements.js';
import { descrOf, readNpyDescr, readNpyHeader, storedStride, writeNpyHeader, wrongNpySize } from './npy-header.js';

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
  return concatBytes([writeNpyHeader(descrOf(type), stored.shape), encodeElements(values as TypedArray, true)]);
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

export const isPickledNpy = (head: Uint8Array): boolean => /^\|?O/.test(readNpyDescr(head).descr);

/** The strings of an array of dtype `U`, which are UTF-32 padded with zeros; `undefined` for any other dtype. */
export function readNpyStrings(bytes: Uint8Array): string[] | undefined {
  const { descr, dataOffset } = readNpyDescr(bytes);
  const width = 4 * Number(/^[<>]U(\d+)$/.exec(descr)?.[1]);
  if (!(width > 0)) return undefined;
  const count = (bytes.length - dataOffset) / width;
  if (!Number.isInteger(count)) throw formatError(`expected strings of ${width} bytes each, got a part of one`);
  const view = dataViewOf(bytes);
  return Array.from({ length: count }, (_, index) => {
    let text = '';
    for (let at = dataOffset + index * width, end = at + width; at < end; at += 4) {
      const code = view.getUint32(at, descr[0] === '<');
      if (code > 0x10ffff) throw formatError(`expected Unicode text, got the code ${code}`);
      if (code !== 0) text += String.fromCodePoint(code);
    }
    return text;
  });
}

/** An array of dtype `U`, which NumPy reads without pickle. */
export function writeNpyStrings(strings: readonly string[]): Uint8Array<ArrayBuffer> {
  const codes = strings.map((text) => Array.from(text, (character) => character.codePointAt(0)!));
  const width = codes.reduce((widest, { length }) => Math.max(widest, length), 1);
  const values = new Uint32Array(strings.length * width);
  codes.forEach((text, index) => values.set(text, index * width));
  return concatBytes([writeNpyHeader(`<U${width}`, [strings.length]), encodeElements(values, true)]);
}
