// The types by which outputs mirror inputs.
import type { Float64NdArray, NestedArray, TypedArray, Value } from './types.js';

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
export type FiguresOf<T, Axis = undefined> = T extends Absent
  ? never
  : T extends Value
    ? ValuesOfOne<T, Axis>
    : { -readonly [Key in keyof T]: ValuesOfOne<NonNullable<T[Key]>, AxisOfKey<Axis, Key>> | Gap<T[Key]> };
