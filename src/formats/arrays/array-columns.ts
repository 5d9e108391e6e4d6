import { describe, formatError } from '../../core/checks/index.js';
import { allocateLike, rowMajorView, shapeText, type View } from '../../core/tensor/index.js';

/** The places of columns in a matrix, where they are named `'0'`, `'1'` and so on, as in a table with no header. */
export function findArrayColumns(names: readonly string[], shape: readonly number[]): number[] {
  if (shape.length !== 2)
    throw formatError(`expected an array of 2 axes to take columns from, got ${shapeText(shape)}`);
  return names.map((name) => {
    if (/^\d+$/.test(name) && Number(name) < shape[1]) return Number(name);
    throw formatError(`expected the columns of an array by number, "0" to "${shape[1] - 1}", got ${describe(name)}`);
  });
}

/** A row-major copy of some columns of a matrix. */
export function takeColumns({ data, shape, stride, offset }: View, places: readonly number[]): View {
  const taken = allocateLike(data, shape[0] * places.length);
  for (let row = 0, index = 0; row < shape[0]; row++) {
    for (const column of places) taken[index++] = data[offset + row * stride[0] + column * stride[1]];
  }
  return rowMajorView(taken, [shape[0], places.length]);
}
