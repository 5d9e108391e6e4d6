import type { NdArray } from 'ndarray';
import { checkOptions, formatError, within, type Rules } from '../../core/checks/index.js';
import { viewToNdarray, type NumberArray, type View } from '../../core/tensor/index.js';
import { toBytes, type Bytes } from '../binary/bytes.js';
import { describeContent } from '../binary/describe-content.js';
import { JavaReader } from '../binary/java-data.js';
import { isZip } from '../zip/zip-directory.js';
import { Zip } from '../zip/zip.js';
import { isNd4j, readNd4j } from './nd4j.js';
import { isNpy } from './npy-header.js';
import { readNpy } from './npy.js';
import { checkNoKey, chooseNpzEntry, readNpzEntry } from './npz.js';
import { isSafetensors, readSafetensor } from './safetensors.js';

/** The options of {@link decodeTensor}. */
export interface DecodeTensorOptions {
  /** Which array of an `.npz` or safetensors file. It may be left out where the file holds only one. */
  readonly key?: string;
}

export const decodeTensorRules: Rules<DecodeTensorOptions> = {
  key: { expected: 'a string', hasType: (value) => typeof value === 'string' },
};

/**
 * Reads a NumPy `.npy` file, one array of an `.npz` or safetensors file, or an ND4J array. The content tells which it is.
 *
 * The result is a new row-major ndarray, whatever the file's byte order and layout; a scalar has shape `[]`. It keeps
 * the file's type of element, except that 16-bit floats become float32, 64-bit integers float64, and booleans uint8.
 *
 * @throws `FormatError` for a file that is cut off, damaged or of another kind; for text, complex numbers, records and
 * pickles; for a 64-bit integer that float64 does not hold exactly; and for an `.npz` array of over 1 GiB.
 *
 * @example
 * ```ts
 * import { decodeTensor, encodeTensor } from 'rxjs-metrics/formats';
 *
 * const bytes = encodeTensor({ xs: [[1, 2], [3, 4]], ys: [0, 1] }, 'npz');
 * console.log(decodeTensor(bytes, { key: 'xs' }).get(1, 0)); // → 3
 * ```
 */
export function decodeTensor(bytes: Bytes, options?: DecodeTensorOptions): NdArray<NumberArray> {
  return within('decodeTensor', () => {
    checkOptions(options, decodeTensorRules);
    return viewToNdarray(readTensorFile(toBytes(bytes), options?.key));
  });
}

export function readTensorFile(bytes: Uint8Array, key?: string): View {
  if (isZip(bytes)) {
    const zip = Zip.of(bytes);
    return readNpzEntry(zip, ...chooseNpzEntry(zip, key, 'the option key'));
  }
  if (isSafetensors(bytes)) return readSafetensor(bytes, key);
  if (!isNpy(bytes) && !isNd4j(bytes)) {
    throw formatError(`expected an .npy, .npz, safetensors or ND4J array, got ${describeContent(bytes)}`);
  }
  checkNoKey(key);
  if (isNpy(bytes)) return readNpy(bytes);
  const reader = new JavaReader(bytes);
  const view = readNd4j(reader);
  reader.end();
  return view;
}
