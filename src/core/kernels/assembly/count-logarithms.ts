// The kernel of ../logarithm-counter.ts.
import { Logarithms, Part } from '../memory-map';

function increment(address: i32): void {
  store<i32>(address, load<i32>(address) + 1);
}

/**
 * Counts fours of float32 `Part.Values` by sign(x) · ceil(log₂|x| · perOctave + offset), and 0 by 0. A value that is
 * within `doubt` of a bin's end, or is no normal number, is counted by 0 too, and listed. Gives the length of that list.
 */
export function countLogarithms(fours: i32, perOctave: f32, offset: f32, doubt: f32): i32 {
  // V8 builds a constant vector anew at each use, unless it seems to depend on an argument, as these do on this 0.
  const zero = i32x4.splat(fours >>> 31);
  const one = v128.or(zero, i32x4.splat(1));
  const fractionBits = v128.or(zero, i32x4.splat(0x7fffff));
  const unit = v128.or(zero, f32x4.splat(1));
  const root = v128.or(zero, f32x4.splat(Mathf.SQRT2));
  const first = v128.or(zero, f32x4.splat(2 * Mathf.LOG2E));
  const third = v128.or(zero, f32x4.splat((2 * Mathf.LOG2E) / 3));
  const fifth = v128.or(zero, f32x4.splat((2 * Mathf.LOG2E) / 5));
  const bias = v128.or(zero, f32x4.splat(127 - 0.5));
  const notFinite = v128.or(zero, i32x4.splat(255));
  const rounder = v128.or(zero, f32x4.splat(8388608));
  const countOfZero = v128.or(zero, i32x4.splat(Logarithms.Zero));
  const perOctaves = f32x4.splat(perOctave);
  const offsets = f32x4.splat(offset);
  const doubts = f32x4.splat(doubt);

  let listed = 0;
  let least = i32x4.splat(i32.MAX_VALUE);
  let most = i32x4.splat(i32.MIN_VALUE);
  let belowLowest = i32x4.splat(-1);
  let highest = zero;
  for (let address = 0, end = fours << 4; address !== end; address += 16) {
    const values = v128.load(address, Part.Values * 8);
    const unsigned = i32x4.shl(values, 1);
    const exponent = i32x4.shr_u(unsigned, 24);
    // log₂ of the fraction, less a half, by the series of atanh around √2. It is within 3e-6.
    const fraction = v128.or(v128.and(values, fractionBits), unit);
    const s = f32x4.div(f32x4.sub(fraction, root), f32x4.add(fraction, root));
    const square = f32x4.mul(s, s);
    const series = f32x4.mul(s, f32x4.add(first, f32x4.mul(square, f32x4.add(third, f32x4.mul(square, fifth)))));
    const logarithm = f32x4.add(f32x4.sub(f32x4.convert_i32x4_s(exponent), bias), series);
    const place = f32x4.add(f32x4.mul(logarithm, perOctaves), offsets);

    const above = f32x4.ceil(place);
    const gap = f32x4.sub(above, place);
    const isClear = v128.and(f32x4.gt(gap, doubts), f32x4.lt(f32x4.add(gap, doubts), unit));
    const hasKey = v128.and(isClear, v128.and(i32x4.gt_s(exponent, zero), i32x4.lt_s(exponent, notFinite)));
    const isKnown = v128.or(hasKey, i32x4.eq(unsigned, zero));
    // Adding 2²³ to a whole number leaves it in the last bits.
    const key = v128.and(v128.and(f32x4.add(above, rounder), fractionBits), hasKey);
    belowLowest = i32x4.min_u(belowLowest, i32x4.sub(key, one));
    highest = i32x4.max_s(highest, key);

    const sign = i32x4.shr_s(values, 31);
    const counts = i32x4.shl(i32x4.add(i32x4.sub(v128.xor(key, sign), sign), countOfZero), 2);
    inline.always(increment(i32x4.extract_lane(counts, 0)));
    inline.always(increment(i32x4.extract_lane(counts, 1)));
    inline.always(increment(i32x4.extract_lane(counts, 2)));
    inline.always(increment(i32x4.extract_lane(counts, 3)));

    // As integers that sort as the floats do, which tell −0 from 0.
    const sortable = v128.xor(values, i32x4.shr_u(sign, 1));
    if (i32x4.all_true(isKnown)) {
      least = i32x4.min_s(least, sortable);
      most = i32x4.max_s(most, sortable);
    } else {
      least = v128.bitselect(i32x4.min_s(least, sortable), least, isKnown);
      most = v128.bitselect(i32x4.max_s(most, sortable), most, isKnown);
      for (let lanes = i32x4.bitmask(isKnown) ^ 15; lanes !== 0; lanes &= lanes - 1) {
        store<i32>(listed++ << 2, load<i32>(address + (ctz(lanes) << 2), Part.Values * 8), Logarithms.Listed * 4);
      }
    }
  }
  v128.store(Logarithms.Least * 4, v128.xor(least, i32x4.shr_u(i32x4.shr_s(least, 31), 1)));
  v128.store(Logarithms.Most * 4, v128.xor(most, i32x4.shr_u(i32x4.shr_s(most, 31), 1)));
  v128.store(Logarithms.BelowLowest * 4, belowLowest);
  v128.store(Logarithms.Highest * 4, highest);
  return listed;
}
