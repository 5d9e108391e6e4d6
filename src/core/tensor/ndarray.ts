// The one file that constructs ndarrays.
import ndarray, { type NdArray } from 'ndarray';
import { rowMajorStride, sizeOf } from './shape.js';
import type { NumberArray, View } from './types.js';

/** Replaces an ndarray where a Content-Security-Policy forbids the `new Function` that ndarray is built on. */
class PlainView {
  constructor(
    readonly data: NumberArray,
    readonly shape: number[],
    readonly stride: number[],
    readonly offset: number,
  ) {}

  get size(): number {
    return sizeOf(this.shape);
  }

  get dimension(): number {
    return this.shape.length;
  }

  get dtype(): string {
    return this.data[Symbol.toStringTag].replace('Array', '').replace('Clamped', '_clamped').toLowerCase();
  }

  index(...indexes: number[]): number {
    return this.stride.reduce((position, step, axis) => position + step * indexes[axis], this.offset);
  }

  get(...indexes: number[]): number {
    return this.data[this.index(...indexes)];
  }

  set(...indexesAndValue: number[]): number {
    return (this.data[this.index(...indexesAndValue)] = indexesAndValue[this.shape.length]);
  }
}

let mayGenerateCode = true;

/** An ndarray on `data`, by default row-major from offset 0. */
export function createNdarray<Data extends NumberArray>(
  data: Data,
  shape: readonly number[],
  stride: readonly number[] = rowMajorStride(shape),
  offset = 0,
): NdArray<Data> {
  if (mayGenerateCode) {
    try {
      // ndarray copies the shape and the stride.
      return ndarray(data, shape as number[], stride as number[], offset);
    } catch (error) {
      if ((error as Error).name !== 'EvalError') throw error;
      mayGenerateCode = false;
    }
  }
  return new PlainView(data, shape.slice(), stride.slice(), offset) as unknown as NdArray<Data>;
}

/** An ndarray on the memory of `view`. */
export function viewToNdarray<Data extends NumberArray>({ data, shape, stride, offset }: View<Data>): NdArray<Data> {
  return createNdarray(data, shape, stride, offset);
}

/** Row-major values as users get them: a number for no axes, otherwise an ndarray on the same memory. */
export function toOutput<Data extends NumberArray>(data: Data, shape: readonly number[]): number | NdArray<Data> {
  return shape.length === 0 ? data[0] : createNdarray(data, shape);
}
