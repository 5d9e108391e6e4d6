import { mixBits } from './mix-bits.js';

/** Numbers in [0, 1) that depend on the seed alone: a Weyl sequence put through MurmurHash3's finalizer. */
export function seededRandom(seed: number): () => number {
  let state = mixBits(seed ^ mixBits(Math.floor(seed / 2 ** 32)));
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return (mixBits(state) >>> 0) / 2 ** 32;
  };
}

/** 0 to `length − 1` in random order, by the inside-out Fisher–Yates shuffle. */
export function shuffledIndexes(length: number, random: () => number): Uint32Array {
  const indexes = new Uint32Array(length);
  for (let index = 0; index < length; index++) {
    const other = Math.floor(random() * (index + 1));
    indexes[index] = indexes[other];
    indexes[other] = index;
  }
  return indexes;
}
