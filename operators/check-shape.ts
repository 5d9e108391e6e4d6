import type { Observable } from 'rxjs';
import { within } from '../src/core/checks/index.js';
import { shapeCheck, type ExpectedShape, type ShapeOptions } from '../src/tensor-tools/assert-shape.js';
import { mapInputs } from './plumbing/map-inputs.js';

/**
 * Passes inputs through untouched, and fails with a `ShapeError` at the first that lacks the expected shape. The
 * arguments are those of `assertShape`: `null` matches any length, and a list or record of shapes checks a list or
 * record of tensors. A `null` or `undefined` input emits nothing.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { checkShape } from 'rxjs-metrics';
 *
 * of([[1, 2]], [[3]])
 *   .pipe(checkShape([null, 2]))
 *   .subscribe({ error: ({ message }) => console.log(message) });
 * // → checkShape: input 1: expected shape [*, 2], got [1, 1]
 * ```
 */
export function checkShape(
  expected: ExpectedShape,
  options?: ShapeOptions,
): <T>(source: Observable<T>) => Observable<NonNullable<T>> {
  const check = within('checkShape', () => shapeCheck(expected, options));
  return (source) =>
    mapInputs('checkShape', source, () => (input) => {
      if (input === null || input === undefined) return undefined;
      check(input);
      return input;
    });
}
