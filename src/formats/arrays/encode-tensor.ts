import { checkValue, describe, oneOf, shapeError, typeError, within } from '../../core/checks/index.js';
import { isRecord, readTensor, shapeText, sizeOf, type Value } from '../../core/tensor/index.js';
import { writeZip } from '../zip/zip.js';
import { writeNd4j } from './nd4j.js';
import { writeNpy } from './npy.js';
import { toNpzEntries } from './npz.js';

/**
 * Writes any tensor as a file for `numpy.load` or `Nd4j.readBinary`, or a record of tensors as an `.npz` file.
 *
 * NumPy files keep the tensor's type of element; nested arrays are float64. An ND4J array is `FLOAT` for float32 and
 * for 8- and 16-bit integers, and otherwise `DOUBLE`.
 *
 * @throws `ShapeError` for an ND4J array with no axis or no element; `RangeError` for an `.npz` file of over 1 GiB.
 *
 * @example
 * ```ts
 * import { writeFile } from 'node:fs/promises';
 * import { encodeTensor } from 'rxjs-metrics/formats';
 *
 * await writeFile('weights.npy', encodeTensor({ data: Float32Array.of(1, 2, 3, 4), shape: [2, 2] }, 'npy'));
 * ```
 */
export function encodeTensor(tensor: Value, format: 'npy' | 'nd4j'): Uint8Array<ArrayBuffer>;
export function encodeTensor<Tensors extends { readonly [Key in keyof Tensors]: Value }>(
  tensors: Tensors & object,
  format: 'npz',
): Uint8Array<ArrayBuffer>;
export function encodeTensor(input: unknown, format: string): Uint8Array<ArrayBuffer> {
  return within('encodeTensor', () => {
    checkValue('format', format, oneOf('npy', 'npz', 'nd4j'));
    if (format === 'npy') return writeNpy(input);
    if (format === 'npz') {
      if (isRecord(input)) return writeZip(toNpzEntries(input));
      throw typeError(`expected a record of tensors for 'npz', got ${describe(input)}; name it, as in {x}`);
    }
    const view = readTensor(input);
    // ND4J marks scalars and empty arrays in ways of its own, and no file of either has been at hand to check against.
    if (view.shape.length === 0 || sizeOf(view.shape) === 0) {
      throw shapeError(`expected at least one axis and one element for 'nd4j', got shape ${shapeText(view.shape)}`);
    }
    return writeNd4j(view);
  });
}
