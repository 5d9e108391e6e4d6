// Pairs of float64, and where they lie. Positions and pitches come in elements, addresses are in bytes.
import { GROUP, GROUPS, VALUES } from '../memory-map';

/** The address of a pair of slots, counted from the first. */
export function addressOfPair(pair: i32): i32 {
  return (GROUPS + (pair >> 1) * GROUP + (pair & 1) * 2) * 8;
}

/** Two neighbouring values of the tile. */
export function loadPair(position: i32, isNarrow: i32): v128 {
  if (isNarrow) return f64x2.promote_low_f32x4(v128.load64_zero(position << 2, VALUES * 8));
  return v128.load(position << 3, VALUES * 8);
}

/** A field of four slots as float32. */
export function loadNarrowed(address: i32): v128 {
  const low = f32x4.demote_f64x2_zero(v128.load(address));
  const high = f32x4.demote_f64x2_zero(v128.load(address, 16));
  return v128.shuffle<f64>(low, high, 0, 2);
}
