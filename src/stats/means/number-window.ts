import { highHalf, sumError } from '../../kernels/index.js';

const FIRST_CAPACITY = 64;
// Sums of smaller values cannot overflow, nor can the split in `divide`.
const HUGE = 2 ** 900;

/** `(high + low) / count`, with the remainder of the division taken back in: constant data gives that constant. */
function divide(high: number, low: number, count: number): number {
  const inverse = 1 / count;
  const quotient = (high + low) * inverse;
  const leading = highHalf(quotient);
  return quotient + (high - leading * count - (quotient - leading) * count + low) * inverse;
}

/**
 * The mean of the last `size` numbers, at the same cost for any size. It is the two-stack queue laid over a ring: the
 * sum of this lap so far, plus a suffix sum of the lap before. Sums carry a low word, and nothing is subtracted.
 */
export class NumberWindow {
  /** Grows during the first lap, so that a huge window over a short stream costs nothing. */
  private ring: Float64Array;
  /** For each place in the ring, the high and the low word of the sum of the values after it. */
  private suffixes: Float64Array;
  private readonly lapSum = new Float64Array(2);
  private position = 0;
  private count = 0;
  /** The values in the window that the sums leave out, in all and by kind. */
  private unusual = 0;
  private readonly kinds = { nan: 0, above: 0, below: 0, huge: 0 };

  constructor(
    private readonly size: number,
    private readonly skipNonFinite: boolean,
  ) {
    this.ring = new Float64Array(Math.min(size, FIRST_CAPACITY));
    this.suffixes = new Float64Array(2 * this.ring.length);
  }

  /** Takes a value, and gives the mean of the window. */
  add(value: number): number {
    if (this.position === this.ring.length) this.makeRoom();
    const position = this.position++;
    if (this.count < this.size) this.count += 1;
    if (this.unusual > 0) this.tallyUnusual(this.ring[position], -1);
    this.ring[position] = value;

    const { lapSum, suffixes } = this;
    if (Math.abs(value) < HUGE) {
      const sum = lapSum[0] + value;
      lapSum[1] += sumError(lapSum[0], value, sum);
      lapSum[0] = sum;
    } else {
      this.tallyUnusual(value, 1);
    }
    const high = lapSum[0] + suffixes[2 * position];
    const low = sumError(lapSum[0], suffixes[2 * position], high) + lapSum[1] + suffixes[2 * position + 1];
    return this.unusual === 0 ? divide(high, low, this.count) : this.unusualMean(high, low);
  }

  private makeRoom(): void {
    const { ring, suffixes, size } = this;
    if (ring.length < size) {
      this.ring = new Float64Array(Math.min(size, 2 * ring.length));
      this.ring.set(ring);
      this.suffixes = new Float64Array(2 * this.ring.length);
      return;
    }
    let high = 0;
    let low = 0;
    for (let place = size - 1; place >= 0; place--) {
      suffixes[2 * place] = high;
      suffixes[2 * place + 1] = low;
      const value = Math.abs(ring[place]) < HUGE ? ring[place] : 0;
      const sum = high + value;
      low += sumError(high, value, sum);
      high = sum;
    }
    this.lapSum[0] = this.lapSum[1] = 0;
    this.position = 0;
  }

  private tallyUnusual(value: number, change: number): void {
    if (Math.abs(value) < HUGE) return;
    this.unusual += change;
    if (Number.isNaN(value)) this.kinds.nan += change;
    else if (value === Infinity) this.kinds.above += change;
    else if (value === -Infinity) this.kinds.below += change;
    else this.kinds.huge += change;
  }

  private unusualMean(high: number, low: number): number {
    const { nan, above, below, huge } = this.kinds;
    if (!this.skipNonFinite && nan + above + below > 0) {
      return (nan > 0 ? NaN : 0) + (above > 0 ? Infinity : 0) + (below > 0 ? -Infinity : 0);
    }
    const count = this.count - nan - above - below;
    if (huge === 0) return count === 0 ? NaN : divide(high, low, count);

    // Values near the top of float64 are summed afresh, scaled down so that nothing overflows.
    high = low = 0;
    for (const value of this.ring) {
      if (!Number.isFinite(value)) continue;
      const sum = high + value * 2 ** -128;
      low += sumError(high, value * 2 ** -128, sum);
      high = sum;
    }
    return divide(high, low, count) * 2 ** 128;
  }
}
