// What Nd4j.write and Nd4j.saveBinary store: two buffers, the shape information and then the elements.
import { describe, formatError, getField } from '../../core/checks/index.js';
import {
  copyView,
  fitsFloat32,
  gather,
  rowMajorStride,
  shapeText,
  sizeOf,
  type NumberArray,
  type View,
} from '../../core/tensor/index.js';
import { concatBytes, hasSignature } from '../binary/bytes.js';
import { decodeElements, ELEMENT_BYTES, encodeElements, type ElementType } from '../binary/elements.js';
import { javaSignature, javaText, type JavaReader } from '../binary/java-data.js';
import { checkStoredShape, MOST_AXES } from './npy-header.js';

const CURRENT_MODE = 'MIXED_DATA_TYPES';
/** A buffer starts with its allocation mode. Up to 1.0.0-alpha, its count had 32 bits. */
const INT_MODES = ['JAVACPP', 'HEAP', 'DIRECT'];
const LONG_MODES = ['LONG_SHAPE', CURRENT_MODE];

const TYPES: Readonly<Record<string, ElementType>> = {
  DOUBLE: 'float64',
  FLOAT: 'float32',
  HALF: 'float16',
  BFLOAT16: 'bfloat16',
  LONG: 'int64',
  UINT64: 'uint64',
  INT: 'int32',
  UINT32: 'uint32',
  SHORT: 'int16',
  UINT16: 'uint16',
  BYTE: 'int8',
  UBYTE: 'uint8',
  BOOL: 'bool',
};

/** ND4J takes an array's type from these flags in its shape information. */
const TYPE_FLAGS = { FLOAT: 8192, DOUBLE: 16384 };
const ROW_MAJOR = 99;

export function isNd4j(head: Uint8Array, offset = 0): boolean {
  return [...INT_MODES, ...LONG_MODES].some((mode) => hasSignature(head, javaSignature(mode), offset));
}

/** A row-major copy of the next array. */
export function readNd4j(reader: JavaReader): View {
  // Rank, shape, strides, flags, element-wise stride, order. The strides alone settle the layout.
  const information = readBuffer(reader, 'shape information');
  const rank = information[0];
  if (!(rank >= 0 && rank <= MOST_AXES && information.length >= 2 * rank + 4 && information.every(Number.isInteger))) {
    throw formatError(`expected ND4J's shape information, got ${information.length} values that start with ${rank}`);
  }
  const shape = Array.from(information.subarray(1, 1 + rank));
  const stride = Array.from(information.subarray(1 + rank, 1 + 2 * rank));
  checkStoredShape(shape, shapeText(shape));

  const data = readBuffer(reader, 'elements');
  // Nd4j.empty() has no axes, and no element either.
  if (rank === 0 && data.length === 0) return { data, shape: [0], stride: [1], offset: 0 };
  if (data.length !== sizeOf(shape)) {
    throw formatError(`expected ${sizeOf(shape)} elements for shape ${shapeText(shape)}, got ${data.length}`);
  }
  if (data.length > 0 && !coversEachOnce(shape, stride)) {
    throw formatError(`expected strides that fit shape ${shapeText(shape)}, got ${shapeText(stride)}`);
  }
  return copyView({ data, shape, stride, offset: 0 });
}

/** Whether the strides are those of a dense array, with its axes in any order. One of length 1 may have any stride. */
function coversEachOnce(shape: readonly number[], stride: readonly number[]): boolean {
  const axes = [...shape.keys()].filter((axis) => shape[axis] > 1).sort((a, b) => stride[b] - stride[a]);
  return rowMajorStride(axes.map((axis) => shape[axis])).every((step, place) => step === stride[axes[place]]);
}

function readBuffer(reader: JavaReader, what: string): NumberArray {
  const mode = reader.text('an allocation mode');
  if (!INT_MODES.includes(mode) && !LONG_MODES.includes(mode)) {
    throw formatError(`expected ND4J's buffer of ${what}, got the allocation mode ${describe(mode)}`);
  }
  const count = INT_MODES.includes(mode) ? reader.int('a count') : reader.long('a count');
  const name = reader.text('a data type');
  const type = getField(TYPES, name);
  if (!type) throw formatError(`expected an uncompressed ND4J array of numbers, got the data type ${describe(name)}`);
  return decodeElements(reader.bytes(count * ELEMENT_BYTES[type], what).slice(), { type, littleEndian: false });
}

/** An array as ND4J has written it since 1.0.0-beta4: FLOAT where that is exact for its type, otherwise DOUBLE. */
export function writeNd4j(view: View): Uint8Array<ArrayBuffer> {
  const { shape } = view;
  const type = fitsFloat32(view.data) ? 'FLOAT' : 'DOUBLE';
  const values = new (type === 'FLOAT' ? Float32Array : Float64Array)(sizeOf(shape));
  gather(view, 0, values.length, values);
  const information = [shape.length, ...shape, ...rowMajorStride(shape), TYPE_FLAGS[type], 1, ROW_MAJOR];
  return concatBytes([...buffer('LONG', BigInt64Array.from(information, BigInt)), ...buffer(type, values)]);
}

function buffer(type: string, values: BigInt64Array | NumberArray): Uint8Array[] {
  const count = encodeElements(BigInt64Array.of(BigInt(values.length)), false);
  return [javaText(CURRENT_MODE), count, javaText(type), encodeElements(values, false)];
}
