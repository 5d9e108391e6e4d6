import { formatError } from '../../core/checks/index.js';
import { sizeOf } from '../../core/tensor/index.js';

/** NumPy's own limit. */
export const MOST_AXES = 64;

/** Throws unless a shape from a file is one that an array can have. `given` is how the file wrote it. */
export function checkStoredShape(shape: readonly number[], given: string): void {
  // An axis of length 0 must not excuse the others, which still make up the strides.
  const extent = sizeOf(shape.map((length) => length || 1));
  if (shape.length > MOST_AXES || !shape.every((length) => length >= 0) || !Number.isSafeInteger(extent)) {
    throw formatError(`expected a shape of at most ${MOST_AXES} axes and under 2^53 elements, got ${given}`);
  }
}
