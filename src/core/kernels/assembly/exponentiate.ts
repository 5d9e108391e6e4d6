// The SIMD form of `sumPowers` in ../softmax.ts, by the table-driven method of Tang (1989).
import { Part, Roots, Sums } from '../memory-map';

/** Adding it leaves a float64 whose last bits are the nearest whole number, with the exponent's bias above the root's. */
const ROUNDER: f64 = 6755399441055744.0 + 1023 * Roots.Count;
/** ln 2 over the roots in two words, of which the first has so few bits that its products are exact. */
const STEP_HIGH: f64 = 0.6931471803691238 / Roots.Count;
const STEP_LOW: f64 = 1.9082149292705877e-10 / Roots.Count;
/** Below this the result is subnormal. */
const LEAST: f64 = -708;

function rootAt(bits: i32): f64 {
  return load<f64>((bits & (Roots.Count - 1)) << 3, Part.Weights * 8);
}

/** For x ≤ 0, to about an ulp: a power of 2, times a root of 2, times Taylor's series of what is left. NaN stays NaN. */
function exponential(x: v128): v128 {
  const shifted = f64x2.add(f64x2.mul(x, f64x2.splat(Math.LOG2E * Roots.Count)), f64x2.splat(ROUNDER));
  const steps = f64x2.sub(shifted, f64x2.splat(ROUNDER));
  const r = f64x2.sub(f64x2.sub(x, f64x2.mul(steps, f64x2.splat(STEP_HIGH))), f64x2.mul(steps, f64x2.splat(STEP_LOW)));
  const square = f64x2.mul(r, r);
  const from2 = f64x2.add(f64x2.splat(1.0 / 2), f64x2.mul(r, f64x2.splat(1.0 / 6)));
  const from4 = f64x2.mul(f64x2.mul(square, square), f64x2.splat(1.0 / 24));
  const series = f64x2.add(f64x2.add(r, from4), f64x2.mul(square, from2));
  const root = f64x2(
    inline.always(rootAt(i32x4.extract_lane(shifted, 0))),
    inline.always(rootAt(i32x4.extract_lane(shifted, 2))),
  );
  const scale = f64x2.mul(root, i64x2.shl(i64x2.shr_u(shifted, Roots.Bits), 52));
  return v128.andnot(f64x2.add(scale, f64x2.mul(scale, series)), f64x2.lt(x, f64x2.splat(LEAST)));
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
