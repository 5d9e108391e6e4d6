import { describe, isObject, isPlainRecord, rangeError, shapeError, typeError } from '../checks/index.js';
import { HIGHEST_RANK, rowMajorStride, shapeText, sizeOf } from './shape.js';
import type { NumberArray, TensorLike, TypedArray, View } from './types.js';
import { fitsFloat32, forEachRun, rowMajorView } from './view.js';

/** The elements of a tensor, in whatever its library keeps them. */
export type Store = ArrayLike<unknown> | { readonly length: number; get(index: number): unknown };

/** A tensor as its library holds it: a `View` whose store is not yet known to be a typed array of numbers. */
export interface StoredTensor extends Omit<View, 'data'> {
  readonly data: Store;
}

type Fields = Record<string, unknown>;

/** Whether `value` is one of the kinds of tensor, as opposed to a number or a record. Its contents are not checked. */
export function isTensor(value: unknown): value is TensorLike {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value) || isTypedArray(value)) return true;
  // `data` is not read here: on a GPU tensor that throws.
  const { shape, dims, ort_tensor: inner } = value as Fields;
  return ((Array.isArray(shape) || Array.isArray(dims)) && 'data' in value) || isObject(inner);
}

/** Whether `value` holds named values, as `{loss, acc}` does. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return isObject(value) && !isTensor(value);
}

/** Reads a number or any tensor, on the same memory where its store is a typed array of numbers. */
export function readTensor(value: unknown): View {
  const stored = locateElements(value);
  return holdsNumbers(stored.data) ? (stored as View) : convert(stored);
}

/** As `readTensor`, but a number, a boolean or a tensor of rank 0 gives a number. */
export function readValue(value: unknown): number | View {
  if (typeof value === 'number') return value;
  const view = readTensor(value);
  return view.shape.length === 0 ? view.data[view.offset] : view;
}

/** Finds a tensor's store and layout. Only numbers, nested arrays and float16 bit patterns are copied. */
export function locateElements(value: unknown): StoredTensor {
  if (typeof value === 'number' || typeof value === 'boolean') return rowMajorView(Float64Array.of(Number(value)), []);
  if (!isTensor(value)) throw typeError(`expected a number or a tensor, got ${describe(value)}`);
  if (isTypedArray(value)) return { data: value, shape: [value.length], stride: [1], offset: 0 };
  if (Array.isArray(value)) return readNested(value);

  const fields = value as unknown as Fields;
  if (typeof fields.dataSync === 'function') return fromTfjs(fields);
  if (isObject(fields.ort_tensor)) return fromOnnx(fields.ort_tensor);
  if (!Array.isArray(fields.shape)) return fromOnnx(fields);
  return checkLayout(fields.data, fields.shape, fields.stride ?? fields.strides, fields.offset);
}

/** Reads no element: that may take a trip to the GPU, and some tensors can be read only once. */
export function shapeOf(x: unknown): readonly number[] {
  if (isTensor(x)) {
    if ('dataSync' in x) return x.shape;
    if ('dims' in x) return x.dims;
    if ('ort_tensor' in x) return x.ort_tensor.dims;
  }
  return locateElements(x).shape;
}

const UNREADABLE_TYPES: readonly unknown[] = ['string', 'complex64', 'int4', 'uint4'];

function checkReadable(isDisposed: unknown, type: unknown): void {
  if (isDisposed) {
    throw typeError('expected a live tensor, got a disposed one; emit it before dispose() or the end of tf.tidy()');
  }
  if (UNREADABLE_TYPES.includes(type))
    throw typeError(`expected a tensor of real numbers of at least 8 bits, got ${type}`);
}

function fromTfjs(tensor: Fields): StoredTensor {
  checkReadable(tensor.isDisposed, tensor.dtype);
  // Its `strides` lacks the last axis, and its data is always row-major.
  return checkLayout((tensor.dataSync as () => unknown)(), tensor.shape);
}

function fromOnnx(tensor: Fields): StoredTensor {
  const { location = 'cpu', type } = tensor;
  checkReadable(location === 'none', type);
  if (location !== 'cpu' && location !== 'cpu-pinned') {
    throw typeError(`expected a tensor in CPU memory, got one in ${describe(location)}; pipe through readTensors()`);
  }
  const { data } = tensor;
  const holdsBits = type === 'float16' && data instanceof Uint16Array;
  return checkLayout(holdsBits ? Float32Array.from(data, fromFloat16Bits) : data, tensor.dims);
}

