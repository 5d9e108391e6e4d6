// Whether one feature's mean or spread has changed.
import { effectiveCountsOf, flatValues } from '../core/engine/index.js';
import { Row } from '../core/kernels/index.js';
import { isConstant } from '../scaling/index.js';
import { isFloat32, type Moments } from '../statistics/index.js';
import { normalPValue, tPValue } from '../statistics/special-functions.js';
import { independentSize } from './dependence.js';
import { NOTHING_TO_JUDGE, type Change, type Judgement } from './verdict.js';

/** A std that has grown or shrunk by this factor has changed much. */
const LARGE_FACTOR = 1.5;

/** One feature of `Moments`. What is not known is NaN. */
export interface FeatureMoments {
  /** In samples of equal weight. Infinite for values that came with no count, and are taken as exact. */
  readonly size: number;
  readonly mean: number;
  /** What rounding left out of `mean`. Far from 0 it holds the difference. */
  readonly meanLow: number;
  readonly std: number;
  readonly min: number;
  readonly max: number;
  /** Not the excess: 3 for a normal distribution. */
  readonly kurtosis: number;
  /** Whether the data seems to have been float32. */
  readonly isRounded: boolean;
}

/** Each feature, for data multiplied by `scale`. */
export function featureMomentsOf(moments: Moments, scale = 1): FeatureMoments[] {
  const [counts, means, stds, mins, maxes] = [moments.counts, moments.mean, moments.std, moments.min, moments.max].map(
    flatValues,
  );
  const excess = moments.kurtosis === undefined ? undefined : flatValues(moments.kurtosis);
  const lowStart = (Row.MeanLow - Row.WeightLow) * counts.length;
  const sizes = effectiveCountsOf(moments);
  return Array.from(counts, (count, feature) => ({
    size: Number.isNaN(count) ? Infinity : sizes[feature],
    mean: means[feature] * scale,
    meanLow: moments.exact[lowStart + feature] * scale,
    std: stds[feature] * scale,
    min: mins[feature] * scale,
    max: maxes[feature] * scale,
    kurtosis: excess === undefined ? NaN : excess[feature] + 3,
    isRounded: isFloat32(mins[feature]) && isFloat32(maxes[feature]),
  }));
}

export const isNonFinite = ({ mean, std }: FeatureMoments): boolean => !Number.isFinite(mean) || !Number.isFinite(std);

export const NON_FINITE: Judgement = { score: NaN, changes: [{ cause: 'non-finite', isLarge: true, pValue: 0 }] };

/** Field by field, which is quicker than a spread. */
function discounted(side: FeatureMoments, independence: number): FeatureMoments {
  const { mean, meanLow, std, min, max, kurtosis, isRounded } = side;
  return { size: independentSize(side.size, independence), mean, meanLow, std, min, max, kurtosis, isRounded };
}

/** `independence` is below 1 where samples follow from one another; the reference is then taken to be like that too. */
export function judgeMoments(
  reference: FeatureMoments,
  present: FeatureMoments,
  threshold: number,
  independence = 1,
): Judgement {
  if (reference.size === 0 || present.size === 0) return NOTHING_TO_JUDGE;
  if (isNonFinite(present)) return NON_FINITE;
  const before = discounted(reference, independence);
  const after = discounted(present, independence);
  const wasConstant = isConstant(before.mean, before.std);
  const rounding = wasConstant || before.isRounded || after.isRounded ? 2 ** -23 * Math.abs(before.mean) : 0;

  const shift = Math.abs(after.mean - before.mean + (after.meanLow - before.meanLow));
  const score = wasConstant ? shift : shift / before.std;
  const isFar = wasConstant ? threshold < Infinity : score >= threshold;
  const [narrower, wider] = [Math.min(before.std, after.std), Math.max(before.std, after.std)];
  const changes: Change[] = [
    { cause: 'mean', isLarge: isFar, pValue: shift > rounding ? meanPValue(shift, before, after) : 1 },
    {
      cause: 'spread',
      isLarge: wider >= LARGE_FACTOR * narrower,
      pValue: wider - narrower > rounding ? spreadPValue(before, after) : 1,
    },
  ];
  return { score, changes };
}

/** Student's t. With no change both sides have one variance, so it is pooled. */
function meanPValue(shift: number, before: FeatureMoments, after: FeatureMoments): number {
  const degrees = before.size + after.size - 2;
  if (!(degrees > 0)) return 1;
  const std =
    degrees === Infinity
      ? before.std
      : Math.hypot(before.std * Math.sqrt(before.size / degrees), after.std * Math.sqrt(after.size / degrees));
  return tPValue(shift / (std * Math.sqrt(1 / before.size + 1 / after.size)), degrees);
}

/**
 * A variance is known to a share √((kurtosis − 1) / n) of itself. The difference is measured in the larger of the two,
 * which errs on the cautious side for heavy tails, where the F test does not hold at all.
 */
function spreadPValue(before: FeatureMoments, after: FeatureMoments): number {
  if (before.size <= 1 || after.size <= 1) return 1;
  const first = before.std / Math.sqrt(1 - 1 / before.size);
  const second = after.std / Math.sqrt(1 - 1 / after.size);
  const kurtosis = Math.max(
    3,
    after.kurtosis || leastKurtosis(after) || 0,
    before.kurtosis || leastKurtosis(before) || 0,
  );
  const difference = 1 - (Math.min(first, second) / Math.max(first, second)) ** 2;
  return normalPValue(difference / Math.sqrt((kurtosis - 1) * (1 / before.size + 1 / after.size)));
}

/**
 * What the extremes tell of the kurtosis: one far value raises it, and so does a mean close to one end, as of a flag
 * that is seldom set (Pearson's inequality). A window may by chance hold none of the values that make the variance.
 */
function leastKurtosis({ size, mean, std, min, max }: FeatureMoments): number {
  const [below, above] = [(mean - min) / std, (max - mean) / std];
  const nearest = Math.min(1, below, above);
  return Math.max((below ** 4 + above ** 4) / size, (1 / nearest - nearest) ** 2 + 1);
}
