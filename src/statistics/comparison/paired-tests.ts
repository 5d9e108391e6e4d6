// What may be concluded from the differences of paired scores.
import type { Interval } from '../../core/engine/index.js';
import { criticalT, meanInterval, signTestPValue, studentPValue } from '../intervals/student.js';
import { differenceOf, type ComparisonSummary } from './summary.js';

export interface PairedTest {
  readonly interval: Interval;
  readonly pValue: number;
}

/** For one look. `size` is the effective count. */
export function pairedTest(summary: ComparisonSummary, size: number, level: number): PairedTest {
  const { count, m2, wins, losses, graded } = summary;
  const difference = differenceOf(summary);
  if (count === 0) return { interval: [NaN, NaN], pValue: NaN };
  if (graded === 0) return testOfMarks(size * (wins / count), size * (losses / count), size, level);
  const interval = meanInterval(difference, m2 / count, size, level);
  if (!(size > 1)) return { interval, pValue: NaN };
  return {
    interval,
    pValue: difference === 0 ? 1 : studentPValue(difference / Math.sqrt(m2 / count / (size - 1)), size - 1),
  };
}

/** The exact McNemar test, with Agresti and Min's (2005) interval. */
function testOfMarks(wins: number, losses: number, size: number, level: number): PairedTest {
  const centre = (wins - losses) / (size + 2);
  const margin = (criticalT(level, Infinity) * Math.sqrt(wins + losses + 1 - (wins - losses) * centre)) / (size + 2);
  return {
    interval: [Math.max(-1, centre - margin), Math.min(1, centre + margin)],
    pValue: signTestPValue(wins, losses),
  };
}

/** Before this, a rare large difference may not have shown yet. */
const FEWEST_ITEMS = 20;

/** The weight of the mixture, in items. It makes the test keenest at about 100 items, and it is flat around that. */
const PRIOR_ITEMS = 12;

/**
 * Whether the difference is settled, however often this was asked before. It is Lai's (1976) mixture martingale for a mean
 * of unknown variance, which by Ville's inequality ever reaches 1 / (1 − level) with a chance of at most 1 − level. That is
 * proved for normal differences, and the benchmark measures it for other symmetric ones.
 */
export function isSettled(summary: ComparisonSummary, size: number, level: number): boolean {
  if (size < FEWEST_ITEMS) return false;
  const explained = 1 / (1 + summary.m2 / summary.count / differenceOf(summary) ** 2);
  const priorShare = PRIOR_ITEMS / (size + PRIOR_ITEMS);
  const logEvidence = (Math.log(priorShare) - size * Math.log1p(-explained * (1 - priorShare))) / 2;
  return logEvidence >= -Math.log(1 - level);
}
