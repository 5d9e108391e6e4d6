// Changes in the shares of categories, from each side's number of samples in each.
import { missingShare, sharesPValue, sumOf, type Category, type Sample } from '../statistics/index.js';
import { independentSize } from './dependence.js';
import { NOTHING_TO_JUDGE, type Change, type Judgement, type ShareChange } from './verdict.js';

/** A change whose size is a distance from 0 to 1. */
export interface MeasuredChange extends Change {
  readonly distance: number;
}

/** The samples of both sides in each category. */
export type Counts = [before: number[], after: number[]];

/**
 * Its distance is the total variation, less what sampling alone gives on average. What one category gains, many small
 * ones may lose unseen within their sampling, so the distance is at least the change of any one.
 */
export function judgeShares(before: readonly number[], after: readonly number[], minDistance: number): MeasuredChange {
  const [beforeSize, afterSize] = [sumOf(before), sumOf(after)];
  let [variation, largest] = [0, 0];
  before.forEach((count, category) => {
    const share = (count + after[category]) / (beforeSize + afterSize);
    const bySampling = Math.sqrt((2 / Math.PI) * share * (1 - share) * (1 / beforeSize + 1 / afterSize));
    const change = Math.abs(count / beforeSize - after[category] / afterSize) - bySampling;
    variation += change / 2;
    largest = Math.max(largest, change);
  });
  const distance = Math.max(variation, largest);
  return { cause: 'shares', distance, isLarge: distance >= minDistance, pValue: sharesPValue(before, after) };
}

const MOST_LISTED = 3;

/** The categories that rose or fell most. Counts past those of `categories` are of the rest, and only part of the total. */
export function largestChanges(categories: readonly Category[], counts: Counts): ShareChange[] {
  const [before, after] = counts;
  const [beforeSize, afterSize] = counts.map(sumOf);
  return categories
    .map((category, place) => ({ category, before: before[place] / beforeSize, after: after[place] / afterSize }))
    .filter((share) => share.after !== share.before)
    .sort((first, second) => Math.abs(second.after - second.before) - Math.abs(first.after - first.before))
    .slice(0, MOST_LISTED);
}

export type Sizes = Pick<Sample, 'size' | 'missing'>;

/** What the samples are worth, where each brings only the share `independence` of a new one. */
export function discount({ size, missing }: Sizes, independence: number): Sizes {
  const all = size + (missing || 0);
  const factor = all > 0 ? independentSize(all, independence) / all : 1;
  return { size: size * factor, missing: missing * factor };
}

/** `undefined` where neither side misses a value, or one cannot tell. */
export function judgeMissing(before: Sizes, after: Sizes, minDistance: number): MeasuredChange | undefined {
  const distance = Math.abs(missingShare(after) - missingShare(before));
  if (Number.isNaN(distance) || before.missing + after.missing === 0) return undefined;
  const pValue = sharesPValue([before.missing, before.size], [after.missing, after.size]);
  return { cause: 'missing', distance, isLarge: distance >= minDistance, pValue };
}

/** A feature's score is the largest of its distances. */
export function judgementOf(tests: readonly (MeasuredChange | undefined)[], shares?: ShareChange[]): Judgement {
  const changes = tests.filter((change) => change !== undefined).sort((a, b) => b.distance - a.distance);
  return changes.length === 0 ? NOTHING_TO_JUDGE : { score: changes[0].distance, changes, shares };
}
