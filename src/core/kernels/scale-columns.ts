import { Flag, Part, Scale } from './memory-map.js';
import type { ColumnKernel } from './workspace.js';

/** Scales a column in place, by the fields of its slot. */
export const scaleColumn: ColumnKernel = ({ narrow, wide }, start, rows, rowPitch, slot, flags) => {
  const factor = wide[slot + Scale.Factor];
  const center = wide[slot + Scale.Center];
  const spread = wide[slot + Scale.Spread];
  const gain = wide[slot + Scale.Gain];
  const base = wide[slot + Scale.Base];
  const clip = wide[slot + Scale.Clip];
  for (let row = 0, position = start; row < rows; row++, position += rowPitch) {
    const value = flags & Flag.Narrow ? narrow[2 * Part.Values + position] : wide[Part.Values + position];
    const share = (value * factor - center) / spread;
    let scaled = flags & Flag.Pinned && share === 1 ? wide[slot + Scale.Top] : share * gain + base;
    if (Math.abs(scaled) > clip) scaled = scaled > 0 ? clip : -clip;
    if (flags & Flag.Masked && wide[Part.Mask + position] === 0) scaled = 0;
    if (flags & Flag.Narrow) narrow[2 * Part.Values + position] = scaled;
    else wide[Part.Values + position] = scaled;
  }
};
