import { sumError } from '../../kernels/index.js';

const FIRST_CAPACITY = 64;
// Sums of smaller values cannot overflow.
const HUGE = 2 ** 900;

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
  /** The high and the low word of this lap's sum, and the latest finite value. */
  private readonly lap = new Float64Array(3);
  private position = 0;
  private count = 0;
  /** For how many more inputs the window holds a finite value other than the latest. */
  private varied = 0;
  /** How many inputs have come after the latest finite value, up to a whole window. */
  private gap: number;
  /** The values in the window that the sums leave out, in all and by kind. */
  private unusual = 0;
  private readonly kinds = { nan: 0, above: 0, below: 0, huge: 0 };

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
    const { ring, lap, position, size } = this;
    this.position = position + 2;
    if (this.count < size) this.count += 1;
    if (this.unusual > 0) this.tallyUnusual(ring[position], -1);
    ring[position] = value;

    const high = lap[0];
    let total = high + lap[1] + ring[position + 1];
    if (Math.abs(value) < HUGE) {
      total += value;
      lap[0] = high + value;
      lap[1] += sumError(high, value, high + value);
    } else {
      this.tallyUnusual(value, 1);
    }

    // A rounded sum of equal values, divided by their count, need not be that value.
    if (Number.isFinite(value)) {
      this.varied = (value === lap[2] ? this.varied : size - this.gap) - 1;
      lap[2] = value;
      this.gap = 0;
    } else {
      this.varied -= 1;
      this.gap = Math.min(size, this.gap + 1);
    }
    if (this.unusual > 0) return this.unusualMean(total);
    return this.varied > 0 ? total / this.count : value;
  }

  private makeRoom(): void {
    const { ring, size } = this;
    if (ring.length < 2 * size) {
      this.ring = new Float64Array(2 * Math.min(size, ring.length));
      this.ring.set(ring);
      return;
    }
    let high = 0;
    let low = 0;
    for (let place = ring.length - 2; place >= 0; place -= 2) {
      ring[place + 1] = high + low;
      const value = ring[place];
      if (!(Math.abs(value) < HUGE)) continue;
      low += sumError(high, value, high + value);
      high += value;
    }
    this.lap[0] = this.lap[1] = this.position = 0;
    this.varied = Math.max(0, this.varied);
  }

  private tallyUnusual(value: number, change: number): void {
    if (Math.abs(value) < HUGE) return;
    this.unusual += change;
    if (Number.isNaN(value)) this.kinds.nan += change;
    else if (value === Infinity) this.kinds.above += change;
    else if (value === -Infinity) this.kinds.below += change;
    else this.kinds.huge += change;
  }

  private unusualMean(total: number): number {
    const { nan, above, below, huge } = this.kinds;
    if (!this.skipNonFinite && nan + above + below > 0) {
      return (nan > 0 ? NaN : 0) + (above > 0 ? Infinity : 0) + (below > 0 ? -Infinity : 0);
    }
    const count = this.count - nan - above - below;
    if (count === 0) return NaN;
    if (this.varied <= 0) return this.lap[2];
    if (huge === 0) return total / count;

    // Values near the top of float64 are summed afresh, scaled down so that nothing overflows.
    let high = 0;
    let low = 0;
    for (let place = 0; place < this.ring.length; place += 2) {
      const value = this.ring[place] * 2 ** -128;
      if (!Number.isFinite(value)) continue;
      low += sumError(high, value, high + value);
      high += value;
    }
    return ((high + low) / count) * 2 ** 128;
  }
}
