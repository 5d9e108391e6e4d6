// A long column is first counted by its values' top bits alone, which spares each value a search for its bin, and
// is 1.8 times as fast.
import type { Tile } from '../../core/tensor/index.js';
import type { BinCounter } from './bin-counter.js';
import { widen, type Extremes } from './extremes.js';
import { float, words } from './keys.js';

/** With fewer bits dropped there are too many keys for a table. */
const FEWEST_DROPPED_BITS = 44;
const KEYS = 2 ** (64 - FEWEST_DROPPED_BITS);

/** Its memory is only touched where values fall, and is all 0 between uses. */
export class DenseCounter {
  private readonly byKey = new Float64Array(KEYS);
  private readonly occupied = new Int32Array(KEYS);
  private size = 0;
  private shift = 0;

  static suits(bins: BinCounter, values: number): boolean {
    return bins.droppedBits >= FEWEST_DROPPED_BITS && values >= 2 * bins.maxBins;
  }

  /** Adds a tile's values until one is not finite, and gives its index. */
  add(bins: BinCounter, extremes: Extremes, feature: number, tile: Tile, start: number, end: number): number {
    const { values, words: valueWords, weights } = tile;
    if (this.size === 0) this.shift = bins.droppedBits - 32;
    const { byKey, occupied, shift } = this;
    let size = this.size | 0;
    let count = 0;
    let least = Infinity;
    let most = -Infinity;
    let index = start | 0;
    for (; index < end; index++) {
      const value = values[index];
      const weight = weights[index];
      if (weight === 0) continue;
      if (value - value !== 0) break;
      const key = valueWords[(2 * index + 1) | 0] >>> shift;
      const before = byKey[key];
      if (before === 0) occupied[size++] = key;
      byKey[key] = before + weight;
      count += weight;
      if (value < least) least = value;
      if (value > most) most = value;
    }
    this.size = size;
    widen(extremes, feature, count, least + 0, most + 0);
    return index;
  }

  drainInto(bins: BinCounter): void {
    bins.expect(this.size);
    for (const key of this.occupied.subarray(0, this.size)) {
      words[0] = 0;
      words[1] = key << this.shift;
      bins.add(float[0], this.byKey[key]);
      this.byKey[key] = 0;
    }
    this.size = 0;
  }
}
