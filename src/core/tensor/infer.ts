// The types by which outputs mirror inputs.
import type { Float64NdArray, NestedArray, StridedTensor, TypedArray, Value } from './types.js';

/** No update: as an input it emits nothing, and as a field it leaves that key alone. */
export type Absent = null | undefined;

/** Use as `T extends Input<T>`: a number, a tensor or a flat record of those. It accepts interfaces, and no text. */
export type Input<T> =
  | Value
  | Absent
  | { readonly [key: string]: Value | Absent }
  | (object & { readonly [Key in keyof T]: Value | Absent });

/** `AsNumber` for a number, `AsTensor` for a tensor with an axis, and both where the type does not tell the rank. */
export type ByRank<T, AsNumber, AsTensor> = T extends number | boolean
  ? AsNumber
  : T extends TypedArray | NestedArray | { readonly shape: readonly [number, ...number[]] }
    ? AsTensor
    : T extends { readonly rankType: infer Rank extends string }
      ? [`${Rank}`] extends ['R0']
        ? AsNumber
        : AsNumber | AsTensor
      : AsNumber | AsTensor;

type Row = TypedArray | readonly (number | boolean | null)[];

type RankOf<T> = T extends { readonly shape: { readonly length: infer Rank } }
  ? Rank
  : T extends Row
    ? 1
    : T extends readonly Row[]
      ? 2
      : T extends readonly (readonly Row[])[]
        ? 3
        : T extends readonly (readonly (readonly Row[])[])[]
          ? 4
          : number;

type ShapeByRank = {
  1: [number];
  2: [number, number];
  3: [number, number, number];
  4: [number, number, number, number];
};

/** The shape of a tensor with as many axes as `T`, which `tf.tensor2d` and its like ask for. */
export type ShapeLike<T> = [RankOf<T>] extends [keyof ShapeByRank] ? ShapeByRank[RankOf<T>] : [number, ...number[]];

/** What `JSON.parse` gives is taken for a number or a tensor, as a union with records would fit nothing. */
export type Typed<T> = 0 extends 1 & T ? StridedTensor : T;

/** One result of a statistic, such as its mean: a number, or an ndarray with an element for each feature. */
export type Figure = number | Float64NdArray;

type ValuesOfOne<T, Axis> = Axis extends null | readonly [] ? number : ByRank<T, number, Float64NdArray>;

type AxisOfKey<Axis, Key> = Axis extends Absent | number | string | readonly number[]
  ? Axis
  : Key extends keyof Axis
    ? Axis[Key]
    : undefined;

/** `undefined`, if the field may be absent. */
export type Gap<Field> = Field extends Absent ? undefined : never;

/** The `Figure`, or record of them, that inputs of type `T` give under a `featureAxis` of type `Axis`. */
export type FiguresOf<T, Axis = undefined> = FiguresOfTyped<Typed<T>, Axis>;

type FiguresOfTyped<T, Axis> = T extends Absent
  ? never
  : T extends Value
    ? ValuesOfOne<T, Axis>
    : { -readonly [Key in keyof T]: ValuesOfOne<NonNullable<T[Key]>, AxisOfKey<Axis, Key>> | Gap<T[Key]> };
