/**
 * Copies `rows` of `length` elements, each of `size` bytes (4 or 8), from strided to dense. Addresses and steps are in
 * bytes. It may write up to 31 bytes too many.
 */
export function spread(from: i32, rows: i32, rowStep: i32, length: i32, step: i32, to: i32, size: i32): void {
  for (; rows > 0; rows--, from += rowStep) {
    const end = to + length * size;
    let source = from;
    if (step === size) {
      for (; to < end; to += 32, source += 32) {
        v128.store(to, v128.load(source));
        v128.store(to, v128.load(source, 16), 16);
      }
    } else if (step === 0 && size === 8) {
      const repeated = v128.load64_splat(source);
      do {
        v128.store(to, repeated);
        v128.store(to, repeated, 16);
      } while ((to += 32) < end);
    } else {
      // For float32, the next element overwrites the surplus.
      for (; to < end; to += size, source += step) store<i64>(to, load<i64>(source));
    }
    to = end;
  }
}
