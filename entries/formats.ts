export type { Bytes } from '../src/formats/binary/bytes.js';
export { decodeTensor, type DecodeTensorOptions } from '../src/formats/tensors/decode-tensor.js';
export { encodeTensor } from '../src/formats/tensors/encode-tensor.js';
