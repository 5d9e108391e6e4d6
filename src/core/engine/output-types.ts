// The types by which outputs follow from inputs and options.
import type { Figure, FiguresOf, Gap, NestedArray, StridedTensor, TypedArray, Value } from '../tensor/index.js';

/** The type of a snapshot for each type of its values. */
export interface ByValueType {
  readonly number: unknown;
  readonly tensor: unknown;
  readonly either: unknown;
}

type OfValues<V, Choices extends ByValueType> = [V] extends [number]
  ? Choices['number']
  : number extends V
    ? Choices['either']
    : Choices['tensor'];

type OfOneOrEach<Values, Choices extends ByValueType> = [Values] extends [Figure]
  ? OfValues<Values, Choices>
  : { readonly [Key in keyof Values]: OfValues<NonNullable<Values[Key]>, Choices> | Gap<Values[Key]> };

/** The snapshot, or record of them, that inputs of type `T` give. */
export type SnapshotsOf<T, Axis, Choices extends ByValueType> = OfOneOrEach<FiguresOf<T, Axis>, Choices>;

/** The names that `select` takes for inputs of type `T`. */
export type NameIn<T> = unknown extends T
  ? string
  : T extends { readonly metrics: object }
    ? string
    : T extends object
      ? keyof T & string
      : never;

/** What `select` picks by a name. */
export type FieldOf<T, Name> = unknown extends T
  ? number
  : T extends { readonly metrics: infer Metrics }
    ? Name extends keyof Metrics
      ? Metrics[Name]
      : number
    : Name extends keyof T
      ? T[Name]
      : undefined;

/** An output, or a record of them by key or by group. */
export type OneOrRecord<Output> = Output | Record<string, Output>;

/** `Output` for each group, if there is a `groupBy` that gives `Group`. */
export type ByGroup<Group, Output> = [Group] extends [never] ? Output : Record<string, Output>;

/** Where each row has a group, a tensor of rank 1 is a column of numbers. */
type Row<T> = T extends TypedArray | readonly (number | boolean | null)[]
  ? number
  : T extends NestedArray | { readonly shape: readonly [number, number, ...number[]] }
    ? T
    : T extends Value
      ? StridedTensor
      : T;

/** What one group's statistic sees of inputs of type `T`. */
export type InGroup<T, Group> = [Group] extends [string | number] ? T : Row<T>;