function checkLayout(store: unknown, givenShape: unknown, givenStride?: unknown, givenOffset?: unknown): StoredTensor {
  const data = store as Store;
  if (typeof data !== 'object' || typeof data?.length !== 'number') {
    throw typeError(`expected a tensor's data to be an array or a typed array, got ${describe(data)}`);
  }
  if (!isIntegerList(givenShape, 0)) {
    throw shapeError(`expected a shape of whole numbers of at least 0, got ${describe(givenShape)}`);
  }
  const shape = givenShape;
  const size = sizeOf(shape);
  if (givenStride === undefined && givenOffset === undefined) {
    if (data.length === size) return { data, shape, stride: rowMajorStride(shape), offset: 0 };
    throw shapeError(`expected ${size} values for shape ${shapeText(shape)}, got ${data.length}`);
  }

  // stdlib gives a tensor of rank 0 one stride.
  const stride = givenStride === undefined || shape.length === 0 ? rowMajorStride(shape) : givenStride;
  const offset = (givenOffset ?? 0) as number;
  if (!isIntegerList(stride, -Infinity) || stride.length !== shape.length || !Number.isInteger(offset)) {
    const got = `${describe(stride)} and ${describe(offset)}`;
    throw shapeError(`expected a whole stride for each axis of ${shapeText(shape)} and a whole offset, got ${got}`);
  }
  let lowest = offset;
  let highest = offset;
  for (let axis = 0; axis < shape.length; axis++) {
    const reach = stride[axis] * (shape[axis] - 1);
    if (reach < 0) lowest += reach;
    else highest += reach;
  }
  if (size > 0 && (lowest < 0 || highest >= data.length)) {
    const layout = `shape ${shapeText(shape)}, stride ${shapeText(stride)} and offset ${offset}`;
    throw shapeError(`expected data at indexes ${lowest} to ${highest} for ${layout}, got ${data.length} values`);
  }
  return { data, shape, stride, offset };
}

function isIntegerList(list: unknown, lowest: number): list is number[] {
  if (!Array.isArray(list)) return false;
  for (let index = 0; index < list.length; index++) {
    if (!Number.isInteger(list[index]) || list[index] < lowest) return false;
  }
  return true;
}

/** Whether a store can be read, and written, in place. */
export function holdsNumbers(data: Store): data is NumberArray {
  return isTypedArray(data) && !(data as NumberArray)[Symbol.toStringTag].startsWith('Big');
}

/** Copies the elements of a plain array, a store with `get`, or an array of 64-bit integers. */
function convert(stored: StoredTensor): View {
  const { data, shape } = stored;
  const elementAt = (index: number): unknown => ('get' in data ? data.get(index) : data[index]);
  const values = new Float64Array(sizeOf(shape));
  forEachRun(stored, 0, values.length, (from, step, length, done) => {
    for (let index = 0; index < length; index++) values[done + index] = toNumber(elementAt(from + index * step));
  });
  return rowMajorView(values, shape);
}

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || isTypedArray(value);

/** Copies nested arrays, whose first elements set the shape. Rows may be typed arrays. */
function readNested(nested: readonly unknown[]): View {
  const shape: number[] = [];
  for (let level: unknown = nested; isList(level); level = level[0]) {
    // An array that holds itself would otherwise be followed for ever.
    if (shape.push(level.length) > HIGHEST_RANK) throw shapeError(`expected at most ${HIGHEST_RANK} axes, got more`);
  }

  const data = new Float64Array(sizeOf(shape));
  const path: number[] = [];
  let filled = 0;
  let isNarrow = data.length > 0;

  function ragged(expected: string, found: unknown): Error {
    const got = isList(found) ? `an array of length ${found.length}` : describe(found);
    const place = shapeText(path);
    return shapeError(`expected ${expected} at ${place}, got ${got}; pad a ragged array, and mask the padding`);
  }

  function copy(list: unknown, axis: number): void {
    if (!isList(list) || list.length !== shape[axis]) throw ragged(`an array of length ${shape[axis]}`, list);
    const isRow = axis === shape.length - 1;
    if (isRow) isNarrow &&= isTypedArray(list) && fitsFloat32(list as NumberArray);
    for (let index = 0; index < list.length; index++) {
      const item = list[index];
      if (isRow && typeof item === 'number') {
        data[filled++] = item;
        continue;
      }
      path.push(index);
      if (!isRow) copy(item, axis + 1);
      else if (isList(item)) throw ragged('a number', item);
      else data[filled++] = toNumber(item);
      path.pop();
    }
  }

  copy(nested, 0);
  return rowMajorView(isNarrow ? new Float32Array(data) : data, shape);
}

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && 'length' in value;
}

/** One element of a tensor as a number. A gap is NaN, never 0. */
function toNumber(element: unknown): number {
  if (typeof element === 'number') return element;
  if (typeof element === 'boolean') return Number(element);
  if (element === null || element === undefined) return NaN;
  if (typeof element !== 'bigint') {
    const advice = isPlainRecord(element)
      ? 'make rows into a tensor with toFeatures(rows, names)'
      : 'convert it to a number';
    throw typeError(`expected a tensor of numbers, got the element ${describe(element)}; ${advice}`);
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
