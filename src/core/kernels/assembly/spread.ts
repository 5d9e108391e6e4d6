/**
 * Copies `rows` of `length` elements, each of `size` bytes (4 or 8), from strided to dense. Addresses and steps are in
 * bytes. It may write up to 31 bytes too many.
 */
export function spread(from: i32, rows: i32, rowStep: i32, length: i32, step: i32, to: i32, size: i32): void {
  const width = length * size;
  const end = to + rows * width;
  if (step === 0 && size === 8 && length <= 4) {
    // A mask over the channels of a pixel: with a loop for each row, moments take 1.4 times as long.
    for (; to < end; to += width, from += rowStep) inline.always(storeFour(to, v128.load64_splat(from)));
  }
  for (; to < end; from += rowStep) {
    const rowEnd = to + width;
    let source = from;
    // These two cases make sliced and masked moments 1.3 times as fast.
    if (step === size) {
      for (; to < rowEnd; to += 32, source += 32) {
        v128.store(to, v128.load(source));
        v128.store(to, v128.load(source, 16), 16);
      }
    } else if (step === 0 && size === 8) {
      const repeated = v128.load64_splat(source);
      for (; to < rowEnd; to += 32) inline.always(storeFour(to, repeated));
    } else {
      // For float32, the next element overwrites the surplus.
      for (; to < rowEnd; to += size, source += step) store<i64>(to, load<i64>(source));
    }
    to = rowEnd;
  }
}

function storeFour(to: i32, pair: v128): void {
  v128.store(to, pair);
  v128.store(to, pair, 16);
}
