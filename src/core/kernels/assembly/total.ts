// The SIMD form of `totalOfColumn` in ../sum-features.ts.
import { Flag, Part, Size, Sums } from '../memory-map';
import { fixedFlags } from './flags';
import { addressOfGroup, addTo, isNotFinite, loadPair } from './vectors';

/** Four columns of float32 values that all count once. Their sums are exact for a constant, so they need no extremes. */
function totalOfFour(slots: i32, start: i32, rows: i32, rowPitch: i32): void {
  let left = f64x2.splat(0);
  let right = left;
  for (let position = start, end = start + rows * rowPitch; position !== end; position += rowPitch) {
    left = f64x2.add(left, inline.always(loadPair(position, Flag.Narrow)));
    right = f64x2.add(right, inline.always(loadPair(position + 2, Flag.Narrow)));
  }
  inline.always(addTo(slots + Sums.Deviations * 8, left));
  inline.always(addTo(slots + Sums.Deviations * 8 + 16, right));
  inline.always(addTo(slots + Sums.Weight * 8, f64x2.splat(rows)));
  inline.always(addTo(slots + Sums.Weight * 8 + 16, f64x2.splat(rows)));
}

function totalOfTwo(slots: i32, start: i32, rows: i32, rowPitch: i32, flags: i32): void {
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  let weight = zero;
  let sum = zero;
  let skipped = zero;
  let lowest = v128.load(slots, Sums.Min * 8);
  let highest = v128.load(slots, Sums.Max * 8);
  for (let position = start, end = start + rows * rowPitch; position !== end; position += rowPitch) {
    let values = inline.always(loadPair(position, flags & Flag.Narrow));
    let weights = flags & Flag.Weighted ? v128.load(position << 3, Part.Weights * 8) : one;
    if (flags & Flag.Masked) weights = v128.and(weights, f64x2.ne(v128.load(position << 3, Part.Mask * 8), zero));
    if (flags & Flag.Skipping) {
      const skips = v128.and(inline.always(isNotFinite(values)), f64x2.ne(weights, zero));
      skipped = f64x2.add(skipped, v128.and(skips, one));
      weights = v128.andnot(weights, skips);
    }
    const isLeftOut = f64x2.eq(weights, zero);
    weight = f64x2.add(weight, weights);
    sum = f64x2.add(sum, f64x2.mul(v128.andnot(values, isLeftOut), weights));
    // A value that is left out becomes NaN, which `pmin` and `pmax` pass over.
    values = v128.or(values, isLeftOut);
    lowest = f64x2.pmin(lowest, values);
    highest = f64x2.pmax(highest, values);
  }
  inline.always(addTo(slots + Sums.Weight * 8, weight));
  inline.always(addTo(slots + Sums.Deviations * 8, sum));
  inline.always(addTo(slots + Sums.Skipped * 8, skipped));
  v128.store(slots, lowest, Sums.Min * 8);
  v128.store(slots, highest, Sums.Max * 8);
}

export function total(start: i32, groups: i32, groupPitch: i32, rows: i32, rowPitch: i32, firstGroup: i32): void {
  const flags = inline.always(fixedFlags());
  for (let slots = addressOfGroup(firstGroup); groups > 0; groups--, start += groupPitch, slots += Size.Group * 8) {
    if (flags === Flag.Narrow) inline.always(totalOfFour(slots, start, rows, rowPitch));
    else
      for (let lane = 0; lane < 4; lane += 2)
        inline.always(totalOfTwo(slots + lane * 8, start + lane, rows, rowPitch, flags));
  }
}
