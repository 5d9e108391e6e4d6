import { sumError } from '../core/kernels/index.js';

/** Running sums that keep what each addition rounds away (Neumaier, 1974), so `1e18 + 1 − 1e18` is 1. */
export class Sums {
  private readonly high: Float64Array;
  private readonly low: Float64Array;

  constructor(length: number) {
    this.high = new Float64Array(length);
    this.low = new Float64Array(length);
  }

  add(slot: number, term: number): void {
    const before = this.high[slot];
    const after = before + term;
    this.low[slot] += sumError(before, term, after);
    this.high[slot] = after;
  }

  /** Adds `values` from index `from` up to `to` to one sum, which stays in registers: twice as fast as `add`. */
  addAll(slot: number, values: Float64Array, from: number, to: number): void {
    let high = this.high[slot];
    let low = this.low[slot];
    for (let index = from; index < to; index++) {
      const after = high + values[index];
      low += sumError(high, values[index], after);
      high = after;
    }
    this.high[slot] = high;
    this.low[slot] = low;
  }

  /** Adds one value, times `weight`, to each sum. */
  addEach(values: Float64Array, weight: number): void {
    for (let slot = 0; slot < values.length; slot++) this.add(slot, weight * values[slot]);
  }

  /** A new array of the sums, each divided by `divisor`. */
  read(divisor = 1): Float64Array {
    const sums = this.high.slice();
    for (let slot = 0; slot < sums.length; slot++) {
      // Beside an infinite sum, the rounding error is NaN.
      if (Number.isFinite(sums[slot])) sums[slot] += this.low[slot];
      sums[slot] /= divisor;
    }
    return sums;
  }
}
