// The number of distinct categories in fixed memory: HyperLogLog (Flajolet and others, 2007). The registers depend on
// the set of categories alone, so every order and split gives the same estimate.
import { hashOf } from './hash.js';
import type { Category } from './types.js';

/** The standard error is 1.04 / √8192, so 5 % is over four of them. */
export const REGISTERS = 8192;
export const HIGHEST_REGISTER = 33;

export function addToRegisters(registers: Uint8Array, category: Category): void {
  const place = hashOf(category, 0) & (REGISTERS - 1);
  registers[place] = Math.max(registers[place], Math.clz32(hashOf(category, 1)) + 1);
}

export function mergeRegisters(older: Uint8Array, newer: Uint8Array): void {
  for (let place = 0; place < REGISTERS; place++) older[place] = Math.max(older[place], newer[place]);
}

/** Ertl's (2017) estimator, which has no bias where many registers are still empty. */
export function estimateDistinct(registers: Uint8Array): number {
  const tally = new Uint32Array(HIGHEST_REGISTER + 1);
  for (let place = 0; place < REGISTERS; place++) tally[registers[place]] += 1;
  let sum = 0;
  for (let value = HIGHEST_REGISTER; value > 0; value--) sum = (sum + tally[value]) / 2;

  // σ(x) = x + Σ 2ᵏ⁻¹ x^(2ᵏ), of the share of empty registers.
  let power = tally[0] / REGISTERS;
  let sigma = power;
  for (let factor = 1; power > 0 && factor < 2 ** 32; factor *= 2) {
    power *= power;
    sigma += factor * power;
  }
  return Math.round(REGISTERS ** 2 / (2 * Math.LN2) / (sum + REGISTERS * sigma));
}
