import { checkValue, within, type Rule } from '../core/checks/index.js';
import { isTypedArray } from '../core/tensor/index.js';

const holdsNumbers = (list: unknown, length: number): boolean =>
  (Array.isArray(list) || isTypedArray(list)) &&
  list.length === length &&
  Array.from<unknown>(list).every((item) => typeof item === 'number');

const aBox: Rule = {
  expected: '[row0, col0, row1, col1] with row0 ≤ row1 and col0 ≤ col1',
  hasType: (value) => holdsNumbers(value, 4),
  inRange: (box: ArrayLike<number>) => box[0] <= box[2] && box[1] <= box[3],
};

const anImageSize: Rule = {
  expected: '[rows, cols], each at least 0',
  hasType: (value) => holdsNumbers(value, 2),
  inRange: (size: ArrayLike<number>) => size[0] >= 0 && size[1] >= 0,
};

/**
 * Cuts the box `[row0, col0, row1, col1]`, whose ends are exclusive, to an image of `[rows, cols]`. The result is a new
 * array. A box outside the image becomes an empty one on its edge.
 *
 * @throws `RangeError` for NaN, or a box that ends before it starts.
 *
 * @example
 * ```ts
 * import { clampBounds } from 'rxjs-metrics/tensor';
 *
 * console.log(clampBounds([-2, 3, 5, 99], [10, 20])); // → [ 0, 3, 5, 20 ]
 * ```
 */
export function clampBounds(
  bounds: ArrayLike<number>,
  size: ArrayLike<number>,
): [row0: number, col0: number, row1: number, col1: number] {
  within('clampBounds', () => {
    checkValue('bounds', bounds, aBox);
    checkValue('size', size, anImageSize);
  });
  const clamp = (place: number): number => Math.min(Math.max(bounds[place], 0), size[place % 2]);
  return [clamp(0), clamp(1), clamp(2), clamp(3)];
}
