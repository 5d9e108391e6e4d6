export { decodeElements, ELEMENT_BYTES } from './binary/elements.js';
export { foreignContent } from './binary/foreign-content.js';
export { isZip } from './binary/zip-directory.js';
export { Zip } from './binary/zip.js';
export { DECODE_TENSOR_RULES } from './tensors/decode-tensor.js';
export * from './tensors/npy-header.js';
export { checkNoKey, chooseNpzEntry, listNames } from './tensors/npz.js';
export * from './tensors/tiles.js';
