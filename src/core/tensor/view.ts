import { rowMajorStride, sizeOf } from './shape.js';
import type { NumberArray, View } from './types.js';

export function rowMajorView<Data extends NumberArray>(data: Data, shape: readonly number[]): View<Data> {
  return { data, shape, stride: rowMajorStride(shape), offset: 0 };
}

/** The same memory with its axes in the given order. */
export function permute<Data extends NumberArray>(view: View<Data>, axes: readonly number[]): View<Data> {
  const shape = axes.map((axis) => view.shape[axis]);
  return { data: view.data, shape, stride: axes.map((axis) => view.stride[axis]), offset: view.offset };
}

/** Whether the elements lie side by side in row-major order, from `offset` on. */
export function isRowMajor({ shape, stride }: View): boolean {
  let step = 1;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    if (shape[axis] !== 1 && stride[axis] !== step) return false;
    step *= shape[axis];
  }
  return true;
}

type Strided = Omit<View, 'data'>;

/** Of the first `rank` axes, the last ones that continue one another, as a single run. They start at `axis`. */
export function lastRun({ shape, stride }: Strided, rank: number): { axis: number; length: number; step: number } {
  let axis = rank;
  let length = 1;
  let step = 1;
  for (; axis > 0; axis--) {
    if (length === 1) step = stride[axis - 1];
    else if (shape[axis - 1] !== 1 && stride[axis - 1] !== step * length) break;
    length *= shape[axis - 1];
  }
  return { axis, length, step };
}

/** Where an element, counted in row-major order, is in the store. */
export function storeIndex({ shape, stride, offset }: Strided, element: number): number {
  for (let axis = shape.length - 1; element > 0; axis--) {
    const index = element % shape[axis];
    offset += index * stride[axis];
    element = (element - index) / shape[axis];
  }
  return offset;
}

/**
 * Walks elements `start` to `start + count` of a strided tensor, in row-major order, as evenly spaced runs: each has
 * `length` elements, `step` apart from index `from` of the store, and `done` elements came before it.
 */
export function forEachRun(
  view: Strided,
  start: number,
  count: number,
  visit: (from: number, step: number, length: number, done: number) => void,
): void {
  const run = lastRun(view, view.shape.length);
  const rows = lastRun(view, run.axis);
  for (let done = 0; done < count;) {
    // Finding an element takes divisions, so it is done once for all the runs that are evenly spaced.
    let from = storeIndex(view, start + done);
    const inRun = (start + done) % run.length;
    let runs = inRun > 0 ? 1 : rows.length - (((start + done) / run.length) % rows.length);
    for (; runs > 0 && done < count; runs--, from += rows.step) {
      const length = Math.min(run.length - inRun, count - done);
      visit(from, run.step, length, done);
      done += length;
    }
  }
}

// Block copies shuffle rows of 784 values three times as fast. Below this, the subarray costs more than it saves.
const SHORTEST_BLOCK_COPY = 64;

// V8 keeps a loop fast only while it has met at most four kinds of array, so the usual kinds have one to themselves.
// Without it, histograms and quantiles by feature take 1.7 times as long in a program that has met others.
// That makes statistics with a group for each row 1.3 times as fast.
const isUsual = ({ constructor }: NumberArray): boolean =>
  constructor === Float32Array ||
  constructor === Float64Array ||
  constructor === Uint8Array ||
  constructor === Int32Array;

function copyUsual(data: NumberArray, from: number, step: number, target: NumberArray, to: number, end: number): void {
  for (; to < end; to++, from += step) target[to] = data[from];
}

/** Copies `length` elements that are `step` apart to `target`, from index `to` on. */
export function copyRun(
  data: NumberArray,
  from: number,
  step: number,
  length: number,
  target: NumberArray,
  to: number,
): void {
  if (length >= SHORTEST_BLOCK_COPY && step === 1) target.set(data.subarray(from, from + length), to);
  else if (length >= SHORTEST_BLOCK_COPY && step === 0) target.fill(data[from], to, to + length);
  else if (isUsual(data) && isUsual(target)) copyUsual(data, from, step, target, to, to + length);
  else for (let index = 0; index < length; index++) target[to + index] = data[from + index * step];
}

/** Copies `count` elements of `view`, from element `start` in row-major order, to the front of `target`. */
export function gather(view: View, start: number, count: number, target: NumberArray): void {
  const { data } = view;
  forEachRun(view, start, count, (from, step, length, done) => copyRun(data, from, step, length, target, done));
}

/** The reverse of `gather`: writes the front of `source` through the strides of `view`. */
export function scatter(source: NumberArray, view: View, start: number, count: number): void {
  const { data } = view;
  forEachRun(view, start, count, (from, step, length, done) => {
    if (step === 1 && length >= SHORTEST_BLOCK_COPY) data.set(source.subarray(done, done + length), from);
    else for (let index = 0; index < length; index++) data[from + index * step] = source[done + index];
  });
}

/** A row-major copy of the elements, as float64. */
export function toFloat64(view: View): Float64Array {
  const values = new Float64Array(sizeOf(view.shape));
  gather(view, 0, values.length, values);
  return values;
}

/** A new array of the same element type. For Node's Buffer, whose constructor is deprecated, a Uint8Array. */
export function allocateLike<Data extends NumberArray>(data: Data, length: number): Data {
  const Kind = (data instanceof Uint8Array ? Uint8Array : data.constructor) as new (length: number) => Data;
  return new Kind(length);
}

/** A row-major copy with the same element type. */
export function copyView<Data extends NumberArray>(view: View<Data>): View<Data> {
  const data = allocateLike(view.data, sizeOf(view.shape));
  gather(view, 0, data.length, data);
  return rowMajorView(data, view.shape.slice());
}

/** Whether float32 holds every value of this element type exactly: float32, float16, and 8- or 16-bit integers. */
export function fitsFloat32(data: NumberArray): boolean {
  return data.BYTES_PER_ELEMENT <= 2 || data[Symbol.toStringTag] === 'Float32Array';
}

/** The values of several arrays, one after the other, in a new array of this kind. */
export function concat<Data extends NumberArray>(
  Kind: new (length: number) => Data,
  parts: readonly ArrayLike<number>[],
): Data {
  const whole = new Kind(parts.reduce((length, part) => length + part.length, 0));
  let start = 0;
  for (const part of parts) {
    whole.set(part, start);
    start += part.length;
  }
  return whole;
}

/** Some rows of axis 0. Where that needs a copy, what was broadcast stays so. */
export function takeRows(view: View, rows: ArrayLike<number>): View {
  const { data, stride, offset } = view;
  const shape = [rows.length, ...view.shape.slice(1)];
  if (stride[0] === 0 || rows.length === 1) return { data, shape, stride, offset: offset + rows[0] * stride[0] };

  const rowStride = stride.slice(1);
  const rowShape = shape.slice(1).map((length, axis) => (rowStride[axis] === 0 ? Math.min(1, length) : length));
  const width = sizeOf(rowShape);
  const copy = allocateLike(data, rows.length * width);
  // Every row has the same runs, so they are found once.
  forEachRun({ shape: rowShape, stride: rowStride, offset }, 0, width, (start, step, length, done) => {
    for (let place = 0; place < rows.length; place++) {
      copyRun(data, start + rows[place] * stride[0], step, length, copy, place * width + done);
    }
  });
  const copiedStride = rowMajorStride(rowShape).map((step, axis) => (rowStride[axis] === 0 ? 0 : step));
  return { data: copy, shape, stride: [width, ...copiedStride], offset: 0 };
}
