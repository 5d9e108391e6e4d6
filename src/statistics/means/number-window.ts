import { sumError } from '../../core/kernels/index.js';

const FIRST_CAPACITY = 64;
// Sums of smaller values cannot overflow.
const HUGE = 2 ** 900;

/** Sums the values of a ring that are below `limit`, times `factor`, and writes each place's sum of those after it. */
function sumBackward(ring: Float64Array, factor: number, limit: number): number {
  let high = 0;
  let low = 0;
  for (let place = ring.length - 2; place >= 0; place -= 2) {
    ring[place + 1] = high + low;
    const value = ring[place] * factor;
    if (!(Math.abs(value) < limit)) continue;
    low += sumError(high, value, high + value);
    high += value;
  }
  return high + low;
}

/**
 * The mean of the last `size` numbers, at the same cost for any size. It is the two-stack queue laid over a ring: the
 * sum of this lap so far, plus a suffix sum of the lap before. Sums carry a low word, and nothing is subtracted.
 */
export class NumberWindow {
  /**
   * Two numbers for each place: its value, and the sum of the values after it. It grows during the first lap, so that a
   * huge window over a short stream costs nothing.
   */
  private ring: Float64Array;
  /** The high and the low word of this lap's sum. −0 tells the engine from the start that they are floats. */
  private high = -0;
  private low = -0;
  /** The latest finite value. */
  private latest = NaN;
  private position = 0;
  private count = 0;
  /** For how many more inputs the window holds a finite value other than the latest. */
  private varied = 0;
  /** How many inputs have come after the latest finite value. */
  private gap: number;
  /** The values in the window that the sums leave out, in all, and those that are NaN, Infinity and −Infinity. */
  private unusual = 0;
  private nans = 0;
  private above = 0;
  private below = 0;

  constructor(
    private readonly size: number,
    private readonly skipNonFinite: boolean,
  ) {
    this.ring = new Float64Array(2 * Math.min(size, FIRST_CAPACITY));
    this.gap = size;
  }

  /** Takes a value, and gives the mean of the window. */
  add(value: number): number {
    if (this.position === this.ring.length) this.makeRoom();
    if (this.count < this.size) this.count += 1;
    if (this.unusual > 0 || !(Math.abs(value) < HUGE)) return this.addUnusual(value);
    const total = this.enter(value, value);
    // A rounded sum of equal values, divided by their count, need not be that value.
    return this.varied > 0 ? total / this.count : value;
  }

  /** Puts a value in the ring and `summand` in the sums. Gives the sum of the window. */
  private enter(value: number, summand: number): number {
    const { ring, position, high, low } = this;
    this.position = position + 2;
    ring[position] = value;
    this.high = high + summand;
    this.low = low + sumError(high, summand, high + summand);
    if (value - value === 0) {
      this.varied = (value === this.latest ? this.varied : this.size - this.gap) - 1;
      this.latest = value;
      this.gap = 0;
    }
    return high + low + ring[position + 1] + summand;
  }

  private makeRoom(): void {
    const { ring, size } = this;
    if (ring.length < 2 * size) {
      this.ring = new Float64Array(2 * Math.min(size, ring.length));
      this.ring.set(ring);
      return;
    }
    sumBackward(ring, 1, HUGE);
    this.high = this.low = this.position = 0;
    this.varied = Math.max(0, this.varied);
  }

  private tallyUnusual(value: number, change: number): void {
    if (Math.abs(value) < HUGE) return;
    this.unusual += change;
    if (Number.isNaN(value)) this.nans += change;
    if (value === Infinity) this.above += change;
    if (value === -Infinity) this.below += change;
  }

  private addUnusual(value: number): number {
    this.tallyUnusual(this.ring[this.position], -1);
    this.tallyUnusual(value, 1);
    const total = this.enter(value, Math.abs(value) < HUGE ? value : 0);
    if (!Number.isFinite(value)) {
      this.varied -= 1;
      this.gap += 1;
    }

    const { nans, above, below } = this;
    const nonFinite = nans + above + below;
    if (!this.skipNonFinite && nonFinite > 0) return nans > 0 || above * below > 0 ? NaN : (above - below) * Infinity;
    const count = this.count - nonFinite;
    if (count === 0) return NaN;
    if (this.varied <= 0) return this.latest;
    if (this.unusual === nonFinite) return total / count;

    // Values near the top of float64 are summed afresh, scaled down so that nothing overflows.
    return (sumBackward(this.ring.slice(), 2 ** -128, Infinity) / count) * 2 ** 128;
  }
}
