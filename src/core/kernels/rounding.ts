// What a float64 operation rounded away. Carried along as a low word, it doubles the precision of a running total.

/** `a + b − sum` exactly, where `sum` is `a + b` rounded (Knuth's two-sum). */
export function sumError(a: number, b: number, sum: number): number {
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

/** The leading 26 bits of `value` (Veltkamp's split): products of such halves are exact. */
function highHalf(value: number): number {
  const shifted = value * 134217729; // 2²⁷ + 1
  return shifted - (shifted - value);
}

/** `a · b − product` exactly, where `product` is `a · b` rounded (Dekker, 1971). NaN if a step overflows. */
export function productError(a: number, b: number, product: number): number {
  const aHigh = highHalf(a);
  const bHigh = highHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** Stores `a + b + low` as a high and a low word. A sum that is not finite has no low word. */
export function storeSum(table: Float64Array, highAt: number, lowAt: number, a: number, b: number, low: number): void {
  const sum = a + b;
  const fromB = sum - a;
  // `sumError`, spelled out: V8 boxes the arguments of a call that it does not inline.
  const rest = a - (sum - fromB) + (b - fromB) + low;
  const high = sum + rest;
  const isFinite = high - high === 0;
  table[highAt] = isFinite ? high : sum;
  table[lowAt] = isFinite ? rest - (high - sum) : 0;
}

/** A weighted sum with its weights multiplied. With no weight left it is 0, even if it was not finite. */
export const scaled = (sum: number, factor: number): number => (factor === 0 ? 0 : sum * factor);

/** Multiplies a sum of two words. A decay near 1 would otherwise pile up a rounding error for each input it remembers. */
export function scaleSum(table: Float64Array, highAt: number, lowAt: number, factor: number): void {
  if (factor === 0) table[highAt] = table[lowAt] = 0;
  const product = table[highAt] * factor;
  storeSum(table, highAt, lowAt, product, productError(table[highAt], factor, product) || 0, table[lowAt] * factor);
}

/** The mean of two parts whose means are too far apart to subtract, or not finite. As NumPy, `∞ + −∞` is NaN. */
export function meanOfExtremes(meanA: number, weightA: number, meanB: number, weightB: number): number {
  if (!Number.isFinite(meanA) || !Number.isFinite(meanB)) return meanA + meanB;
  const weight = weightA + weightB;
  return meanA * (weightA / weight) + meanB * (weightB / weight);
}
