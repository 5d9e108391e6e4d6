// The SIMD form of `sumPowers` in ../softmax.ts.
import { Part, Sums } from '../memory-map';

/** Adding this leaves a float64 whose last bits are the nearest whole number plus the exponent's bias. */
const ROUNDER: f64 = 6755399441055744 + 1023;
/** ln 2 in two words, of which the first has so few bits that its products are exact (Cody and Waite, 1980). */
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;
/** Below this the result is subnormal. */
const LEAST: f64 = -708;

/** a + bx + cx² + dx³ */
function cubic(a: f64, b: f64, c: f64, d: f64, x: v128, square: v128): v128 {
  const low = f64x2.add(f64x2.splat(a), f64x2.mul(f64x2.splat(b), x));
  const high = f64x2.add(f64x2.splat(c), f64x2.mul(f64x2.splat(d), x));
  return f64x2.add(low, f64x2.mul(high, square));
}

/** For x ≤ 0, to about an ulp: 2ⁿ times Taylor's series of what is left, in Estrin's order. NaN stays NaN. */
function exponential(x: v128): v128 {
  const shifted = f64x2.add(f64x2.mul(x, f64x2.splat(Math.LOG2E)), f64x2.splat(ROUNDER));
  const whole = f64x2.sub(shifted, f64x2.splat(ROUNDER));
  const r = f64x2.sub(f64x2.sub(x, f64x2.mul(whole, f64x2.splat(LN2_HIGH))), f64x2.mul(whole, f64x2.splat(LN2_LOW)));
  const r2 = f64x2.mul(r, r);
  const r4 = f64x2.mul(r2, r2);
  const from2 = inline.always(cubic(1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, r, r2));
  const from6 = inline.always(cubic(1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880, r, r2));
  const from10 = inline.always(cubic(1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800, r, r2));
  const rest = f64x2.add(from2, f64x2.mul(r4, f64x2.add(from6, f64x2.mul(r4, from10))));
  const series = f64x2.add(f64x2.splat(1), f64x2.add(r, f64x2.mul(r2, rest)));
  return v128.andnot(f64x2.mul(series, i64x2.shl(shifted, 52)), f64x2.lt(x, f64x2.splat(LEAST)));
}

/** Turns pairs of `Part.Values` into exp(value − shift), and writes their sums and squares to the first two slots. */
export function exponentiate(pairs: i32, shift: f64): void {
  let sum = f64x2.splat(0);
  let squares = sum;
  for (let address = 0, end = pairs << 4; address !== end; address += 16) {
    const powers = inline.always(exponential(f64x2.sub(v128.load(address, Part.Values * 8), f64x2.splat(shift))));
    v128.store(address, powers, Part.Values * 8);
    sum = f64x2.add(sum, powers);
    squares = f64x2.add(squares, f64x2.mul(powers, powers));
  }
  v128.store((Part.Slots + Sums.Deviations) * 8, sum);
  v128.store((Part.Slots + Sums.Squares) * 8, squares);
}
