import { float, highMaskOf, lowMaskOf, words } from './keys.js';

/** 2³² over the golden ratio, which spreads a range of whole numbers evenly (Knuth's multiplicative hashing). */
const GOLDEN = 0x9e3779b9 | 0;
const MIXER = 0x85ebca6b | 0;
const SIGN_BIT = 1 << 31;

/** A hash table from a value's bits to the number of its bin. */
export class BinIndex {
  /** A bin's number plus 1, or 0 for none. At most a quarter full, so that most searches take one step. */
  private readonly table: Int32Array;
  /** The low and high word of each key. */
  private readonly keyWords: Int32Array;
  private readonly lowMask: number;
  private readonly highMask: number;
  private readonly highShift: number;
  private readonly tableShift: number;

  constructor(keys: Float64Array, droppedBits: number) {
    const capacityBits = Math.max(4, 32 - Math.clz32(keys.length - 1));
    const table = (this.table = new Int32Array(4 << capacityBits));
    const keyWords = (this.keyWords = new Int32Array(keys.buffer, keys.byteOffset, 2 * keys.length));
    this.lowMask = lowMaskOf(droppedBits);
    this.highMask = highMaskOf(droppedBits);
    this.highShift = Math.max(0, droppedBits - 32);
    this.tableShift = 30 - capacityBits;
    for (let bin = 0; bin < keys.length; bin++) {
      let place = this.hash(keyWords[2 * bin], keyWords[2 * bin + 1]);
      while (table[place] !== 0) place = (place + 1) & (table.length - 1);
      table[place] = bin + 1;
    }
  }

  /** The bin of a value, or −1. It is `keyOf` in words. */
  find(value: number): number {
    const { table, keyWords } = this;
    float[0] = value;
    const low = words[0] & this.lowMask;
    let high = Number.isFinite(value) ? words[1] & this.highMask : words[1];
    if (high === SIGN_BIT && low === 0) high = 0;
    for (let place = this.hash(low, high); ; place = (place + 1) & (table.length - 1)) {
      const bin = table[place] - 1;
      if (bin < 0 || (keyWords[2 * bin + 1] === high && keyWords[2 * bin] === low)) return bin;
    }
  }

  private hash(low: number, high: number): number {
    return Math.imul((high >> this.highShift) ^ Math.imul(low ^ (low >>> 16), MIXER), GOLDEN) >>> this.tableShift;
  }
}
