// The hash of a category. Stored statistics hold its results, so it can never change.
import type { Category } from './types.js';

const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x5bd1e995);
  return product ^ (product >>> 15);
}

/** 32 bits, of which each `seed` gives others. It tells values apart, and is no defence against chosen ones. */
export function hashOf(category: Category, seed: number): number {
  let hash = Math.imul(seed + 1, 0x9e3779b9);
  if (typeof category === 'string') {
    for (let index = 0; index < category.length; index++) hash = mix(hash, category.charCodeAt(index));
  } else {
    bits.setFloat64(0, Number(category) + 0);
    // No character has either code.
    hash = mix(hash, typeof category === 'number' ? -1 : -2);
    for (let byte = 0; byte < 8; byte += 2) hash = mix(hash, bits.getUint16(byte));
  }
  return mix(mix(mix(hash, 0), 0), 0) >>> 0;
}
