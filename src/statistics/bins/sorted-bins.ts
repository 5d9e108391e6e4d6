import { bitsToJoin, keyOf, MOST_DROPPED_BITS } from './keys.js';
import { scratch } from './scratch.js';

/** The occupied bins of one feature or class. Plain data, as snapshots hold it. */
export interface SortedBins {
  /** 0 while every distinct value has a bin of its own. */
  readonly droppedBits: number;
  /** In rising order. */
  readonly keys: Float64Array;
  /** The same number of weights for each key, bin after bin. */
  readonly weights: Float64Array;
}

/** Two for the scores of a class: the weights of its negatives and of its positives. */
export type WeightsPerBin = 1 | 2;

export const NO_BINS: SortedBins = {
  droppedBits: 0,
  keys: /* @__PURE__ */ new Float64Array(0),
  weights: /* @__PURE__ */ new Float64Array(0),
};

const draftKeys = /* @__PURE__ */ scratch((length) => new Float64Array(length));
const draftWeights = /* @__PURE__ */ scratch((length) => new Float64Array(length));

/**
 * The sum of two sets of bins, as wide as the wider of them. A key may repeat in `newer`, unless that is the wider. The
 * weights are new, but the keys are those of the wider set if it had them all.
 */
export function sumOfBins(older: SortedBins, newer: SortedBins, weightsPerBin: WeightsPerBin): SortedBins {
  if (older.droppedBits < newer.droppedBits) return sumOfBins(newer, older, weightsPerBin);
  const { droppedBits, keys: olderKeys, weights: olderWeights } = older;
  const { keys: newerKeys, weights: newerWeights } = newer;
  const isAsWide = newer.droppedBits === droppedBits;
  const keys = draftKeys(olderKeys.length + newerKeys.length);
  const weights = draftWeights(olderWeights.length + newerWeights.length);
  const hasPairs = weightsPerBin === 2;
  let i = 0;
  let length = 0;
  let lastKey = NaN;
  // Loops over the one or two weights of a bin would take as long as all the rest.
  for (let j = 0; j < newerKeys.length; j++) {
    const key = isAsWide ? newerKeys[j] : keyOf(newerKeys[j], droppedBits);
    for (; i < olderKeys.length && olderKeys[i] <= key; i++, length++) {
      keys[length] = lastKey = olderKeys[i];
      if (hasPairs) {
        weights[2 * length] = olderWeights[2 * i];
        weights[2 * length + 1] = olderWeights[2 * i + 1];
      } else {
        weights[length] = olderWeights[i];
      }
    }
    const isNew = key !== lastKey;
    if (isNew) keys[length++] = lastKey = key;
    if (hasPairs) {
      weights[2 * length - 2] = (isNew ? 0 : weights[2 * length - 2]) + newerWeights[2 * j];
      weights[2 * length - 1] = (isNew ? 0 : weights[2 * length - 1]) + newerWeights[2 * j + 1];
    } else {
      weights[length - 1] = (isNew ? 0 : weights[length - 1]) + newerWeights[j];
    }
  }
  keys.set(olderKeys.subarray(i), length);
  weights.set(olderWeights.subarray(i * weightsPerBin), length * weightsPerBin);
  length += olderKeys.length - i;
  return {
    droppedBits,
    keys: length === olderKeys.length ? olderKeys : keys.slice(0, length),
    weights: weights.slice(0, length * weightsPerBin),
  };
}

/** The same weights, with the fewest bits dropped at which they occupy at most `maxBins` bins. */
export function limitBins(bins: SortedBins, maxBins: number, weightsPerBin: WeightsPerBin): SortedBins {
  if (bins.keys.length <= maxBins) return bins;
  const droppedBits = fewestBitsToDrop(bins, maxBins);
  return sumOfBins({ droppedBits, keys: NO_BINS.keys, weights: NO_BINS.weights }, bins, weightsPerBin);
}

function fewestBitsToDrop({ keys, droppedBits }: SortedBins, maxBins: number): number {
  const joinsAt = new Int32Array(65);
  for (let bin = 1; bin < keys.length; bin++) joinsAt[bitsToJoin(keys[bin - 1], keys[bin])]++;
  let bits = droppedBits;
  for (let occupied = keys.length; occupied > maxBins && bits < MOST_DROPPED_BITS;) occupied -= joinsAt[++bits];
  return bits;
}

/** Whether a value falls in one of these bins. */
export function hasBinFor({ keys, droppedBits }: SortedBins, value: number): boolean {
  const key = keyOf(value, droppedBits);
  let low = 0;
  for (let high = keys.length; low < high;) {
    const middle = (low + high) >> 1;
    if (keys[middle] < key) low = middle + 1;
    else high = middle;
  }
  return low < keys.length && keys[low] === key;
}

/** The least normal float64. Below it a decayed weight would stop shrinking, and keep its bin for ever. */
const SMALLEST_WEIGHT = 2 ** -1022;

export const withCopiedWeights = ({ droppedBits, keys, weights }: SortedBins): SortedBins => ({
  droppedBits,
  keys,
  // Unlike `slice`, it does not clear the memory first.
  weights: new Float64Array(weights),
});

/** Writes over the weights, and gives the bins that are left with any. They stay as wide as they were. */
export function scaleBins(bins: SortedBins, factor: number, weightsPerBin: number): SortedBins {
  const { droppedBits, keys, weights } = bins;
  let vanished = 0;
  for (let place = 0; place < weights.length; place++) {
    const before = weights[place];
    const weight = (weights[place] = before * factor);
    // No branch: which of a class's weights are 0 cannot be guessed.
    vanished |= +!(weight >= SMALLEST_WEIGHT) & +(before > 0);
  }
  if (vanished === 0) return bins;
  weights.forEach((weight, place) => (weights[place] = weight >= SMALLEST_WEIGHT ? weight : 0));
  const isOccupied = new Uint8Array(keys.length);
  weights.forEach((weight, place) => (isOccupied[Math.floor(place / weightsPerBin)] |= Number(weight > 0)));
  return {
    droppedBits,
    keys: keys.filter((_, bin) => isOccupied[bin]),
    weights: weights.filter((_, place) => isOccupied[Math.floor(place / weightsPerBin)]),
  };
}
