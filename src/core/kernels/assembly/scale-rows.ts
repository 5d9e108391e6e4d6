// The SIMD form of `rescaleRows` in ../rescale.ts, where there is no range to stretch to.
import { Flag, Part } from '../memory-map';
import { loadPair } from './vectors';

/**
 * Scales the tile's rows into `Mask`, by the centers in `Weights` and the spreads in `Stretch`. The last pair of an odd
 * row spills into the next, which is written later. `Flag.Narrow` is for the values and the results alike.
 */
export function scaleRows(size: i32, features: i32, inputScale: f64, floor: f64, clip: f64, flags: i32): void {
  const factors = f64x2.splat(inputScale);
  const floors = f64x2.splat(floor);
  const clips = f64x2.splat(clip);
  // Adding it turns −0 into 0, as the other forms do.
  const base = f64x2.splat(0);
  for (let first = 0; first < size; first += features) {
    for (let feature = 0; feature < features; feature += 2) {
      const position = first + feature;
      const values = f64x2.mul(inline.always(loadPair(position, flags & Flag.Narrow)), factors);
      const deviations = f64x2.sub(values, v128.load(feature << 3, Part.Weights * 8));
      const shares = f64x2.add(f64x2.div(deviations, v128.load(feature << 3, Part.Stretch * 8)), base);
      const scaled = f64x2.pmin(f64x2.pmax(shares, floors), clips);
      if (flags & Flag.Narrow) v128.store64_lane(position << 2, f32x4.demote_f64x2_zero(scaled), 0, Part.Mask * 8);
      else v128.store(position << 3, scaled, Part.Mask * 8);
    }
  }
}
