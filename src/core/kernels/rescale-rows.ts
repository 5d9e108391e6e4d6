import type { NumberArray } from '../tensor/index.js';
import type { Affine } from './rescale.js';

export const MOST_DIRECT_VALUES = 16384;
// A constant, whose address V8 then compiles into the loop.
const scratch = /* @__PURE__ */ new Float64Array(MOST_DIRECT_VALUES);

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
  // A loop that meets only one kind of array stays fast, whatever else the program scales.
  scratch.set(values.length === size ? values : values.subarray(from, from + size));
  const isStandard = base === 0 && top === 1 && clip === Infinity;
  for (let feature = 0; feature < features; feature++) {
    const middle = center[feature];
    const divisor = spread[feature];
    for (let index = feature; index < size; index = (index + features) | 0) {
      const share = (scratch[index] * inputScale - middle) / divisor;
      let scaled = share * gain + base;
      if (!isStandard) scaled = Math.max(-clip, Math.min(clip, share === 1 ? top : scaled));
      out[(to + index) | 0] = scaled;
    }
  }
}
