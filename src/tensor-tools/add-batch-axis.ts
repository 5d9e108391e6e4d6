import type { Data, NdArray } from 'ndarray';
import { within } from '../core/checks/index.js';
import {
  createNdarray,
  featureNamesOf,
  isTypedArray,
  locateElements,
  readTensor,
  sizeOf,
  withFeatureNames,
  type NumberArray,
  type RankedNdArray,
  type Value,
} from '../core/tensor/index.js';

/**
 * A view of `x` with a new axis 0 of length 1, on the same memory: one sample as a batch. Numbers, nested arrays,
 * 64-bit integers and float16 bit patterns have no memory to share, and are copied as `toNdarray` copies them.
 *
 * @example
 * ```ts
 * import { addBatchAxis } from 'rxjs-metrics/tensor';
 *
 * console.log(addBatchAxis(Float32Array.of(1, 2, 3)).shape); // → [ 1, 3 ]
 * ```
 */
export function addBatchAxis<Store extends NumberArray>(x: Store): RankedNdArray<Store>;
export function addBatchAxis<Store extends Data<number>>(x: {
  readonly data: Store;
  readonly shape: readonly number[];
}): NdArray<Store>;
export function addBatchAxis(x: Value): RankedNdArray;
export function addBatchAxis(x: Value): NdArray {
  return within('addBatchAxis', () => {
    const stored = locateElements(x);
    const { data, shape, stride, offset } = isTypedArray(stored.data) ? readTensor(stored) : stored;
    const batch = createNdarray(data as NumberArray, [1, ...shape], [sizeOf(shape), ...stride], offset);
    return withFeatureNames(batch, featureNamesOf(x));
  });
}
