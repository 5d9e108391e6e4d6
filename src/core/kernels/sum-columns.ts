// The kernels that add a column's weights, and its deviations from `Sums.Shift` and their squares, to its slot.
import { Flag, Part, Sums } from './memory-map.js';
import type { ColumnKernel } from './workspace.js';

/** What `Sums.Small` is scaled by. */
export const SMALL = 2 ** -512;

/**
 * For float64 values that all count once. Four rows at a time, so that no addition waits for the one before:
 * without WebAssembly, moments take 3.7 times as long by the general loop.
 */
export const sumColumn: ColumnKernel = (workspace, start, rows, rowPitch, slot, flags) => {
  const { wide } = workspace;
  const shift = wide[slot + Sums.Shift];
  let lowest = wide[slot + Sums.Min];
  let highest = wide[slot + Sums.Max];
  let sum = 0;
  let squares = 0;
  // Each `| 0` spares the engine a check for overflow.
  const pitch = rowPitch | 0;
  let position = (Part.Values + start) | 0;
  for (let turns = rows >> 2; turns > 0; turns--) {
    let a = wide[position];
    let b = wide[(position = (position + pitch) | 0)];
    let c = wide[(position = (position + pitch) | 0)];
    let d = wide[(position = (position + pitch) | 0)];
    position = (position + pitch) | 0;
    if (a < lowest || b < lowest || c < lowest || d < lowest) lowest = Math.min(a, b, c, d);
    if (a > highest || b > highest || c > highest || d > highest) highest = Math.max(a, b, c, d);
    a -= shift;
    b -= shift;
    c -= shift;
    d -= shift;
    sum += a + b + (c + d);
    squares += a * a + b * b + (c * c + d * d);
  }
  wide[slot + Sums.Weight] += rows & ~3;
  wide[slot + Sums.Deviations] += sum;
  wide[slot + Sums.Squares] += squares;
  wide[slot + Sums.Min] = lowest;
  wide[slot + Sums.Max] = highest;
  if (rows & 3) sumWeightedColumn(workspace, position - Part.Values, rows & 3, rowPitch, slot, flags);
};

/** For any flags. It is the only kernel that fills `Sums.Small`. */
export const sumWeightedColumn: ColumnKernel = ({ narrow, wide }, start, rows, rowPitch, slot, flags) => {
  const shift = wide[slot + Sums.Shift];
  let total = 0;
  let sum = 0;
  let squares = 0;
  let cubes = 0;
  let fourths = 0;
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
    const square = weight * deviation * deviation;
    squares += square;
    if (flags & Flag.Higher) {
      cubes += square * deviation;
      fourths += square * deviation * deviation;
    }
    if (flags & Flag.Overflowing) wide[slot + Sums.Small] += weight * (value * SMALL);
  }
  wide[slot + Sums.Cubes] += cubes;
  wide[slot + Sums.Fourths] += fourths;
  wide[slot + Sums.Weight] += total;
  wide[slot + Sums.Deviations] += sum;
  wide[slot + Sums.Squares] += squares;
};
