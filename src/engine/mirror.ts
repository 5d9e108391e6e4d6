import type { Figure, FiguresOf, Gap } from '../tensor/index.js';

/** The type of a snapshot for each type of figure. */
export interface ByFigure {
  readonly number: unknown;
  readonly tensor: unknown;
  readonly either: unknown;
}

type OfFigure<V, Choices extends ByFigure> = [V] extends [number]
  ? Choices['number']
  : number extends V
    ? Choices['either']
    : Choices['tensor'];

type OfFigures<Figures, Choices extends ByFigure> = [Figures] extends [Figure]
  ? OfFigure<Figures, Choices>
  : { readonly [Key in keyof Figures]: OfFigure<NonNullable<Figures[Key]>, Choices> | Gap<Figures[Key]> };

/** The snapshot, or record of them, that inputs of type `T` give. */
export type SnapshotsOf<T, Axis, Choices extends ByFigure> = OfFigures<FiguresOf<T, Axis>, Choices>;
