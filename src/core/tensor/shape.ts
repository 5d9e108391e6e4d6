import { shapeError } from '../checks/index.js';

export const HIGHEST_RANK = 32;

/** The number of elements; 1 for no axes. */
export function sizeOf(shape: readonly number[]): number {
  let size = 1;
  for (let axis = 0; axis < shape.length; axis++) size *= shape[axis];
  return size;
}

export function rowMajorStride(shape: readonly number[]): number[] {
  const stride = shape.slice();
  let step = 1;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    stride[axis] = step;
    step *= shape[axis];
  }
  return stride;
}

export function sameList(first: ArrayLike<number>, second: ArrayLike<number>): boolean {
  if (first.length !== second.length) return false;
  for (let index = 0; index < first.length; index++) {
    if (first[index] !== second[index]) return false;
  }
  return true;
}

/** `[32, 784]`, with `*` for an axis of any length. */
export function shapeText(shape: readonly (number | null)[]): string {
  return `[${shape.map((length) => length ?? '*').join(', ')}]`;
}

/** Counts negative axes from the end, and checks that each axis exists and comes once. `name` is the option's. */
export function resolveAxes(name: string, axes: readonly number[], shape: readonly number[]): number[] {
  const resolved = axes.map((axis) => (axis < 0 ? axis + shape.length : axis));
  resolved.forEach((axis, index) => {
    if (axis < 0 || axis >= shape.length) {
      throw shapeError(`expected a tensor with an axis ${axes[index]} (${name}), got shape ${shapeText(shape)}`);
    }
    if (resolved.indexOf(axis) !== index) {
      throw shapeError(`expected ${name} to name each axis once, got ${shapeText(axes)} for shape ${shapeText(shape)}`);
    }
  });
  return resolved;
}

/** The axes of a tensor of this rank that are not among `axes`, in order. */
export function otherAxes(rank: number, axes: readonly number[]): number[] {
  const others: number[] = [];
  for (let axis = 0; axis < rank; axis++) {
    if (!axes.includes(axis)) others.push(axis);
  }
  return others;
}

/** Whether these are the last axes of a tensor of this rank, in order. */
export function areLastAxes(rank: number, axes: readonly number[]): boolean {
  return axes.every((axis, place) => axis === rank - axes.length + place);
}

/** `[-rank, …, -1]` */
export function lastAxes(rank: number): number[] {
  return Array.from({ length: rank }, (_, axis) => axis - rank);
}
