// An update, a question or an answer as one line of JSON. A Float64Array goes as its bytes, which is fast and exact, and
// a number that JSON lacks goes as its name.
import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';

export function toWire(message: unknown): string {
  return JSON.stringify(message, (_, value: unknown) => {
    if (typeof value === 'number') return Number.isFinite(value) ? value : { number: String(value) };
    if (!(value instanceof Float64Array)) return value;
    return { float64: toBase64(new Uint8Array(value.buffer as ArrayBuffer, value.byteOffset, value.byteLength)) };
  });
}

/** The reverse of `toWire`. It does not check the message's type. */
export function fromWire<Message>(line: string): Message {
  return JSON.parse(line, (_, value: { float64?: unknown; number?: unknown } | null) => {
    if (typeof value?.float64 === 'string')
      return new Float64Array(fromBase64(value.float64, { format: 'arraybuffer' }));
    return typeof value?.number === 'string' ? Number(value.number) : value;
  }) as Message;
}
