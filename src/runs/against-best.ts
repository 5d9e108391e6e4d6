// Whether the seeds can tell a group of runs from the best one.
import { DEFAULT_LEVEL } from '../statistics/intervals/level.js';
import { studentPValue, tInterval } from '../statistics/intervals/student.js';
import type { MeanAndStd, RunGroup } from './groups.js';

/** A group's mean less the best group's, with Welch's 95 % interval and two-sided test. */
export interface AgainstBest {
  readonly difference: number;
  readonly low: number;
  readonly high: number;
  readonly pValue: number;
}

function welchTest(group: MeanAndStd, best: MeanAndStd): AgainstBest {
  const difference = group.mean - best.mean;
  const [groupError, bestError] = [group, best].map(({ std, count }) => std / Math.sqrt(count));
  const error = Math.hypot(groupError, bestError);
  if (error === 0) return { difference, low: difference, high: difference, pValue: difference === 0 ? 1 : 0 };
  const degrees = 1 / ((groupError / error) ** 4 / (group.count - 1) + (bestError / error) ** 4 / (best.count - 1));
  const [low, high] = tInterval(difference, error, degrees, DEFAULT_LEVEL);
  return { difference, low, high, pValue: studentPValue(difference / error, degrees) };
}

/** For each of the groups, which come best first. It is `null` for that one, and where either has under two runs. */
export function againstBest(groups: readonly RunGroup[]): (AgainstBest | null)[] {
  const [{ best }] = groups;
  return groups.map((group, place) =>
    place > 0 && group.best.count > 1 && best.count > 1 ? welchTest(group.best, best) : null,
  );
}

/** Whether the interval has room for no difference at all. */
export const mayBeChance = ({ low, high }: AgainstBest): boolean => low <= 0 && high >= 0;

/** Such as `0.12 (0.05 to 0.19)`: to three digits, which `format` writes. */
export function differenceText({ difference, low, high }: AgainstBest, format: (value: number) => string): string {
  const [middle, from, to] = [difference, low, high].map((value) => format(Number(value.toPrecision(3))));
  return `${middle} (${from} to ${to})`;
}
