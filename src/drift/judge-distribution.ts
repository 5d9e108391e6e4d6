// Whether one feature's distribution has changed.
import { rangeError } from '../core/checks/index.js';
import { featureLabel } from '../core/engine/index.js';
import {
  ksDistance,
  ksPValue,
  needsFloat64,
  roundAlike,
  sumOf,
  type Intervals,
  type QuantileSource,
  type Sample,
  type Sizes,
} from '../statistics/index.js';
import {
  discount,
  judgementOf,
  judgeMissing,
  judgeShares,
  largestChanges,
  type Counts,
  type MeasuredChange,
} from './judge-shares.js';
import { rulerOf, type MeasuredSample, type Ruler } from './value-places.js';
import type { Judgement } from './verdict.js';

/** Up to this many distinct values may be codes, whose order means nothing. */
const MOST_CODES = 100;
/** Enough for a window of 10 samples, where the asymptotic formula is poor, and quick for hundreds of features. */
const MOST_EXACT_STEPS = 1e4;

/** A sketch's bins are wide far from 0, and a change inside one would go unseen. */
export function checkResolution(reference: QuantileSource, feature: number, { finite: { lows, highs } }: Sample): void {
  const [least, most] = [lows[0], highs[highs.length - 1]];
  if (reference.kind !== 'quantiles' || !lows.some((low, bin) => highs[bin] - low > (most - least) / 10)) return;
  throw rangeError(
    'expected a sketch that is fine enough to show a change, got one in which a bin covers over a tenth of ' +
      `${featureLabel(feature, reference.featureNames)}, from ${least} to ${most}; ` +
      'gather the reference with scanDistribution()',
  );
}

interface DistributionJudge {
  /** `independence` is below 1 where samples follow from one another; the reference is then taken to be like that too. */
  readonly judge: (present: Sample | MeasuredSample, independence?: number) => Judgement;
  /** What to measure a sample by, where its distance is all that is needed of its values. */
  readonly ruler: () => Ruler | undefined;
}

/** Prepares one feature of a reference, to judge samples against it. */
export function distributionJudge(reference: Sample, minDistance: number): DistributionJudge {
  const { finite, size, missing } = reference;
  const round = roundAlike(finite);
  const mayBeCodes = finite.weights.length <= MOST_CODES && 2 * finite.weights.length <= size;

  function judgeShape(distance: number, sizes: Sizes): MeasuredChange {
    const pValue = ksPValue(distance, sizes, MOST_EXACT_STEPS);
    return { cause: 'shape', distance, isLarge: distance >= minDistance, pValue };
  }

  return {
    ruler: () => (mayBeCodes || needsFloat64(finite) ? undefined : rulerOf(round(finite)[0])),
    judge(present, independence = 1) {
      const [before, after] = [discount({ size, missing }, independence), discount(present, independence)];
      const gaps = judgeMissing(before, after, minDistance);
      if (!(before.size > 0 && after.size > 0)) return judgementOf([gaps]);
      const sizes = [before.size, after.size] as const;
      if ('distance' in present) return judgementOf([judgeShape(present.distance, sizes), gaps]);
      const sides = round(present.finite);
      const shape = judgeShape(ksDistance(...sides), sizes);
      if (!mayBeCodes) return judgementOf([shape, gaps]);
      const { values, counts } = countByValue(sides, sizes);
      return judgementOf([shape, judgeShares(...counts, minDistance), gaps], largestChanges(values, counts));
    },
  };
}

/** Each side's samples at each value of either. Bins of which one holds the other's middle are one value. */
function countByValue(sides: readonly Intervals[], sizes: readonly number[]): { values: number[]; counts: Counts } {
  const [first, second] = sides;
  const perWeight = sides.map(({ weights }, side) => sizes[side] / sumOf(weights));
  const values: number[] = [];
  const counts: Counts = [[], []];
  const next = [0, 0];
  let [lastMiddle, highest] = [-Infinity, -Infinity];
  while (next[0] < first.middles.length || next[1] < second.middles.length) {
    const side = next[1] === second.middles.length || first.middles[next[0]] <= second.middles[next[1]] ? 0 : 1;
    const { lows, middles, highs, weights } = sides[side];
    const bin = next[side]++;
    if (middles[bin] > highest && lows[bin] > lastMiddle) {
      values.push(middles[bin]);
      for (const own of counts) own.push(0);
    }
    counts[side][counts[side].length - 1] += weights[bin] * perWeight[side];
    lastMiddle = middles[bin];
    highest = Math.max(highest, highs[bin]);
  }
  return { values, counts };
}
