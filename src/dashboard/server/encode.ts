import { toWire } from '../recording/wire.js';

const toBase64 = ({ buffer, byteOffset, byteLength }: Float64Array): string =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');

/** `toWire` with Node's base 64. */
export const encode = (message: unknown): string => toWire(message, toBase64);
