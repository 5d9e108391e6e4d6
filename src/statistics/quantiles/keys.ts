// The logarithmic bins of DDSketch (Masson, Rim and Lee, 2019). A key has its value's sign, so keys sort as values do.
// 0 and ±Infinity are their own keys. These formulas are part of the stored format.

/** Lifts the logarithm of the smallest float64, −744.4, above 0. */
export const LOG_OFFSET = 745;
/** More than `log` and `exp` round away, so that a value on the edge of a bin is within the error too. */
const MARGIN = 1e-12;

/** The logarithm of the ratio between the ends of a bin. */
export const binWidth = (relativeError: number): number => 2 * (Math.atanh(relativeError) - MARGIN);

export function keyOf(value: number, width: number): number {
  return value === 0 ? 0 : Math.sign(value) * Math.ceil((Math.log(Math.abs(value)) + LOG_OFFSET) / width);
}

/** The number that is within `relativeError` of every value with this key. */
export function valueOfKey(key: number, relativeError: number): number {
  if (key === 0 || !Number.isFinite(key)) return key;
  const logOfTop = Math.abs(key) * binWidth(relativeError) - LOG_OFFSET;
  return Math.sign(key) * Math.min(Number.MAX_VALUE, Math.exp(logOfTop + Math.log1p(-relativeError) + MARGIN));
}

/** Where the bin of a key above 0 ends. */
export const upperEdgeOf = (key: number, width: number): number => Math.exp(key * width - LOG_OFFSET);

/** The value with this key that is furthest from 0. */
export function outerEndOfKey(key: number, relativeError: number): number {
  if (key === 0 || !Number.isFinite(key)) return key;
  return Math.sign(key) * Math.min(Number.MAX_VALUE, upperEdgeOf(Math.abs(key), binWidth(relativeError)));
}

/** The one that is nearest to 0, just past the outer end of the bin before. */
export function innerEndOfKey(key: number, relativeError: number): number {
  if (key === 0 || !Number.isFinite(key)) return key;
  const end = outerEndOfKey(key - Math.sign(key), relativeError);
  return end * (1 + Number.EPSILON) + Math.sign(key) * Number.MIN_VALUE;
}
