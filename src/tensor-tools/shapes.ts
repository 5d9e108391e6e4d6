import { checkValue, numberRule, within, type Rule } from '../core/checks/index.js';
import { shapeText, sizeOf } from '../core/tensor/index.js';

/** A shape in which `null` stands for any length. */
export type ShapePattern = readonly (number | null)[];

const isLength = (length: unknown): boolean => Number.isSafeInteger(length) && (length as number) >= 0;

const aShape: Rule = {
  expected: 'a list of whole numbers of at least 0',
  hasType: (value) => Array.isArray(value) && Array.from(value).every((length) => typeof length === 'number'),
  inRange: (shape: readonly number[]) => shape.every(isLength),
};

export const aShapePattern: Rule = {
  expected: 'a list of whole numbers of at least 0, with null for any length',
  hasType: (value) =>
    Array.isArray(value) && Array.from(value).every((item) => item === null || typeof item === 'number'),
  inRange: (shape: ShapePattern) => shape.every((length) => length === null || isLength(length)),
};

/**
 * The number of elements in a shape, or in its axes from `fromAxis` on. A negative `fromAxis` counts from the end. The
 * product of no axes is 1.
 *
 * @example
 * ```ts
 * import { shapeSize } from 'rxjs-metrics/tensor';
 *
 * console.log(shapeSize([2, 3, 4]), shapeSize([2, 3, 4], 1), shapeSize([])); // → 24 12 1
 * ```
 */
export function shapeSize(shape: readonly number[], fromAxis = 0): number {
  within('shapeSize', () => {
    checkValue('shape', shape, aShape);
    const rank = shape.length;
    const isAxis = (axis: number): boolean => Number.isInteger(axis) && Math.abs(axis) <= rank;
    checkValue('fromAxis', fromAxis, numberRule(`an integer from ${-rank} to ${rank}`, isAxis));
  });
  return sizeOf(shape.slice(fromAxis));
}

/**
 * The number of elements in all the shapes together, such as a model's parameters.
 *
 * @example
 * ```ts
 * import { totalSize } from 'rxjs-metrics/tensor';
 *
 * console.log(totalSize([[4, 3], [3]])); // → 15
 * ```
 */
export function totalSize(shapes: readonly (readonly (number | null)[])[]): number {
  within('totalSize', () => {
    checkValue('shapes', shapes, { expected: 'a list of shapes', hasType: Array.isArray });
    shapes.forEach((shape, index) => checkValue(`shapes[${index}]`, shape, aShape));
  });
  return shapes.reduce((total, shape) => total + sizeOf(shape as readonly number[]), 0);
}

/**
 * A shape as error messages print it, with `*` for `null`.
 *
 * @example
 * ```ts
 * import { formatShape } from 'rxjs-metrics/tensor';
 *
 * console.log(formatShape([null, 784])); // → [*, 784]
 * ```
 */
export function formatShape(shape: ShapePattern): string {
  within('formatShape', () => checkValue('shape', shape, aShapePattern));
  return shapeText(shape);
}
