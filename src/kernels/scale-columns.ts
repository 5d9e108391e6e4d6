import { BASE, CENTER, CLIP, FACTOR, GAIN, MASK, MASKED, NARROW, SPREAD } from './memory-map.js';
import type { ColumnKernel } from './workspace.js';

/** Scales a column in place, by the fields of its slot. */
export const scaleColumn: ColumnKernel = ({ narrow, wide }, start, rows, rowPitch, slot, flags) => {
  const factor = wide[slot + FACTOR];
  const center = wide[slot + CENTER];
  const spread = wide[slot + SPREAD];
  const gain = wide[slot + GAIN];
  const base = wide[slot + BASE];
  const clip = wide[slot + CLIP];
  for (let row = 0, position = start; row < rows; row++, position += rowPitch) {
    const value = flags & NARROW ? narrow[position] : wide[position];
    let scaled = ((value * factor - center) / spread) * gain + base;
    if (Math.abs(scaled) > clip) scaled = scaled > 0 ? clip : -clip;
    if (flags & MASKED && wide[MASK + position] === 0) scaled = 0;
    if (flags & NARROW) narrow[position] = scaled;
    else wide[position] = scaled;
  }
};
