import type { Level } from './curve.js';

export const meanOf = (levels: readonly Level[]): number =>
  levels.reduce((sum, { value }) => sum + value / levels.length, 0);

export const lowestOf = (levels: readonly Level[]): Level =>
  levels.reduce((lowest, level) => (level.value < lowest.value ? level : lowest));

/** The median size of a second difference of normal noise, in its standard deviations: 0.6745 · √6. */
const MEDIAN_BEND = 1.652;

/** The standard deviation of the levels about their trend. Second differences cancel a slope; a median, a spike. */
export function noiseOf(levels: readonly Level[]): number {
  const bends = levels
    .slice(2)
    .map(({ value }, place) => Math.abs(value - 2 * levels[place + 1].value + levels[place].value))
    .sort((a, b) => a - b);
  return bends.length === 0 ? 0 : bends[(bends.length - 1) >> 1] / MEDIAN_BEND;
}
