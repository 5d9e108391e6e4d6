// The kernels that add a column's weights, and its deviations from `SHIFT` and their squares, to its slot.
import {
  HIGHEST,
  LOWEST,
  MASK,
  MASKED,
  NARROW,
  SHIFT,
  SKIPPED,
  SKIPPING,
  SMALL_SUM,
  SQUARES,
  SUM,
  TOTAL,
  WEIGHTED,
  WEIGHTS,
} from './memory-map.js';
import type { ColumnKernel } from './workspace.js';

/** What `SMALL_SUM` is scaled by. */
export const SMALL = 2 ** -512;

/** For values that all count once. */
export const sumColumn: ColumnKernel = (workspace, start, rows, rowPitch, slot, flags) => {
  const { narrow, wide } = workspace;
  const isNarrow = (flags & NARROW) !== 0;
  const shift = wide[slot + SHIFT];
  let lowest = wide[slot + LOWEST];
  let highest = wide[slot + HIGHEST];
  let sum = 0;
  let squares = 0;
  for (let row = 0, position = start; row < rows; row++, position = (position + rowPitch) | 0) {
    const value = isNarrow ? narrow[position] : wide[position];
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
    const deviation = value - shift;
    sum += deviation;
    squares += deviation * deviation;
  }
  wide[slot + TOTAL] += rows;
  wide[slot + SUM] += sum;
  wide[slot + SQUARES] += squares;
  wide[slot + LOWEST] = lowest;
  wide[slot + HIGHEST] = highest;
};

/** For any flags. It is the only kernel that fills `SMALL_SUM`. */
export const sumWeightedColumn: ColumnKernel = ({ narrow, wide }, start, rows, rowPitch, slot, flags) => {
  const shift = wide[slot + SHIFT];
  let total = 0;
  let sum = 0;
  let squares = 0;
  for (let row = 0, position = start; row < rows; row++, position += rowPitch) {
    const value = flags & NARROW ? narrow[position] : wide[position];
    const weight = flags & WEIGHTED ? wide[WEIGHTS + position] : 1;
    if (weight === 0 || (flags & MASKED && wide[MASK + position] === 0)) continue;
    if (flags & SKIPPING && !Number.isFinite(value)) {
      wide[slot + SKIPPED] += 1;
      continue;
    }
    if (value < wide[slot + LOWEST]) wide[slot + LOWEST] = value;
    if (value > wide[slot + HIGHEST]) wide[slot + HIGHEST] = value;
    const deviation = value - shift;
    total += weight;
    sum += weight * deviation;
    squares += weight * deviation * deviation;
    wide[slot + SMALL_SUM] += weight * (value * SMALL);
  }
  wide[slot + TOTAL] += total;
  wide[slot + SUM] += sum;
  wide[slot + SQUARES] += squares;
};
