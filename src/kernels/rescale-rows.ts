import type { NumberArray } from '../tensor/index.js';
import type { Affine } from './rescale.js';

export const MOST_DIRECT_VALUES = 16384;
let rows: Float64Array | undefined;

/** The forward scaling of a few row-major rows, for which tiles and slots would take longer than the work itself. */
export function rescaleRows(
  affine: Affine,
  values: NumberArray,
  from: number,
  out: NumberArray,
  to: number,
  size: number,
): void {
  const { center, spread, inputScale, base, top, clip } = affine;
  const gain = top - base;
  const features = center.length;
  const scratch = (rows ??= new Float64Array(MOST_DIRECT_VALUES));
  // A loop that meets only one kind of array stays fast, whatever else the program scales.
  scratch.set(values.length === size ? values : values.subarray(from, from + size));
  for (let start = 0; start < size; start += features) {
    for (let feature = 0, index = start; feature < features; feature++, index++) {
      const share = (scratch[index] * inputScale - center[feature]) / spread[feature];
      const scaled = share === 1 ? top : share * gain + base;
      out[to + index] = Math.abs(scaled) > clip ? Math.sign(scaled) * clip : scaled;
    }
  }
}
