// The SIMD forms of ../sum-columns.ts.
import { Flag, Part, Size, Sums } from '../memory-map';
import { addressOfPair, loadPair } from './vectors';

/** Adds what two columns have gathered to their slots. */
function addToPair(slots: i32, total: v128, sum: v128, squares: v128, lowest: v128, highest: v128): void {
  v128.store(slots, f64x2.add(v128.load(slots, Sums.Weight * 8), total), Sums.Weight * 8);
  v128.store(slots, f64x2.add(v128.load(slots, Sums.Deviations * 8), sum), Sums.Deviations * 8);
  v128.store(slots, f64x2.add(v128.load(slots, Sums.Squares * 8), squares), Sums.Squares * 8);
  v128.store(slots, f64x2.pmin(v128.load(slots, Sums.Min * 8), lowest), Sums.Min * 8);
  v128.store(slots, f64x2.pmax(v128.load(slots, Sums.Max * 8), highest), Sums.Max * 8);
}

/** Four columns at a time, for float32 values that all count once. */
export function sumFloat32(
  start: i32,
  groups: i32,
  groupPitch: i32,
  rows: i32,
  rowPitch: i32,
  firstGroup: i32,
  flags: i32,
): void {
  const total = f64x2.splat(rows);
  const pitch = rowPitch << 2;
  for (let slots = addressOfPair(firstGroup << 1); groups > 0; groups--, start += groupPitch, slots += Size.Group * 8) {
    const leftShift = v128.load(slots, Sums.Shift * 8);
    const rightShift = v128.load(slots, Sums.Shift * 8 + 16);
    let leftSum = f64x2.splat(0);
    let rightSum = leftSum;
    let leftSquares = leftSum;
    let rightSquares = leftSum;
    let lowest = f32x4.splat(Infinity);
    let highest = f32x4.splat(-Infinity);
    let address = start << 2;
    const end = address + rows * pitch;
    do {
      const values = v128.load(address, Part.Values * 8);
      lowest = f32x4.pmin(lowest, values);
      highest = f32x4.pmax(highest, values);
      let left = f64x2.promote_low_f32x4(values);
      let right = f64x2.promote_low_f32x4(v128.load64_zero(address, Part.Values * 8 + 8));
      if (flags & Flag.Shifted) {
        left = f64x2.sub(left, leftShift);
        right = f64x2.sub(right, rightShift);
      }
      leftSum = f64x2.add(leftSum, left);
      rightSum = f64x2.add(rightSum, right);
      leftSquares = f64x2.add(leftSquares, f64x2.mul(left, left));
      rightSquares = f64x2.add(rightSquares, f64x2.mul(right, right));
      address += pitch;
    } while (address !== end);

    addToPair(slots, total, leftSum, leftSquares, f64x2.promote_low_f32x4(lowest), f64x2.promote_low_f32x4(highest));
    lowest = f64x2.promote_low_f32x4(v128.shuffle<f64>(lowest, lowest, 1, 1));
    highest = f64x2.promote_low_f32x4(v128.shuffle<f64>(highest, highest, 1, 1));
    addToPair(slots + 16, total, rightSum, rightSquares, lowest, highest);
  }
}

/** Two columns at a time, for everything else. */
export function sumPairs(
  start: i32,
  groups: i32,
  groupPitch: i32,
  rows: i32,
  rowPitch: i32,
  firstGroup: i32,
  flags: i32,
): void {
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  for (let pair = 0; pair < groups << 1; pair++) {
    const slots = addressOfPair((firstGroup << 1) + pair);
    const shift = v128.load(slots, Sums.Shift * 8);
    let total = zero;
    let sum = zero;
    let squares = zero;
    let lowest = f64x2.splat(Infinity);
    let highest = f64x2.splat(-Infinity);
    let position = start + (pair >> 1) * groupPitch + (pair & 1) * 2;
    const end = position + rows * rowPitch;
    do {
      let values = inline.always(loadPair(position, flags & Flag.Narrow));
      let deviations = f64x2.sub(values, shift);
      let weighted = deviations;
      let weights = one;
      if (flags & (Flag.Weighted | Flag.Masked | Flag.Skipping)) {
        if (flags & Flag.Weighted) weights = v128.load(position << 3, Part.Weights * 8);
        if (flags & Flag.Masked) weights = v128.and(weights, f64x2.ne(v128.load(position << 3, Part.Mask * 8), zero));
        if (flags & Flag.Skipping) {
          const skips = v128.and(f64x2.ne(f64x2.mul(values, zero), zero), f64x2.ne(weights, zero));
          v128.store(slots, f64x2.add(v128.load(slots, Sums.Skipped * 8), v128.and(skips, one)), Sums.Skipped * 8);
          weights = v128.andnot(weights, skips);
        }
        // A value that is left out becomes NaN, which `pmin` and `pmax` pass over, and its deviation 0.
        const isLeftOut = f64x2.eq(weights, zero);
        values = v128.or(values, isLeftOut);
        deviations = v128.andnot(deviations, isLeftOut);
        weighted = f64x2.mul(deviations, weights);
      }
      total = f64x2.add(total, weights);
      sum = f64x2.add(sum, weighted);
      squares = f64x2.add(squares, f64x2.mul(weighted, deviations));
      lowest = f64x2.pmin(lowest, values);
      highest = f64x2.pmax(highest, values);
      position += rowPitch;
    } while (position !== end);
    addToPair(slots, total, sum, squares, lowest, highest);
  }
}
