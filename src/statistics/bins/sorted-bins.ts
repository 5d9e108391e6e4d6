import { bitsToJoin, keyOf, MOST_DROPPED_BITS } from './keys.js';

/** The occupied bins of one feature or class. Plain data, as snapshots hold it. */
export interface SortedBins {
  /** 0 while every distinct value has a bin of its own. */
  readonly droppedBits: number;
  /** In rising order. */
  readonly keys: readonly number[];
  /** The same number of weights for each key, bin after bin. */
  readonly weights: readonly number[];
}

/** Bins in arrays that nothing else holds. */
export interface NewBins extends SortedBins {
  readonly keys: number[];
  readonly weights: number[];
}

/** The sum of two sets of bins, with `droppedBits` dropped: no fewer than either has. */
export function sumOfBins(older: SortedBins, newer: SortedBins, droppedBits: number, weightsPerBin: number): NewBins {
  const olderKeys = keysAt(older, droppedBits);
  const newerKeys = keysAt(newer, droppedBits);
  const keys: number[] = [];
  const weights: number[] = [];
  for (let i = 0, j = 0; i < olderKeys.length || j < newerKeys.length;) {
    const isOlder = j === newerKeys.length || (i < olderKeys.length && olderKeys[i] <= newerKeys[j]);
    const key = isOlder ? olderKeys[i] : newerKeys[j];
    const source = isOlder ? older.weights : newer.weights;
    const start = (isOlder ? i++ : j++) * weightsPerBin;
    if (keys.length > 0 && keys[keys.length - 1] === key) {
      const last = weights.length - weightsPerBin;
      for (let column = 0; column < weightsPerBin; column++) weights[last + column] += source[start + column];
    } else {
      keys.push(key);
      for (let column = 0; column < weightsPerBin; column++) weights.push(source[start + column]);
    }
  }
  return { droppedBits, keys, weights };
}

function keysAt(bins: SortedBins, droppedBits: number): readonly number[] {
  return bins.droppedBits === droppedBits ? bins.keys : bins.keys.map((key) => keyOf(key, droppedBits));
}

/** The same weights in bins that are as wide or wider. */
export function coarsenBins(bins: SortedBins, droppedBits: number, weightsPerBin: number): NewBins {
  return sumOfBins(bins, { droppedBits, keys: [], weights: [] }, droppedBits, weightsPerBin);
}

/** The fewest dropped bits at which at most `maxBins` of these bins are left. */
export function fewestBitsToDrop({ keys, droppedBits }: SortedBins, maxBins: number): number {
  const joinsAt = new Array<number>(65).fill(0);
  for (let bin = 1; bin < keys.length; bin++) joinsAt[bitsToJoin(keys[bin - 1], keys[bin])]++;
  let bits = droppedBits;
  for (let occupied = keys.length; occupied > maxBins && bits < MOST_DROPPED_BITS;) occupied -= joinsAt[++bits];
  return bits;
}
