// Statistics and tensors. Logs, tables and the wire format have an index each.
export { concatBytes } from './binary/bytes.js';
export { foreignContent } from './binary/describe-content.js';
export { decodeElements, ELEMENT_BYTES } from './binary/elements.js';
export { isZip } from './binary/zip-directory.js';
export { Zip } from './binary/zip.js';
export * from './list-names.js';
export * from './stats/decode-stats.js';
export * from './stats/encode-stats.js';
export * from './stats/pair.js';
export * from './tensors/array-columns.js';
export { decodeTensorRules } from './tensors/decode-tensor.js';
export { isNd4j } from './tensors/nd4j.js';
export * from './tensors/npy-header.js';
export { checkNoKey, chooseNpzEntry } from './tensors/npz.js';
export { isSafetensors, locateSafetensor } from './tensors/safetensors.js';
export * from './tensors/tiles.js';
