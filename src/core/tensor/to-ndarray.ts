import type { NdArray } from 'ndarray';
import { within } from '../checks/index.js';
import { featureNamesOf, withFeatureNames } from './feature-names.js';
import type { ByRank, ShapeLike } from './infer.js';
import { viewToNdarray } from './ndarray.js';
import { readTensor } from './read.js';
import type { NumberArray, RankedNdArray, Value } from './types.js';

/**
 * Gives any tensor as a scijs ndarray, on the same memory where its store is a typed array of numbers. Nested arrays,
 * other stores and 64-bit integers are copied to float64, and float16 bit patterns to float32. A number has rank 0.
 * `featureNames` are kept.
 *
 * @throws `ShapeError` for a ragged array or a shape that does not fit the data; `TypeError` for text or a disposed
 * tensor; `RangeError` for a 64-bit integer that float64 does not hold exactly.
 *
 * @example
 * ```ts
 * import { toNdarray } from 'rxjs-metrics';
 *
 * console.log(toNdarray({ data: Float32Array.of(1, 2, 3, 4), shape: [2, 2] }).get(1, 0)); // → 3
 * ```
 */
export function toNdarray<T extends Value>(
  tensor: T,
): ByRank<T, NdArray<NumberArray>, RankedNdArray<NumberArray, ShapeLike<T>>>;
export function toNdarray(tensor: Value): NdArray<NumberArray> {
  return within('toNdarray', () => withFeatureNames(viewToNdarray(readTensor(tensor)), featureNamesOf(tensor)));
}
