import { float, highMaskOf, lowMaskOf, words } from './keys.js';

/** 2³² over the golden ratio, which spreads a range of whole numbers evenly (Knuth's multiplicative hashing). */
const GOLDEN = 0x9e3779b9 | 0;
const MIXER = 0x85ebca6b | 0;

/** A hash table from a value's bits to the number of its bin. Bins are numbered as they are appended. */
export class BinIndex {
  /** A bin's number plus 1, or 0 for none. At most a quarter full, so that most searches take one step. */
  private readonly table: Int32Array;
  /** The low and high word of each key. */
  private readonly keyWords: Int32Array;
  private readonly lowMask: number;
  private readonly highMask: number;
  private readonly highShift: number;
  private readonly tableShift: number;
  private size = 0;

  constructor(keys: readonly number[], droppedBits: number) {
    const capacityBits = Math.max(6, 32 - Math.clz32(keys.length));
    this.table = new Int32Array(4 << capacityBits);
    this.keyWords = new Int32Array(2 << capacityBits);
    this.lowMask = lowMaskOf(droppedBits);
    this.highMask = highMaskOf(droppedBits);
    this.highShift = Math.max(0, droppedBits - 32);
    this.tableShift = 30 - capacityBits;
    for (const key of keys) this.append(key);
  }

  get isFull(): boolean {
    return 2 * this.size === this.keyWords.length;
  }

  /** The bin whose key is the kept bits of a finite value, or −1. It misses the negative half of the bin of 0. */
  find(value: number): number {
    float[0] = value;
    return this.findWords(words[0] & this.lowMask, words[1] & this.highMask);
  }

  findKey(key: number): number {
    float[0] = key;
    return this.findWords(words[0], words[1]);
  }

  private findWords(low: number, high: number): number {
    const { table, keyWords } = this;
    for (let place = this.hash(low, high); ; place = (place + 1) & (table.length - 1)) {
      const bin = table[place] - 1;
      if (bin < 0 || (keyWords[2 * bin + 1] === high && keyWords[2 * bin] === low)) return bin;
    }
  }

  append(key: number): void {
    const { table, keyWords } = this;
    float[0] = key;
    keyWords[2 * this.size] = words[0];
    keyWords[2 * this.size + 1] = words[1];
    let place = this.hash(words[0], words[1]);
    while (table[place] !== 0) place = (place + 1) & (table.length - 1);
    table[place] = ++this.size;
  }

  private hash(low: number, high: number): number {
    return Math.imul((high >> this.highShift) ^ Math.imul(low ^ (low >>> 16), MIXER), GOLDEN) >>> this.tableShift;
  }
}
