import { describe, typeError } from '../../core/checks/index.js';
import { concat } from '../../core/tensor/index.js';

/** The content of a file, as `readFile` or `Response.arrayBuffer` gives it. */
export type Bytes = Uint8Array | ArrayBuffer;

function isBytes(value: unknown): value is Bytes {
  return /^\[object (Uint8Array|ArrayBuffer)]$/.test(Object.prototype.toString.call(value));
}

/** A plain view of the argument. A Node Buffer is not kept as one, because its `slice` does not copy. */
export function toBytes(value: unknown): Uint8Array {
  if (!isBytes(value)) {
    const hint = typeof value === 'string' ? '; read the file first, with no encoding' : '';
    throw typeError(`expected the bytes of a file, as a Uint8Array or an ArrayBuffer, got ${describe(value)}${hint}`);
  }
  return 'buffer' in value ? new Uint8Array(value.buffer, value.byteOffset, value.length) : new Uint8Array(value);
}

export const dataViewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** Whether `bytes` holds `signature`, a byte for each character, at `offset`. */
export function hasSignature(bytes: Uint8Array, signature: string, offset = 0): boolean {
  for (let index = 0; index < signature.length; index++) {
    if (bytes[offset + index] !== signature.charCodeAt(index)) return false;
  }
  return true;
}

/** A byte for each character. */
export const fromLatin1 = (text: string): Uint8Array => Uint8Array.from(text, (character) => character.charCodeAt(0));

export const concatBytes = (parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> => concat(Uint8Array, parts);
