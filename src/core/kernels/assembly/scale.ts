// The SIMD forms of `scaleColumn` in ../rescale.ts. They write over the values that they read.
import { Flag, Part, Scale } from '../memory-map';
import { loadPair } from './vectors';

/** Four columns in float32 arithmetic, with the fields that `splitForFloat32` writes. */
export function scaleFloat32(slots: i32, start: i32, rows: i32, rowPitch: i32, isClipped: i32): void {
  const center = v128.load(slots, Scale.Narrow * 8);
  const high = v128.load(slots, Scale.Narrow * 8 + 16);
  const low = v128.load(slots, Scale.Narrow * 8 + 32);
  const rest = v128.load(slots, Scale.Narrow * 8 + 48);
  const clip = f32x4.splat(load<f64>(slots, Scale.Clip * 8) as f32);
  let address = start << 2;
  const end = (start + rows * rowPitch) << 2;
  do {
    const deviations = f32x4.sub(v128.load(address, Part.Values * 8), center);
    let scaled = f32x4.add(f32x4.mul(deviations, high), f32x4.add(f32x4.mul(deviations, low), rest));
    if (isClipped) scaled = f32x4.pmin(f32x4.pmax(scaled, f32x4.neg(clip)), clip);
    v128.store(address, scaled, Part.Values * 8);
    address += rowPitch << 2;
  } while (address !== end);
}

/** Two columns in float64 arithmetic. */
function scaleTwo(slots: i32, start: i32, rows: i32, rowPitch: i32, flags: i32): void {
  const factor = v128.load(slots, Scale.Factor * 8);
  const center = v128.load(slots, Scale.Center * 8);
  const spread = v128.load(slots, Scale.Spread * 8);
  const gain = v128.load(slots, Scale.Gain * 8);
  const base = v128.load(slots, Scale.Base * 8);
  const clip = v128.load(slots, Scale.Clip * 8);
  const floor = flags & Flag.Pinned ? v128.load(slots, Scale.Floor * 8) : f64x2.neg(clip);
  let position = start;
  const end = start + rows * rowPitch;
  do {
    const deviations = f64x2.sub(f64x2.mul(inline.always(loadPair(position, flags & Flag.Narrow)), factor), center);
    const shares = f64x2.div(deviations, spread);
    let scaled = f64x2.add(f64x2.mul(shares, gain), base);
    if (flags & Flag.Pinned) {
      scaled = v128.bitselect(v128.load(slots, Scale.Top * 8), scaled, f64x2.eq(shares, f64x2.splat(1)));
    }
    scaled = f64x2.pmin(f64x2.pmax(scaled, floor), clip);
    if (flags & Flag.Masked) {
      scaled = v128.and(scaled, f64x2.ne(v128.load(position << 3, Part.Mask * 8), f64x2.splat(0)));
    }
    if (flags & Flag.Narrow) v128.store64_lane(position << 2, f32x4.demote_f64x2_zero(scaled), 0, Part.Values * 8);
    else v128.store(position << 3, scaled, Part.Values * 8);
    position += rowPitch;
  } while (position !== end);
}

export function scale(slots: i32, start: i32, rows: i32, rowPitch: i32, flags: i32): void {
  for (let lane = 0; lane < 4; lane += 2)
    inline.always(scaleTwo(slots + lane * 8, start + lane, rows, rowPitch, flags));
}
