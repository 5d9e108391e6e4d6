import { Part } from '../memory-map';

/**
 * Copies `count` rows of `width` bytes from `Stretch` to `Values`, in the order of the int32s in `Weights`. It may write
 * up to 31 bytes too many.
 */
export function pickRows(count: i32, width: i32): void {
  for (let place = 0, to = 0; place < count; place++) {
    let from = load<i32>(place << 2, Part.Weights * 8) * width;
    const end = to + width;
    for (; to < end; to += 32, from += 32) {
      v128.store(to, v128.load(from, Part.Stretch * 8), Part.Values * 8);
      v128.store(to, v128.load(from, Part.Stretch * 8 + 16), Part.Values * 8 + 16);
    }
    to = end;
  }
}
