// Pairs of float64, and where they lie. Positions and pitches come in elements, addresses are in bytes.
import { Part, Size } from '../memory-map';

/** The address of a pair of slots, counted from the first. */
export function addressOfPair(pair: i32): i32 {
  return (Part.Slots + (pair >> 1) * Size.Group + (pair & 1) * 2) * 8;
}

/** Two neighbouring values of the tile. */
export function loadPair(position: i32, isNarrow: i32): v128 {
  if (isNarrow) return f64x2.promote_low_f32x4(v128.load64_zero(position << 2, Part.Values * 8));
  return v128.load(position << 3, Part.Values * 8);
}
