// The passes of ../mean-rows.ts. Each takes `count` elements, and rows by their address in bytes.
import { Part } from '../memory-map';
import { loadPair, sumError, widenLeft } from './vectors';

/** Sums and differences of smaller values cannot overflow. */
const HUGE: f64 = 1e270;

/** All ones for a value that is finite, and not huge. */
function isOrdinary(pair: v128): v128 {
  return f64x2.lt(f64x2.abs(pair), f64x2.splat(HUGE));
}

/** The same for the 8 values at an address. */
function areOrdinary(at: usize, isNarrow: i32): bool {
  const a = v128.load(at);
  const b = v128.load(at, 16);
  if (isNarrow) return !v128.any_true(v128.or(f32x4.sub(a, a), f32x4.sub(b, b)));
  const rest = v128.and(isOrdinary(v128.load(at, 32)), isOrdinary(v128.load(at, 48)));
  return i64x2.all_true(v128.and(v128.and(isOrdinary(a), isOrdinary(b)), rest));
}

function smoothPair(values: v128, means: usize, lows: usize, share: v128, lowShare: v128, isValueHeavier: i32): void {
  const mean = v128.load(means);
  const start = isValueHeavier ? values : mean;
  const step = f64x2.add(f64x2.mul(f64x2.sub(values, mean), share), f64x2.mul(v128.load(lows), lowShare));
  const moved = f64x2.add(start, step);
  v128.store(means, moved);
  v128.store(lows, f64x2.sub(step, f64x2.sub(moved, start)));
}

/** Eight at a time, which halves the time. */
function smoothAs(count: i32, means: usize, lows: usize, before: f64, isNarrow: i32, isValueHeavier: i32): i32 {
  const share = f64x2.splat((isValueHeavier ? -before : 1) / (before + 1));
  const lowShare = f64x2.splat(before / (before + 1));
  let done = 0;
  for (let at: usize = Part.Values * 8; done + 8 <= count; done += 8, at += isNarrow ? 32 : 64) {
    if (!inline.always(areOrdinary(at, isNarrow))) break;
    const a = isNarrow ? widenLeft(v128.load64_zero(at)) : v128.load(at);
    const b = isNarrow ? widenLeft(v128.load64_zero(at, 8)) : v128.load(at, 16);
    const c = isNarrow ? widenLeft(v128.load64_zero(at, 16)) : v128.load(at, 32);
    const d = isNarrow ? widenLeft(v128.load64_zero(at, 24)) : v128.load(at, 48);
    inline.always(smoothPair(a, means, lows, share, lowShare, isValueHeavier));
    inline.always(smoothPair(b, means + 16, lows + 16, share, lowShare, isValueHeavier));
    inline.always(smoothPair(c, means + 32, lows + 32, share, lowShare, isValueHeavier));
    inline.always(smoothPair(d, means + 48, lows + 48, share, lowShare, isValueHeavier));
    means += 64;
    lows += 64;
  }
  return done;
}

/** The SIMD form of `stepTowards` in the means' smooth.ts, for the values of the tile. */
export function smoothRow(count: i32, means: usize, lows: usize, before: f64, isNarrow: i32): i32 {
  if (before < 1) return inline.always(smoothAs(count, means, lows, before, isNarrow, 1));
  if (isNarrow) return inline.always(smoothAs(count, means, lows, before, 1, 0));
  return inline.always(smoothAs(count, means, lows, before, 0, 0));
}

function startAs(count: i32, sums: usize, isNarrow: i32, words: i32): bool {
  let areAllOrdinary = i64x2.splat(-1);
  for (let index = 0; index < count; index += 2, sums += words << 4) {
    const values = inline.always(loadPair(index, isNarrow));
    areAllOrdinary = v128.and(areAllOrdinary, isOrdinary(values));
    v128.store(sums, values);
    if (words === 2) v128.store(sums, f64x2.splat(0), 16);
  }
  return i64x2.all_true(areAllOrdinary);
}

/** Writes the tile's values as a row of sums, and tells whether all are ordinary. One word is only for narrow ones. */
export function startSums(count: i32, sums: usize, isNarrow: i32, words: i32): bool {
  if (words === 1) return inline.always(startAs(count, sums, 1, 1));
  return inline.always(startAs(count, sums, isNarrow, 2));
}

export function addSums(count: i32, sums: usize, added: usize, words: i32): void {
  const end = sums + ((count * words) << 3);
  for (; words === 1 && sums < end; sums += 16, added += 16) {
    v128.store(sums, f64x2.add(v128.load(sums), v128.load(added)));
  }
  for (; sums < end; sums += 32, added += 32) {
    const a = v128.load(sums);
    const b = v128.load(added);
    const high = f64x2.add(a, b);
    const lows = f64x2.add(v128.load(sums, 16), v128.load(added, 16));
    v128.store(sums, high);
    v128.store(sums, f64x2.add(lows, inline.always(sumError(a, b, high))), 16);
  }
}

/** Writes `(newer + older) / divisor` to the tile, as float64. The divisor is a whole number below 2²⁶. */
export function divideSums(count: i32, newer: usize, older: usize, divisor: f64, words: i32): void {
  const divisors = f64x2.splat(divisor);
  const reciprocal = f64x2.splat(1 / divisor);
  const leadingBits = i64x2.splat(-1 << 27);
  const end = count << 3;
  let to = 0;
  for (; words === 1 && to < end; to += 16, newer += 16, older += 16) {
    v128.store(to, f64x2.div(f64x2.add(v128.load(newer), v128.load(older)), divisors), Part.Values * 8);
  }
  for (; to < end; to += 16, newer += 32, older += 32) {
    const a = v128.load(newer);
    const b = v128.load(older);
    const high = f64x2.add(a, b);
    const low = f64x2.add(f64x2.add(v128.load(newer, 16), v128.load(older, 16)), inline.always(sumError(a, b, high)));
    // A quotient of 26 bits has an exact remainder, so that the mean of a constant is that constant.
    const rough = v128.and(f64x2.mul(high, reciprocal), leadingBits);
    const remainder = f64x2.add(f64x2.sub(high, f64x2.mul(rough, divisors)), low);
    v128.store(to, f64x2.add(rough, f64x2.div(remainder, divisors)), Part.Values * 8);
  }
}
