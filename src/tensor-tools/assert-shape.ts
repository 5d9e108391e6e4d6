import {
  aBoolean,
  aName,
  checkOptions,
  checkValue,
  describe,
  getField,
  isObject,
  shapeError,
  typeError,
  within,
  withinKey,
  type Rules,
} from '../core/checks/index.js';
import { isRecord, shapeOf, shapeText, type Value } from '../core/tensor/index.js';
import { aShapePattern, type ShapePattern } from './shapes.js';

/** The shape of a tensor, the shapes of a list of tensors, or those of some keys of a record. */
export type ExpectedShape = ShapePattern | readonly ShapePattern[] | { readonly [key: string]: ShapePattern };

/** The options of {@link assertShape} and `checkShape`. */
export interface ShapeOptions {
  /** What messages call the value. */
  readonly name?: string;
  /** Axis 0 may have any length, and the expected shapes leave it out. */
  readonly ignoreBatch?: boolean;
}

/**
 * Throws a `ShapeError` unless `x` has the expected shape, in which `null` matches any length. A list of shapes makes
 * `x` a list of as many tensors, and a record of shapes makes it a record with at least those keys. A number has the
 * shape `[]`. No values are fetched from a GPU.
 *
 * @example
 * ```ts
 * import { assertShape } from 'rxjs-metrics/tensor';
 *
 * assertShape([[1, 2, 3]], [null, 3]);
 * try {
 *   assertShape([[[1, 2]], [[3]]], [[2], [2]], { name: 'inputs', ignoreBatch: true });
 * } catch (error) {
 *   console.log(String(error)); // → ShapeError: assertShape: inputs[1]: expected shape [*, 2], got [1, 1]
 * }
 * ```
 */
export function assertShape(x: Value | object, expected: ExpectedShape, options?: ShapeOptions): void {
  within('assertShape', () => shapeCheck(expected, options)(x));
}

/** Checks the arguments, and gives a function that throws unless its own has the expected shape. */
export function shapeCheck(expected: ExpectedShape, options: ShapeOptions = {}): (x: unknown) => void {
  checkOptions(options, { name: aName, ignoreBatch: aBoolean } satisfies Rules<ShapeOptions>);
  const { name, ignoreBatch } = options;
  const named = (check: () => void): void => (name ? within(name, check) : check());

  function toPattern(label: string, shape: unknown): ShapePattern {
    checkValue(label, shape, aShapePattern);
    return [...(ignoreBatch ? [null] : []), ...(shape as ShapePattern)];
  }

  if (isObject(expected)) {
    const patterns = Object.entries(expected).map(([key, shape]) => [key, toPattern(`shape.${key}`, shape)] as const);
    return (x) => named(() => checkRecord(x, patterns));
  }
  if (Array.isArray(expected) && Array.isArray(expected[0])) {
    const patterns = expected.map((shape, index) => toPattern(`shapes[${index}]`, shape));
    return (x) => {
      named(() => checkLength(x, patterns.length));
      patterns.forEach((pattern, index) => {
        within(`${name ?? 'list'}[${index}]`, () => checkTensor((x as unknown[])[index], pattern));
      });
    };
  }
  const pattern = toPattern('shape', expected);
  return (x) => named(() => checkTensor(x, pattern));
}

function checkRecord(x: unknown, patterns: readonly (readonly [string, ShapePattern])[]): void {
  if (!isRecord(x)) throw typeError(`expected a record of tensors, got ${describe(x)}`);
  for (const [key, pattern] of patterns) withinKey(key, () => checkTensor(getField(x, key), pattern));
}

function checkLength(x: unknown, length: number): void {
  if (!Array.isArray(x)) throw typeError(`expected a list of ${length} tensors, got ${describe(x)}`);
  if (x.length !== length) throw shapeError(`expected a list of ${length} tensors, got ${x.length}`);
}

function checkTensor(x: unknown, pattern: ShapePattern): void {
  const shape = shapeOf(x);
  if (shape.length === pattern.length && pattern.every((length, axis) => length === null || length === shape[axis]))
    return;
  throw shapeError(`expected shape ${shapeText(pattern)}, got ${shapeText(shape)}`);
}
