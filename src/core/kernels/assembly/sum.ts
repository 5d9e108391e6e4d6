// The SIMD forms of ../sum-columns.ts.
import { Flag, Part, Sums } from '../memory-map';
import { addTo, isNotFinite, loadPair, widenLeft, widenRight } from './vectors';

/** Adds what two columns have gathered to their slots. */
function addToPair(slots: i32, total: v128, sum: v128, squares: v128, lowest: v128, highest: v128): void {
  inline.always(addTo(slots + Sums.Weight * 8, total));
  inline.always(addTo(slots + Sums.Deviations * 8, sum));
  inline.always(addTo(slots + Sums.Squares * 8, squares));
  v128.store(slots, f64x2.pmin(v128.load(slots, Sums.Min * 8), lowest), Sums.Min * 8);
  v128.store(slots, f64x2.pmax(v128.load(slots, Sums.Max * 8), highest), Sums.Max * 8);
}

function addHigherToPair(slots: i32, cubes: v128, fourths: v128): void {
  inline.always(addTo(slots + Sums.Cubes * 8, cubes));
  inline.always(addTo(slots + Sums.Fourths * 8, fourths));
}

/** Four columns of float32 values, with at most a mask or skipping. Two at a time take 1.3 to 1.6 times as long. */
function sumFour(slots: i32, start: i32, rows: i32, rowPitch: i32, flags: i32): void {
  const zero = f64x2.splat(0);
  const leftShift = v128.load(slots, Sums.Shift * 8);
  const rightShift = v128.load(slots, Sums.Shift * 8 + 16);
  let leftSum = zero;
  let rightSum = zero;
  let leftSquares = zero;
  let rightSquares = zero;
  let leftCubes = zero;
  let rightCubes = zero;
  let leftFourths = zero;
  let rightFourths = zero;
  let counts = i32x4.splat(rows);
  let lowest = f32x4.splat(Infinity);
  let highest = f32x4.splat(-Infinity);
  let address = start << 2;
  const end = (start + rows * rowPitch) << 2;
  do {
    let values = v128.load(address, Part.Values * 8);
    let left = f64x2.promote_low_f32x4(v128.load64_zero(address, Part.Values * 8));
    let right = f64x2.promote_low_f32x4(v128.load64_zero(address, Part.Values * 8 + 8));
    if (!(flags & Flag.Unshifted)) {
      left = f64x2.sub(left, leftShift);
      right = f64x2.sub(right, rightShift);
    }
    if (flags & (Flag.Masked | Flag.Skipping)) {
      const mask = (address << 1) + Part.Mask * 8;
      // A value that is left out becomes NaN, which `pmin` and `pmax` pass over, and its deviation 0.
      const leftOut = flags & Flag.Skipping ? inline.always(isNotFinite(left)) : f64x2.eq(v128.load(mask), zero);
      const rightOut = flags & Flag.Skipping ? inline.always(isNotFinite(right)) : f64x2.eq(v128.load(mask, 16), zero);
      const allOut = v128.shuffle<f32>(leftOut, rightOut, 0, 2, 4, 6);
      values = v128.or(values, allOut);
      counts = i32x4.add(counts, allOut);
      left = v128.andnot(left, leftOut);
      right = v128.andnot(right, rightOut);
    }
    leftSum = f64x2.add(leftSum, left);
    rightSum = f64x2.add(rightSum, right);
    const leftSquare = f64x2.mul(left, left);
    const rightSquare = f64x2.mul(right, right);
    leftSquares = f64x2.add(leftSquares, leftSquare);
    rightSquares = f64x2.add(rightSquares, rightSquare);
    if (flags & Flag.Higher) {
      leftCubes = f64x2.add(leftCubes, f64x2.mul(leftSquare, left));
      rightCubes = f64x2.add(rightCubes, f64x2.mul(rightSquare, right));
      leftFourths = f64x2.add(leftFourths, f64x2.mul(leftSquare, leftSquare));
      rightFourths = f64x2.add(rightFourths, f64x2.mul(rightSquare, rightSquare));
    }
    lowest = f32x4.pmin(lowest, values);
    highest = f32x4.pmax(highest, values);
    address += rowPitch << 2;
  } while (address !== end);

  const leftTotal = f64x2.convert_low_i32x4_s(counts);
  const rightTotal = f64x2.convert_low_i32x4_s(v128.shuffle<f64>(counts, counts, 1, 1));
  // With a call here, the engine would keep the loop's sums in memory.
  inline.always(addToPair(slots, leftTotal, leftSum, leftSquares, widenLeft(lowest), widenLeft(highest)));
  inline.always(addToPair(slots + 16, rightTotal, rightSum, rightSquares, widenRight(lowest), widenRight(highest)));
  if (flags & Flag.Higher) {
    inline.always(addHigherToPair(slots, leftCubes, leftFourths));
    inline.always(addHigherToPair(slots + 16, rightCubes, rightFourths));
  }
  if (flags & Flag.Skipping) {
    inline.always(addTo(slots + Sums.Skipped * 8, f64x2.sub(f64x2.splat(rows), leftTotal)));
    inline.always(addTo(slots + Sums.Skipped * 8 + 16, f64x2.sub(f64x2.splat(rows), rightTotal)));
  }
}

