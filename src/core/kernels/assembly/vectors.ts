// Pairs of float64, and where they lie. Positions and pitches come in elements, addresses are in bytes.
import { Part } from '../memory-map';

/** Two neighbouring values of the tile. */
export function loadPair(position: i32, isNarrow: i32): v128 {
  if (isNarrow) return f64x2.promote_low_f32x4(v128.load64_zero(position << 2, Part.Values * 8));
  return v128.load(position << 3, Part.Values * 8);
}

export function widenLeft(four: v128): v128 {
  return f64x2.promote_low_f32x4(four);
}

export function widenRight(four: v128): v128 {
  return f64x2.promote_low_f32x4(v128.shuffle<f64>(four, four, 1, 1));
}

export function isNotFinite(pair: v128): v128 {
  return f64x2.ne(f64x2.mul(pair, f64x2.splat(0)), f64x2.splat(0));
}

/** `sumError` of ../rounding.ts. */
export function sumError(a: v128, b: v128, sum: v128): v128 {
  const fromB = f64x2.sub(sum, a);
  return f64x2.add(f64x2.sub(a, f64x2.sub(sum, fromB)), f64x2.sub(b, fromB));
}

export function addTo(address: i32, pair: v128): void {
  v128.store(address, f64x2.add(v128.load(address), pair));
}
