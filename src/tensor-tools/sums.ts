/** Running sums that keep what each addition rounds away (Neumaier, 1974), so `1e18 + 1 − 1e18` is 1. */
export class Sums {
  readonly #high: Float64Array;
  readonly #low: Float64Array;

  constructor(length: number) {
    this.#high = new Float64Array(length);
    this.#low = new Float64Array(length);
  }

  /** Adds `weight · values[i]` to sum `first + i · step`. */
  add(values: Float64Array, first: number, step: number, weight = 1): void {
    const high = this.#high;
    const low = this.#low;
    for (let index = 0, slot = first; index < values.length; index++, slot += step) {
      const term = weight * values[index];
      const before = high[slot];
      const after = before + term;
      // Knuth's two-sum finds the rounding error with no branch.
      const part = after - before;
      low[slot] += before - (after - part) + (term - part);
      high[slot] = after;
    }
  }

  /** A new array of the sums, each divided by `divisor`. */
  read(divisor = 1): Float64Array {
    // Beside an infinite sum, the rounding error is NaN.
    return this.#high.map((high, slot) => (Number.isFinite(high) ? high + this.#low[slot] : high) / divisor);
  }
}
