// Values that differ only by float32's rounding are the same value: a table holds 0.1, and a tensor 0.10000000149.
import type { Intervals } from './intervals.js';

/** One that is outside the range of float32 stays as it is. */
export function roundToFloat32(value: number): number {
  const rounded = Math.fround(value);
  return Math.abs(rounded - value) <= 2 ** -24 * Math.abs(value) ? rounded : value;
}

export const isFloat32 = (value: number): boolean => Math.fround(value) === value;

function roundAll(values: Float64Array): Float64Array {
  let index = 0;
  while (index < values.length && isFloat32(values[index])) index++;
  if (index === values.length) return values;
  const rounded = values.slice();
  for (; index < values.length; index++) rounded[index] = roundToFloat32(values[index]);
  return rounded;
}

function roundIntervals(intervals: Intervals): Intervals {
  const lows = roundAll(intervals.lows);
  if (intervals.highs === intervals.lows) return { ...intervals, lows, highs: lows, middles: lows };
  return { ...intervals, lows, highs: roundAll(intervals.highs), middles: roundAll(intervals.middles) };
}

/** Whether rounding would join values that are apart, as it does timestamps. */
export function needsFloat64({ middles }: Intervals): boolean {
  for (let bin = 1; bin < middles.length; bin++)
    if (roundToFloat32(middles[bin - 1]) === roundToFloat32(middles[bin])) return true;
  return false;
}

/** Whether every value that is known exactly is a float32. */
const holdsFloat32 = ({ lows, highs, min, max }: Intervals): boolean =>
  [min, max].every((end) => !Number.isFinite(end) || isFloat32(end)) &&
  lows.every((low, bin) => low !== highs[bin] || isFloat32(low));

/** Gives the reference and another sample, both rounded, unless both tell apart what float32 cannot. */
export function roundAlike(reference: Intervals): (other: Intervals) => [reference: Intervals, other: Intervals] {
  if (needsFloat64(reference)) {
    return (other) => [holdsFloat32(other) ? roundIntervals(reference) : reference, other];
  }
  const rounded = roundIntervals(reference);
  return (other) => [rounded, roundIntervals(other)];
}
