// A radix sort, as a typed array's own sort cannot take weights along, and takes three times as long.

/** Fewer keys do not pay for a pass over the digits. */
const FEWEST_FOR_RADIX = 48;
const DIGITS = 256;

/** Keys and the memory to sort them in, which is used again and again. */
export class KeySorter {
  readonly keys: Float64Array;
  private readonly words: Int32Array;
  private readonly sortable: Int32Array;
  private readonly starts = new Int32Array(DIGITS);
  private order: Int32Array;
  private spare: Int32Array;

  constructor(capacity: number) {
    this.keys = new Float64Array(capacity);
    this.words = new Int32Array(this.keys.buffer);
    this.sortable = new Int32Array(capacity);
    this.order = new Int32Array(capacity);
    this.spare = new Int32Array(capacity);
  }

  /** The places of the first `length` keys, from the least key up. Equal keys keep their order. None is NaN or −0. */
  orderOf(length: number): Int32Array {
    if (length < FEWEST_FOR_RADIX) return this.sortByInsertion(length);
    for (let place = 0; place < length; place++) this.order[place] = place;
    this.sortByWord(0, length);
    this.sortByWord(1, length);
    return this.order;
  }

  private sortByInsertion(length: number): Int32Array {
    const { keys, order } = this;
    for (let place = 0; place < length; place++) {
      let to = place;
      for (; to > 0 && keys[order[to - 1]] > keys[place]; to--) order[to] = order[to - 1];
      order[to] = place;
    }
    return order;
  }

  /** By the low (0) or the high (1) word. Bits in which all keys agree, as do most of a float32's, take no pass. */
  private sortByWord(half: number, length: number): void {
    const { words, sortable } = this;
    const signBit = half << 31;
    let varying = 0;
    for (let place = 0; place < length; place++) {
      const word = words[2 * place + half];
      varying |= word ^ words[half];
      // With the sign bit flipped, and all bits of a negative number, floats sort as unsigned integers do.
      sortable[place] = word ^ ((words[2 * place + 1] >> 31) | signBit);
    }
    for (let shift = 0; shift < 32 && varying >>> shift !== 0; shift += 8) {
      while (((varying >>> shift) & 1) === 0) shift++;
      this.sortByDigit(shift, length);
    }
  }

  private sortByDigit(shift: number, length: number): void {
    const { sortable, starts, order, spare } = this;
    starts.fill(0);
    for (let place = 0; place < length; place++) starts[(sortable[place] >>> shift) & (DIGITS - 1)]++;
    for (let digit = 0, start = 0; digit < DIGITS; digit++) {
      const count = starts[digit];
      starts[digit] = start;
      start = (start + count) | 0;
    }
    for (let rank = 0; rank < length; rank++) {
      const place = order[rank];
      spare[starts[(sortable[place] >>> shift) & (DIGITS - 1)]++] = place;
    }
    this.order = spare;
    this.spare = order;
  }
}