/** Two columns, for any flags. */
function sumTwo(slots: i32, start: i32, rows: i32, rowPitch: i32, flags: i32): void {
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  const shift = v128.load(slots, Sums.Shift * 8);
  let total = zero;
  let sum = zero;
  let squares = zero;
  let cubes = zero;
  let fourths = zero;
  let lowest = f64x2.splat(Infinity);
  let highest = f64x2.splat(-Infinity);
  let position = start;
  const end = start + rows * rowPitch;
  do {
    let values = inline.always(loadPair(position, flags & Flag.Narrow));
    let deviations = f64x2.sub(values, shift);
    let weighted = deviations;
    let weights = one;
    if (flags & (Flag.Weighted | Flag.Masked | Flag.Skipping)) {
      if (flags & Flag.Weighted) weights = v128.load(position << 3, Part.Weights * 8);
      if (flags & Flag.Masked) weights = v128.and(weights, f64x2.ne(v128.load(position << 3, Part.Mask * 8), zero));
      if (flags & Flag.Skipping) {
        const skips = v128.and(inline.always(isNotFinite(values)), f64x2.ne(weights, zero));
        inline.always(addTo(slots + Sums.Skipped * 8, v128.and(skips, one)));
        weights = v128.andnot(weights, skips);
      }
      const isLeftOut = f64x2.eq(weights, zero);
      values = v128.or(values, isLeftOut);
      deviations = v128.andnot(deviations, isLeftOut);
      weighted = f64x2.mul(deviations, weights);
    }
    total = f64x2.add(total, weights);
    sum = f64x2.add(sum, weighted);
    const square = f64x2.mul(weighted, deviations);
    squares = f64x2.add(squares, square);
    if (flags & Flag.Higher) {
      const cube = f64x2.mul(square, deviations);
      cubes = f64x2.add(cubes, cube);
      fourths = f64x2.add(fourths, f64x2.mul(cube, deviations));
    }
    lowest = f64x2.pmin(lowest, values);
    highest = f64x2.pmax(highest, values);
    position += rowPitch;
  } while (position !== end);
  inline.always(addToPair(slots, total, sum, squares, lowest, highest));
  if (flags & Flag.Higher) inline.always(addHigherToPair(slots, cubes, fourths));
}

export function sum(slots: i32, start: i32, rows: i32, rowPitch: i32, flags: i32): void {
  const form = flags & ~Flag.Higher;
  if (
    form === Flag.Narrow &&
    !v128.any_true(v128.or(v128.load(slots, Sums.Shift * 8), v128.load(slots, Sums.Shift * 8 + 16)))
  ) {
    inline.always(sumFour(slots, start, rows, rowPitch, flags | Flag.Unshifted));
  } else if (form === Flag.Narrow || form === (Flag.Narrow | Flag.Masked) || form === (Flag.Narrow | Flag.Skipping)) {
    inline.always(sumFour(slots, start, rows, rowPitch, flags));
  } else {
    for (let lane = 0; lane < 4; lane += 2)
      inline.always(sumTwo(slots + lane * 8, start + lane, rows, rowPitch, flags));
  }
}

export function sumHigher(slots: i32, start: i32, rows: i32, rowPitch: i32, flags: i32): void {
  inline.always(sum(slots, start, rows, rowPitch, flags | Flag.Higher));
}

/** Only the weights and sums of float32 values that all count once. A mean by feature takes 1.4 times as long by `sum`. */
export function total(slots: i32, start: i32, rows: i32, rowPitch: i32): void {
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
