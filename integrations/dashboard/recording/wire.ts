// An update as one line of JSON. A Float64Array goes as its bytes, which is fast and keeps NaN and Infinity.
import type { Update } from './updates.js';

export function encodeUpdate(update: Update, toBase64: (values: Float64Array) => string): string {
  return JSON.stringify(update, (_, value) => (value instanceof Float64Array ? { float64: toBase64(value) } : value));
}

function fromBase64(text: string): Float64Array {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return new Float64Array(bytes.buffer);
}

export function decodeUpdate(line: string): Update {
  return JSON.parse(line, (_, value) => (typeof value?.float64 === 'string' ? fromBase64(value.float64) : value));
}
