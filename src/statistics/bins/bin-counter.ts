import { BinIndex } from './bin-index.js';
import { keyOf } from './keys.js';
import { coarsenBins, fewestBitsToDrop, sumOfBins, type NewBins, type SortedBins } from './sorted-bins.js';

/** The least normal float64. Below it a decayed weight would stop shrinking, and keep its bin for ever. */
const SMALLEST_WEIGHT = 2 ** -1022;

/**
 * Weights by bin, with the fewest bits dropped at which at most `maxBins` (16 or more) bins are occupied. More values
 * never need fewer bits dropped, so any order or split of the same values ends in the same bins.
 */
export class BinCounter {
  private dropped = 0;
  private keys: number[] = [];
  private weights: number[] = [];
  /** The bins up to here are in order, and the rest as they came. */
  private sortedLength = 0;
  /** Made only once enough searches have gone without it, as a window's many small summaries take 1.4× with one. */
  private index: BinIndex | undefined = undefined;
  private searches = 0;

  constructor(
    readonly maxBins: number,
    readonly weightsPerBin = 1,
  ) {}

  get droppedBits(): number {
    return this.dropped;
  }

  /** Adds a weight above 0 to one column of the bin of `value`, which may be infinite but not NaN. */
  add(value: number, weight: number, column = 0): void {
    // Without this look, a classification with curves takes 1.25 times as long.
    const bin = this.index !== undefined && Number.isFinite(value) ? this.index.find(value) : -1;
    if (bin >= 0) this.weights[bin * this.weightsPerBin + column] += weight;
    else this.addToKey(keyOf(value, this.dropped), weight, column);
  }

  /** Adds what another counter holds, or its `toSorted()`. The other's weights stay as they are. */
  merge(other: BinCounter | SortedBins): void {
    const added = other instanceof BinCounter ? other.sort() : other;
    const { weightsPerBin } = this;
    // A few values go in one by one: numbers under a decay take 2.3 times as long by a merge of the lists.
    if (added.droppedBits === 0 && added.keys.length <= this.keys.length >> 4) {
      added.weights.forEach((weight, place) => {
        if (weight > 0) this.add(added.keys[Math.floor(place / weightsPerBin)], weight, place % weightsPerBin);
      });
    } else {
      this.replace(sumOfBins(this.sort(), added, Math.max(this.dropped, added.droppedBits), weightsPerBin));
      this.keepToLimit();
    }
  }

  /** Multiplies every weight, and drops the bins that are left with none. The others stay as wide as they were. */
  scale(factor: number): void {
    if (factor === 1) return;
    const { weights, weightsPerBin } = this;
    let hasVanished = false;
    for (let place = 0; place < weights.length; place++) {
      const weight = weights[place] * factor;
      hasVanished ||= weight < SMALLEST_WEIGHT && weights[place] > 0;
      weights[place] = weight < SMALLEST_WEIGHT ? 0 : weight;
    }
    if (!hasVanished) return;
    const bins = this.sort();
    const isOccupied = (bin: number): boolean =>
      bins.weights.slice(bin * weightsPerBin, (bin + 1) * weightsPerBin).some((weight) => weight > 0);
    this.replace({
      droppedBits: this.dropped,
      keys: bins.keys.filter((_, bin) => isOccupied(bin)),
      weights: bins.weights.filter((_, place) => isOccupied(Math.floor(place / weightsPerBin))),
    });
  }

  /** A copy of the bins, which never changes. */
  toSorted(): SortedBins {
    const { droppedBits, keys, weights } = this.sort();
    return { droppedBits, keys: keys.slice(), weights: weights.slice() };
  }

  private addToKey(key: number, weight: number, column: number): void {
    const { keys, weights, weightsPerBin } = this;
    if (this.index === undefined && ++this.searches > 16 + (keys.length >> 5)) {
      this.index = new BinIndex(keys, this.dropped);
    }
    const found = this.findKey(key);
    const bin = found < 0 ? keys.length : found;
    if (keys.length === 0) {
      // `push` would make room for 17, and a window holds thousands of summaries of one value.
      this.keys = [key];
      this.weights = new Array<number>(weightsPerBin).fill(0);
    } else if (found < 0) {
      keys.push(key);
      for (let added = 0; added < weightsPerBin; added++) weights.push(0);
    }
    this.weights[bin * weightsPerBin + column] += weight;
    if (found >= 0) return;
    if (this.index?.isFull) this.index = new BinIndex(this.keys, this.dropped);
    else this.index?.append(key);
    this.keepToLimit();
  }

  private findKey(key: number): number {
    const { keys, sortedLength, index } = this;
    if (index !== undefined) return index.findKey(key);
    let low = 0;
    for (let high = sortedLength; low < high;) {
      const middle = (low + high) >> 1;
      if (keys[middle] < key) low = middle + 1;
      else high = middle;
    }
    return low < sortedLength && keys[low] === key ? low : keys.indexOf(key, sortedLength);
  }

  private keepToLimit(): void {
    if (this.keys.length <= this.maxBins) return;
    const bins = this.sort();
    this.replace(coarsenBins(bins, fewestBitsToDrop(bins, this.maxBins), this.weightsPerBin));
  }

  /** Puts the bins in order, and lends them. */
  private sort(): SortedBins {
    const { dropped: droppedBits, keys, weights, sortedLength, weightsPerBin } = this;
    if (sortedLength < keys.length && keys.length > 1) {
      const latest: NewBins = { droppedBits, keys: [], weights: [] };
      for (const key of new Float64Array(keys.slice(sortedLength)).sort()) {
        const bin = this.findKey(key);
        latest.keys.push(key);
        for (let column = 0; column < weightsPerBin; column++)
          latest.weights.push(weights[bin * weightsPerBin + column]);
      }
      keys.length = sortedLength;
      this.replace(
        sortedLength === 0 ? latest : sumOfBins({ droppedBits, keys, weights }, latest, droppedBits, weightsPerBin),
      );
    }
    return { droppedBits, keys: this.keys, weights: this.weights };
  }

  private replace({ droppedBits, keys, weights }: NewBins): void {
    this.dropped = droppedBits;
    this.keys = keys;
    this.weights = weights;
    this.sortedLength = keys.length;
    this.index = undefined;
    this.searches = 0;
  }
}
