// Statistics and tensors. Logs, tables and the wire format have an index each.
export { concatBytes } from './binary/bytes.js';
export { foreignContent } from './binary/describe-content.js';
export { decodeElements, ELEMENT_BYTES } from './binary/elements.js';
export { isZip } from './zip/zip-directory.js';
export { Zip } from './zip/zip.js';
export * from './list-names.js';
export * from './stats/decode-stats.js';
export * from './stats/encode-stats.js';
export * from './stats/pair.js';
export * from './arrays/array-columns.js';
export { decodeTensorRules } from './arrays/decode-tensor.js';
export { isNd4j } from './arrays/nd4j.js';
export * from './arrays/npy-header.js';
export { checkNoKey, chooseNpzEntry } from './arrays/npz.js';
export { isSafetensors, locateSafetensor } from './arrays/safetensors.js';
export * from './arrays/tiles.js';
