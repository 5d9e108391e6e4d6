import { describe, shapeError } from '../checks/index.js';
import { isTypedArray, toNumber } from './elements.js';
import { HIGHEST_RANK, shapeText, sizeOf } from './shape.js';
import type { NumberArray, View } from './types.js';
import { fitsFloat32, rowMajorView } from './view.js';

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || isTypedArray(value);

/** Copies nested arrays, whose first elements set the shape. Rows may be typed arrays. */
export function readNested(nested: readonly unknown[]): View {
  const shape: number[] = [];
  for (let level: unknown = nested; isList(level); level = level[0]) {
    // An array that holds itself would otherwise be followed for ever.
    if (shape.push(level.length) > HIGHEST_RANK) throw shapeError(`expected at most ${HIGHEST_RANK} axes, got more`);
  }

  const data = new Float64Array(sizeOf(shape));
  const path: number[] = [];
  let filled = 0;
  let isNarrow = data.length > 0;

  function ragged(expected: string, found: unknown): Error {
    const got = isList(found) ? `an array of length ${found.length}` : describe(found);
    const place = shapeText(path);
    return shapeError(`expected ${expected} at ${place}, got ${got}; pad a ragged array, and mask the padding`);
  }

  function copy(list: unknown, axis: number): void {
    if (!isList(list) || list.length !== shape[axis]) throw ragged(`an array of length ${shape[axis]}`, list);
    const isRow = axis === shape.length - 1;
    if (isRow) isNarrow &&= isTypedArray(list) && fitsFloat32(list as NumberArray);
    for (let index = 0; index < list.length; index++) {
      const item = list[index];
      if (isRow && typeof item === 'number') {
        data[filled++] = item;
        continue;
      }
      path.push(index);
      if (!isRow) copy(item, axis + 1);
      else if (isList(item)) throw ragged('a number', item);
      else data[filled++] = toNumber(item);
      path.pop();
    }
  }

  copy(nested, 0);
  return rowMajorView(isNarrow ? new Float32Array(data) : data, shape);
}
