import type { Bins } from './types.js';

/** The least normal float64. Below it a decayed weight would stop shrinking, and keep its bin for ever. */
const SMALLEST_WEIGHT = 2 ** -1022;

/** Room for `length` bins, in one allocation. */
export function createBins(features: number, length: number): Bins {
  const memory = new Float64Array(features + 2 * length);
  return {
    sizes: memory.subarray(0, features),
    keys: memory.subarray(features, features + length),
    weights: memory.subarray(features + length),
  };
}

const KEPT_BINS = 2 ** 17;
let scratch: Bins | undefined;

/** Where bins are built while their number is not known. Small ones reuse their memory, or windows take 1.3×. */
function draftBins(length: number): Bins {
  return length > KEPT_BINS ? createBins(0, length) : (scratch ??= createBins(0, KEPT_BINS));
}

function finish({ keys, weights }: Bins, sizes: readonly number[], length: number): Bins {
  const bins = createBins(sizes.length, length);
  bins.sizes.set(sizes);
  bins.keys.set(keys.subarray(0, length));
  bins.weights.set(weights.subarray(0, length));
  return bins;
}

/** The sum of two sets of bins, with at most `maxBins` for each feature and sign. A key may repeat in either. */
export function mergeBins(older: Bins, newer: Bins, maxBins: number): Bins {
  const draft = draftBins(older.keys.length + newer.keys.length);
  const { keys, weights } = draft;
  const { keys: olderKeys, weights: olderWeights } = older;
  const { keys: newerKeys, weights: newerWeights } = newer;
  const sizes: number[] = [];
  let length = 0;
  for (let feature = 0, i = 0, j = 0; feature < older.sizes.length; feature++) {
    const start = length;
    const olderEnd = i + older.sizes[feature];
    const newerEnd = j + newer.sizes[feature];
    while (i < olderEnd || j < newerEnd) {
      const isOlder = j === newerEnd || (i < olderEnd && olderKeys[i] <= newerKeys[j]);
      const key = isOlder ? olderKeys[i] : newerKeys[j];
      const weight = isOlder ? olderWeights[i++] : newerWeights[j++];
      if (length > start && keys[length - 1] === key) {
        weights[length - 1] += weight;
      } else {
        keys[length] = key;
        weights[length++] = weight;
      }
    }
    if (length - start > maxBins) length = collapse(draft, start, length, maxBins);
    sizes.push(length - start);
  }
  return finish(draft, sizes, length);
}

/**
 * Keeps the `maxBins` finite bins of each sign that are furthest from 0, and adds the others to the nearest of those.
 * The result does not depend on the order of merging. Returns the feature's new end.
 */
function collapse({ keys, weights }: Bins, start: number, end: number, maxBins: number): number {
  const lastNegative = keys[start + maxBins - (keys[start] === -Infinity ? 0 : 1)];
  const firstPositive = keys[Math.max(start, end - maxBins - (keys[end - 1] === Infinity ? 1 : 0))];
  let length = start;
  for (let index = start; index < end; index++) {
    let key = keys[index];
    if (key < 0 && lastNegative < 0) key = Math.min(key, lastNegative);
    if (key > 0) key = Math.max(key, firstPositive);
    if (length > start && keys[length - 1] === key) {
      weights[length - 1] += weights[index];
    } else {
      keys[length] = key;
      weights[length++] = weights[index];
    }
  }
  return length;
}

/** Multiplies each feature's weights by its factor, and drops the bins that are left with none. */
export function scaleBins({ sizes, keys, weights }: Bins, factors: Float64Array): Bins {
  const draft = draftBins(keys.length);
  let index = 0;
  let length = 0;
  const newSizes = Array.from(sizes, (size, feature) => {
    const start = length;
    const factor = factors[feature];
    for (const end = index + size; index < end; index++) {
      draft.keys[length] = keys[index];
      draft.weights[length] = weights[index] * factor;
      if (factor === 1 || draft.weights[length] >= SMALLEST_WEIGHT) length++;
    }
    return length - start;
  });
  return finish(draft, newSizes, length);
}

/** The bins with those of feature `order[i]` in place `i`. */
export function reorderBins({ sizes, keys, weights }: Bins, order: readonly number[]): Bins {
  const starts = [0];
  for (const size of sizes) starts.push(starts.at(-1)! + size);
  const reordered = createBins(sizes.length, keys.length);
  let length = 0;
  order.forEach((from, to) => {
    reordered.sizes[to] = sizes[from];
    reordered.keys.set(keys.subarray(starts[from], starts[from + 1]), length);
    reordered.weights.set(weights.subarray(starts[from], starts[from + 1]), length);
    length += sizes[from];
  });
  return reordered;
}

/** Takes bins in their order, while their number is not known. With plain arrays, a batch takes 1.3 times as long. */
export class BinWriter {
  private draft = draftBins(0);
  private length = 0;
  private readonly sizes: number[];

  constructor(features: number) {
    this.sizes = new Array<number>(features).fill(0);
  }

  push(feature: number, key: number, weight: number): void {
    if (this.length === this.draft.keys.length) {
      const { keys, weights } = this.draft;
      this.draft = createBins(0, 4 * this.length);
      this.draft.keys.set(keys);
      this.draft.weights.set(weights);
    }
    this.draft.keys[this.length] = key;
    this.draft.weights[this.length++] = weight;
    this.sizes[feature] += 1;
  }

  finish(): Bins {
    return finish(this.draft, this.sizes, this.length);
  }
}
