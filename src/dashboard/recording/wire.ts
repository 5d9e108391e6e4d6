// An update, a question or an answer as one line of JSON. A Float64Array goes as its bytes, which is fast and exact, and
// a number that JSON lacks goes as its name.

/** A message that holds a `Float64Array` needs `toBase64`. */
export function toWire(message: unknown, toBase64?: (values: Float64Array) => string): string {
  return JSON.stringify(message, (_, value: unknown) => {
    if (typeof value === 'number') return Number.isFinite(value) ? value : { number: String(value) };
    return value instanceof Float64Array ? { float64: toBase64?.(value) } : value;
  });
}

function fromBase64(text: string): Float64Array {
  // Several times as fast, where a browser has it.
  const decoded = (Uint8Array as { fromBase64?(text: string): Uint8Array }).fromBase64?.(text);
  if (decoded) return new Float64Array(decoded.buffer, 0, decoded.length / Float64Array.BYTES_PER_ELEMENT);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return new Float64Array(bytes.buffer);
}

/** The reverse of `toWire`. It does not check the message's type. */
export function fromWire<Message>(line: string): Message {
  return JSON.parse(line, (_, value: { float64?: unknown; number?: unknown } | null) => {
    if (typeof value?.float64 === 'string') return fromBase64(value.float64);
    return typeof value?.number === 'string' ? Number(value.number) : value;
  }) as Message;
}
