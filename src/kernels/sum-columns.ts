// The kernels that add a column's weights, and its deviations from `Sums.Shift` and their squares, to its slot.
import { Flag, Part, Sums } from './memory-map.js';
import type { ColumnKernel } from './workspace.js';

/** What `Sums.Small` is scaled by. */
export const SMALL = 2 ** -512;

/** For values that all count once. */
export const sumColumn: ColumnKernel = (workspace, start, rows, rowPitch, slot, flags) => {
  const { narrow, wide } = workspace;
  const isNarrow = (flags & Flag.Narrow) !== 0;
  const shift = wide[slot + Sums.Shift];
  let lowest = wide[slot + Sums.Min];
  let highest = wide[slot + Sums.Max];
  let sum = 0;
  let squares = 0;
  for (let row = 0, position = start; row < rows; row++, position = (position + rowPitch) | 0) {
    const value = isNarrow ? narrow[2 * Part.Values + position] : wide[Part.Values + position];
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
    const deviation = value - shift;
    sum += deviation;
    squares += deviation * deviation;
  }
  wide[slot + Sums.Weight] += rows;
  wide[slot + Sums.Deviations] += sum;
  wide[slot + Sums.Squares] += squares;
  wide[slot + Sums.Min] = lowest;
  wide[slot + Sums.Max] = highest;
};

/** For any flags. It is the only kernel that fills `Sums.Small`. */
export const sumWeightedColumn: ColumnKernel = ({ narrow, wide }, start, rows, rowPitch, slot, flags) => {
  const shift = wide[slot + Sums.Shift];
  let total = 0;
  let sum = 0;
  let squares = 0;
  for (let row = 0, position = start; row < rows; row++, position += rowPitch) {
    const value = flags & Flag.Narrow ? narrow[2 * Part.Values + position] : wide[Part.Values + position];
    const weight = flags & Flag.Weighted ? wide[Part.Weights + position] : 1;
    if (weight === 0 || (flags & Flag.Masked && wide[Part.Mask + position] === 0)) continue;
    if (flags & Flag.Skipping && !Number.isFinite(value)) {
      wide[slot + Sums.Skipped] += 1;
      continue;
    }
    if (value < wide[slot + Sums.Min]) wide[slot + Sums.Min] = value;
    if (value > wide[slot + Sums.Max]) wide[slot + Sums.Max] = value;
    const deviation = value - shift;
    total += weight;
    sum += weight * deviation;
    squares += weight * deviation * deviation;
    wide[slot + Sums.Small] += weight * (value * SMALL);
  }
  wide[slot + Sums.Weight] += total;
  wide[slot + Sums.Deviations] += sum;
  wide[slot + Sums.Squares] += squares;
};
