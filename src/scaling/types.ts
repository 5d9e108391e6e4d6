import type { NdArray } from 'ndarray';
import type { SnapshotBase, Weights } from '../core/engine/index.js';
import type {
  Absent,
  ByRank,
  NestedArray,
  NumberArray,
  RankedNdArray,
  TensorLike,
  Value,
  ShapeLike,
  Typed,
} from '../core/tensor/index.js';

type NarrowArray = Exclude<NumberArray, Float64Array | Int32Array | Uint32Array>;

type DataFor<Store> = Store extends NarrowArray
  ? Float32Array
  : Store extends NumberArray | readonly (number | readonly unknown[])[]
    ? Float64Array
    : Float32Array | Float64Array;

type ScaledData<T, Dtype> = Dtype extends 'float32'
  ? Float32Array
  : Dtype extends 'float64'
    ? Float64Array
    : DataFor<T extends NestedArray ? T : T extends { readonly data: infer Store } ? Store : T>;

/** What scaling makes of one number or tensor. */
export type ScaledValue<T, Dtype = undefined> = T extends Value
  ? ByRank<T, number, RankedNdArray<ScaledData<T, Dtype>, ShapeLike<T>>>
  : T;

/** The fields that are scaled: `keys` if they were given, otherwise those of the statistics. */
export type ScaledKeys<S, Keys> = [Keys] extends [never] ? (S extends SnapshotBase ? never : keyof S) : Keys;

/** What scaling makes of an input. Where the keys are not known, each field may be scaled or passed through. */
export type Scaled<T, Keys, Dtype = undefined> = ScaledInput<
  [Keys] extends [never] ? Typed<T> : string extends Keys ? Typed<T> : T,
  Keys,
  Dtype
>;

type ScaledInput<T, Keys, Dtype> = T extends Absent
  ? never
  : T extends Value
    ? ScaledValue<T, Dtype>
    : {
        -readonly [Key in keyof T]: string extends Keys
          ? ScaledValue<T[Key], Dtype> | T[Key]
          : Key extends Keys
            ? ScaledValue<T[Key], Dtype>
            : T[Key];
      };

/** What statistics with these keys can scale: a value if there are none, otherwise a record that has them. */
export type Scalable<Keys> = [Keys] extends [never]
  ? Value
  : string extends Keys
    ? Value | object
    : { readonly [Key in Keys & string]: Value };

/** What `transform` and `revert` take besides the data. */
export interface TransformOptions {
  /** Results are 0 where the mask is 0. */
  readonly mask?: Weights | Absent;
  /** A float32 or float64 tensor of the input's shape to write to, or a record of them. It may be the input. */
  readonly out?: TensorLike | NdArray | { readonly [key: string]: TensorLike | undefined };
}

/** Scales without a stream. It holds its own copy of the statistics. */
export interface Scaler<Keys = never, Dtype = undefined> {
  /** Scales a number, a tensor, or the fields of a record. */
  transform<T extends Scalable<Keys>>(input: T, options?: TransformOptions): Scaled<T, Keys, Dtype>;
  /** The inverse of `transform`, except for `clip`. */
  revert<T extends Scalable<Keys>>(input: T, options?: TransformOptions): Scaled<T, Keys, Dtype>;
}
