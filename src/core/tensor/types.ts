// A type that users can infer but not import is an alias: their declaration files can spell that out, and not an interface.
import type { NdArray } from 'ndarray';

/** A typed array of JavaScript numbers. */
export type NumberArray =
  | Float64Array
  | Float32Array
  | Int32Array
  | Uint32Array
  | Int16Array
  | Uint16Array
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray;

/** Any typed array. 64-bit integers are read as numbers, and refused where that is not exact. */
export type TypedArray = ArrayBufferView & ArrayLike<number | bigint>;

/** Numbers in arrays of any depth. A boolean is 0 or 1, and `null` is NaN. */
export type NestedArray = readonly (number | boolean | null | TypedArray | NestedArray)[];

/** A scijs or stdlib ndarray, or `{data, shape}` in row-major order. */
export type StridedTensor = {
  readonly data: ArrayLike<unknown> | { readonly length: number; get(index: number): unknown };
  readonly shape: readonly number[];
};

/** A tensor of TF.js. */
export type TfjsTensor = {
  readonly shape: readonly number[];
  dataSync(): unknown;
};

/** A tensor of ONNX Runtime or Transformers.js. */
export type OnnxTensor = {
  readonly dims: readonly number[];
  readonly data: unknown;
};

/** Every kind of tensor that can be read. Other libraries' tensors are recognised by their fields. */
export type TensorLike =
  TypedArray | NestedArray | StridedTensor | TfjsTensor | OnnxTensor | { readonly ort_tensor: OnnxTensor };

/** What a statistic measures, alone or as a field of a record. */
export type Value = number | boolean | TensorLike;

/** The ndarrays that hold statistics: row-major, with offset 0 and a `data` of exactly their size. */
export type Float64NdArray = NdArray<Float64Array>;

/** A tensor whose columns may have names. */
export type Named = {
  /** The names of the last axis, by which named statistics and scalers match its columns. */
  readonly featureNames?: readonly string[];
};

/** An ndarray that is known to have an axis, so that its statistics are typed as ndarrays, never as numbers. */
export type RankedNdArray<Data extends NumberArray = NumberArray, Shape = [number, ...number[]]> = NdArray<Data> &
  Named & { shape: Shape };

/** The one form in which the library reads every tensor. It may share memory with the input: never keep it. */
export interface View<Data extends NumberArray = NumberArray> {
  readonly data: Data;
  readonly shape: readonly number[];
  /** In elements; may be negative or zero. */
  readonly stride: readonly number[];
  readonly offset: number;
}
