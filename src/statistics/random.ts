/** The finalizer of MurmurHash3: each bit of the result depends on every bit of `word`. */
export function mixBits(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Numbers in [0, 1) that depend on the seed alone: a Weyl sequence put through MurmurHash3's finalizer. */
export function seededRandom(seed: number): () => number {
  let state = mixBits(seed ^ mixBits(Math.floor(seed / 2 ** 32)));
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return (mixBits(state) >>> 0) / 2 ** 32;
  };
}

/** By Marsaglia's polar method, which gives two at a time. */
function normalSampler(random: () => number): () => number {
  const pair = new Float64Array(2);
  let left = 0;
  return () => {
    while (left === 0) {
      const x = 2 * random() - 1;
      const y = 2 * random() - 1;
      const square = x * x + y * y;
      if (square >= 1 || square === 0) continue;
      const factor = Math.sqrt((-2 * Math.log(square)) / square);
      pair[0] = x * factor;
      pair[1] = y * factor;
      left = 2;
    }
    return pair[--left];
  };
}

/** Draws from the gamma distribution of any shape above 0 and scale 1, after Marsaglia and Tsang (2000). */
export function gammaSampler(random: () => number): (shape: number) => number {
  const normal = normalSampler(random);
  return function gamma(shape): number {
    if (shape < 1) return gamma(shape + 1) * random() ** (1 / shape);
    const d = shape - 1 / 3;
    for (;;) {
      const x = normal();
      const root = 1 + x / Math.sqrt(9 * d);
      const v = root * root * root;
      const u = random();
      if (v > 0 && (u < 1 - 0.0331 * x * x * x * x || Math.log(u) < (x * x) / 2 + d * (1 - v + Math.log(v))))
        return d * v;
    }
  };
}
