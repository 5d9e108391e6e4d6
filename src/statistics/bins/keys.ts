// A value's bin is its float64 with the last bits dropped, which rounds it towards 0. What is left is the bin's key.
// Keys sort as values do, and each bin is two whole bins of one bit less. This is part of the stored formats.

/** The bits of a float64's fraction. Past them, bits of the exponent are dropped. */
const FRACTION_BITS = 52;

/** With this many dropped there are at most 9 keys, so no limit of 16 bins or more asks for more. */
export const MOST_DROPPED_BITS = 61;

/** One float64, and its low and high word. */
export const float = new Float64Array(1);
export const words = new Int32Array(float.buffer);

export function highWordOf(value: number): number {
  float[0] = value;
  return words[1];
}

export const lowMaskOf = (droppedBits: number): number => (droppedBits < 32 ? -1 << droppedBits : 0);
export const highMaskOf = (droppedBits: number): number => (droppedBits < 32 ? -1 : -1 << (droppedBits - 32));

/** ±Infinity are their own keys, and the two bins that touch 0 are one. */
export function keyOf(value: number, droppedBits: number): number {
  if (!Number.isFinite(value)) return value;
  float[0] = value;
  words[0] &= lowMaskOf(droppedBits);
  words[1] &= highMaskOf(droppedBits);
  return float[0] + 0;
}

/** The value of a bin that is furthest from 0. The bin of 0 reaches as far on the other side. */
export function farEndOf(key: number, droppedBits: number): number {
  if (!Number.isFinite(key)) return key;
  float[0] = key;
  words[0] |= ~lowMaskOf(droppedBits);
  words[1] |= ~highMaskOf(droppedBits);
  return Number.isFinite(float[0]) ? float[0] : Math.sign(key) * Number.MAX_VALUE;
}

function widthAt(droppedBits: number): number {
  const fraction = 2 ** (droppedBits - FRACTION_BITS);
  return droppedBits <= FRACTION_BITS ? fraction : 2 ** fraction - 1;
}

/** A power takes as long as all the rest of a snapshot. */
const WIDTHS = /* @__PURE__ */ Float64Array.from({ length: 64 }, (_, bits) => (bits === 0 ? 0 : widthAt(bits)));

/** The most that a bin's width is of its values, but for the bin of 0 and subnormal numbers. */
export const relativeWidthOf = (droppedBits: number): number => WIDTHS[droppedBits];

/** The fewest dropped bits at which two different keys share a bin, or 64 if they never do. */
export function bitsToJoin(first: number, second: number): number {
  if (!Number.isFinite(first) || !Number.isFinite(second)) return 64;
  if (Math.sign(first) * Math.sign(second) < 0) return Math.max(bitsToJoin(first, 0), bitsToJoin(second, 0));
  float[0] = Math.abs(first);
  const low = words[0];
  const high = words[1];
  float[0] = Math.abs(second);
  return high === words[1] ? 32 - Math.clz32(low ^ words[0]) : 64 - Math.clz32(high ^ words[1]);
}
