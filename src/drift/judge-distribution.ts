// Whether one feature's distribution has changed.
import { ksDistance, ksPValue, roundAlike, sumOf, type Intervals, type Sample } from '../statistics/index.js';
import { independentSize } from './dependence.js';
import { judgeMissing, judgeShares, type MeasuredChange } from './judge-shares.js';
import { NOTHING_TO_JUDGE, type Judgement } from './verdict.js';

/** Up to this many distinct values may be codes, whose order means nothing. */
const MOST_CODES = 100;
/** Enough for a window of 10 samples, where the asymptotic formula is poor, and quick for hundreds of features. */
const MOST_EXACT_STEPS = 1e4;

/**
 * Prepares one feature of a reference, to judge samples against it. `independence` is below 1 where samples follow from
 * one another; the reference is then taken to be like that too.
 */
export function distributionJudge(
  reference: Sample,
  minDistance: number,
): (present: Sample, independence?: number) => Judgement {
  const round = roundAlike(reference.finite);
  const distinct = reference.finite.weights.length;
  const mayBeCodes = distinct <= MOST_CODES && 2 * distinct <= reference.size;
  const { size, missing } = reference;

  return (present, independence = 1) => {
    const [before, after] = [discount({ size, missing }, independence), discount(present, independence)];
    const changes: MeasuredChange[] = [];
    if (before.size > 0 && after.size > 0) {
      const sides = round(present.finite);
      const sizes = [before.size, after.size] as const;
      const distance = ksDistance(...sides);
      const pValue = ksPValue(distance, sizes, MOST_EXACT_STEPS);
      changes.push({ cause: 'shape', distance, isLarge: distance >= minDistance, pValue });
      if (mayBeCodes) changes.push(judgeShares(...countByValue(sides, sizes), minDistance));
    }
    const gaps = judgeMissing(before, after, minDistance);
    if (gaps !== undefined) changes.push(gaps);
    if (changes.length === 0) return NOTHING_TO_JUDGE;
    changes.sort((first, second) => second.distance - first.distance);
    return { score: changes[0].distance, changes };
  };
}

function discount({ size, missing }: Omit<Sample, 'finite'>, independence: number): Omit<Sample, 'finite'> {
  const all = size + (missing || 0);
  const factor = all > 0 ? independentSize(all, independence) / all : 1;
  return { size: size * factor, missing: missing * factor };
}

/** Each side's samples at each value of either. Bins of which one holds the other's middle are one value. */
function countByValue(sides: readonly Intervals[], sizes: readonly number[]): [number[], number[]] {
  const [first, second] = sides;
  const perWeight = sides.map(({ weights }, side) => sizes[side] / sumOf(weights));
  const counts: [number[], number[]] = [[], []];
  const next = [0, 0];
  let [lastMiddle, highest] = [-Infinity, -Infinity];
  while (next[0] < first.middles.length || next[1] < second.middles.length) {
    const side = next[1] === second.middles.length || first.middles[next[0]] <= second.middles[next[1]] ? 0 : 1;
    const { lows, middles, highs, weights } = sides[side];
    const bin = next[side]++;
    if (middles[bin] > highest && lows[bin] > lastMiddle) for (const own of counts) own.push(0);
    counts[side][counts[side].length - 1] += weights[bin] * perWeight[side];
    lastMiddle = middles[bin];
    highest = Math.max(highest, highs[bin]);
  }
  return counts;
}
