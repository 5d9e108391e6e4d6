// The SIMD form of `summarize` in ../add-moments.ts and then `mergeMomentTables`, step for step, for blocks in which all
// is finite and accurate.
import { Cancellation, Part, Row, Size, Sums } from '../memory-map';
import { isNotFinite, sumError } from './vectors';

/** How many bytes apart the rows of the table are, which lies in `Values`. */
let rowBytes = 0;

/** Two neighbouring features of the table. */
function held(feature: i32, row: i32): v128 {
  return v128.load(row * rowBytes + (feature << 3), Part.Values * 8);
}

function hold(feature: i32, row: i32, pair: v128): void {
  v128.store(row * rowBytes + (feature << 3), pair, Part.Values * 8);
}

function highHalf(value: v128): v128 {
  const shifted = f64x2.mul(value, f64x2.splat(134217729));
  return f64x2.sub(shifted, f64x2.sub(shifted, value));
}

function productError(a: v128, b: v128, product: v128): v128 {
  const aHigh = inline.always(highHalf(a));
  const bHigh = inline.always(highHalf(b));
  const aLow = f64x2.sub(a, aHigh);
  const bLow = f64x2.sub(b, bHigh);
  const leading = f64x2.add(f64x2.sub(f64x2.mul(aHigh, bHigh), product), f64x2.mul(aHigh, bLow));
  return f64x2.add(f64x2.add(leading, f64x2.mul(aLow, bHigh)), f64x2.mul(aLow, bLow));
}

/** Stores `a + b + low` as two words, and gives the high one. */
function holdSum(feature: i32, highRow: i32, lowRow: i32, a: v128, b: v128, low: v128): v128 {
  const sum = f64x2.add(a, b);
  const rest = f64x2.add(inline.always(sumError(a, b, sum)), low);
  const high = f64x2.add(sum, rest);
  inline.always(hold(feature, highRow, high));
  inline.always(hold(feature, lowRow, f64x2.sub(rest, f64x2.sub(high, sum))));
  return high;
}

/** Adds a part to two features, and gives a sum that is finite only if all went well. */
function mergePair(feature: i32, weightB: v128, mean: v128, meanLow: v128, m2: v128): v128 {
  const weightA = inline.always(held(feature, Row.Weight));
  const meanA = inline.always(held(feature, Row.Mean));
  const meanLowA = inline.always(held(feature, Row.MeanLow));
  const weight = f64x2.add(weightA, weightB);
  const delta = f64x2.add(f64x2.sub(mean, meanA), f64x2.sub(meanLow, meanLowA));
  const isHeavier = f64x2.ge(weightA, weightB);
  const moment = f64x2.mul(delta, v128.bitselect(weightB, f64x2.neg(weightA), isHeavier));
  const step = f64x2.div(moment, weight);
  const added = f64x2.add(m2, f64x2.mul(f64x2.abs(f64x2.mul(step, delta)), f64x2.pmax(weightA, weightB)));
  const from = v128.bitselect(meanA, mean, isHeavier);
  const fromLow = v128.bitselect(meanLowA, meanLow, isHeavier);
  const weightLow = inline.always(held(feature, Row.WeightLow));
  const m2A = inline.always(held(feature, Row.M2));
  const m2Low = inline.always(held(feature, Row.M2Low));
  const newWeight = inline.always(holdSum(feature, Row.Weight, Row.WeightLow, weightA, weightB, weightLow));
  const newMean = inline.always(holdSum(feature, Row.Mean, Row.MeanLow, from, step, fromLow));
  const newM2 = inline.always(holdSum(feature, Row.M2, Row.M2Low, m2A, added, m2Low));
  return f64x2.add(f64x2.add(newWeight, newMean), newM2);
}

/** Whether too much of the squares of two features cancels, beside what they hold so far. */
function cancels(feature: i32, weight: v128, mean: v128, squares: v128, m2: v128): v128 {
  const before = inline.always(held(feature, Row.Weight));
  const delta = f64x2.sub(mean, inline.always(held(feature, Row.Mean)));
  const spread = f64x2.add(f64x2.mul(f64x2.mul(delta, delta), before), inline.always(held(feature, Row.M2)));
  const others = v128.and(spread, f64x2.gt(before, f64x2.splat(0)));
  const merged = f64x2.add(m2, f64x2.mul(others, f64x2.div(weight, f64x2.add(before, weight))));
  return f64x2.gt(squares, f64x2.mul(f64x2.splat(Cancellation.Squares), merged));
}

/** Adds the slots of some features to their table. If it gives false, the table is spoilt. */
export function mergeSums(features: i32, pitch: i32): bool {
  rowBytes = pitch << 3;
  const zero = f64x2.splat(0);
  let hasFailed = zero;
  for (let feature = 0; feature < features; feature += 2) {
    const slot = (Part.Slots + (feature >> 2) * Size.Group + (feature & 3)) << 3;
    const shift = v128.load(slot, Sums.Shift * 8);
    const weight = v128.load(slot, Sums.Weight * 8);
    const sum = v128.load(slot, Sums.Deviations * 8);
    const squares = v128.load(slot, Sums.Squares * 8);
    const min = v128.load(slot, Sums.Min * 8);
    const max = v128.load(slot, Sums.Max * 8);
    inline.always(hold(feature, Row.Min, f64x2.pmin(inline.always(held(feature, Row.Min)), min)));
    inline.always(hold(feature, Row.Max, f64x2.pmax(inline.always(held(feature, Row.Max)), max)));

    // The last of an odd number has a neighbour that is no feature.
    const isFeature = i64x2.lt_s(i64x2(0, 1), i64x2.splat(features - feature));
    const varies = v128.and(f64x2.lt(min, max), isFeature);
    const start = v128.bitselect(shift, v128.and(min, f64x2.gt(weight, zero)), varies);
    const step = v128.and(f64x2.div(sum, weight), varies);
    const mean = f64x2.add(start, step);
    const m2 = v128.and(f64x2.pmax(zero, f64x2.sub(squares, f64x2.mul(sum, step))), varies);
    let meanLow = inline.always(sumError(start, step, mean));
    const isWhole = v128.and(f64x2.eq(f64x2.trunc(sum), sum), varies);
    if (v128.any_true(isWhole)) {
      const product = f64x2.mul(step, weight);
      const remainder = f64x2.sub(f64x2.sub(sum, product), inline.always(productError(step, weight, product)));
      meanLow = f64x2.add(meanLow, v128.and(f64x2.div(remainder, weight), isWhole));
    }
    const mayCancel = v128.and(f64x2.gt(squares, f64x2.mul(f64x2.splat(Cancellation.Squares), m2)), varies);
    if (v128.any_true(mayCancel)) {
      if (v128.any_true(v128.and(mayCancel, inline.always(cancels(feature, weight, mean, squares, m2))))) return false;
    }
    const check = f64x2.add(inline.always(mergePair(feature, weight, mean, meanLow, m2)), squares);
    hasFailed = v128.or(hasFailed, v128.and(inline.always(isNotFinite(check)), isFeature));
  }
  return !v128.any_true(hasFailed);
}
