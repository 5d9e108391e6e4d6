import { SumRows } from '../../core/kernels/index.js';
import { fitsFloat32, type View } from '../../core/tensor/index.js';

/**
 * The mean of the last `size` tensors, element by element. As `NumberWindow`, it is the two-stack queue laid over a
 * ring, and nothing is subtracted. A place holds its tensor during this lap, and in the next one the sum of that tensor
 * and all after it. Values that fit float32 have plain sums, and any others two words.
 */
export class TensorWindow {
  /** The tensors in the window. An input that was left out has a place too. */
  count = 0;
  /** The ring, then a row that stays 0, then the sum of this lap. */
  private readonly rows: SumRows;
  private readonly lapSum: number;
  private readonly isTaken: Uint8Array;
  /** The places that this lap has used. */
  private position = 0;

  constructor(
    private readonly size: number,
    readonly elements: number,
    first: View,
  ) {
    this.rows = new SumRows(size + 2, elements, fitsFloat32(first.data) ? 1 : 2);
    this.lapSum = size + 1;
    this.isTaken = new Uint8Array(size);
  }

  /** Whether its sums are fit for values of this element type. */
  suits(values: View): boolean {
    return this.rows.words === 2 || fitsFloat32(values.data);
  }

  /** Moves on by one input, and tells whether it took these values. If not, their place is empty. */
  add(values: View | undefined, skipNonFinite: boolean): boolean {
    const { rows, isTaken } = this;
    if (this.position === this.size) this.startLap();
    const place = this.position++;
    const takes = values !== undefined && this.put(place, values, skipNonFinite);
    if (takes) rows.add(this.lapSum, place);
    else rows.clear(place);
    this.count += Number(takes) - isTaken[place];
    isTaken[place] = Number(takes);
    return takes;
  }

  writeMeans(out: Float64Array): Float64Array {
    this.rows.divide(this.lapSum, this.position, this.count, out);
    return out;
  }

  private put(place: number, values: View, skipNonFinite: boolean): boolean {
    if (!this.suits(values)) return false;
    const isOrdinary = this.rows.set(place, values);
    // In a plain sum, NaN and Infinity propagate as they should.
    return isOrdinary || (this.rows.words === 1 && !skipNonFinite);
  }

  private startLap(): void {
    // The oldest is about to leave, so it needs no sum.
    for (let place = this.size - 2; this.count > 0 && place > 0; place--) this.rows.add(place, place + 1);
    this.rows.clear(this.lapSum);
    this.position = 0;
  }
}
