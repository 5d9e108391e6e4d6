// Changes in the shares of categories, from each side's number of samples in each.
import { missingShare, sharesPValue, sumOf, type Sample } from '../statistics/index.js';
import type { Change } from './verdict.js';

/** A change whose size is a distance from 0 to 1. */
export interface MeasuredChange extends Change {
  readonly distance: number;
}

/** Its distance is the total variation, less what sampling alone gives on average. */
export function judgeShares(before: readonly number[], after: readonly number[], minDistance: number): MeasuredChange {
  const [beforeSize, afterSize] = [sumOf(before), sumOf(after)];
  let variation = 0;
  before.forEach((count, category) => {
    const share = (count + after[category]) / (beforeSize + afterSize);
    const bySampling = Math.sqrt((2 / Math.PI) * share * (1 - share) * (1 / beforeSize + 1 / afterSize));
    variation += (Math.abs(count / beforeSize - after[category] / afterSize) - bySampling) / 2;
  });
  const distance = Math.max(0, variation);
  return { cause: 'shares', distance, isLarge: distance >= minDistance, pValue: sharesPValue(before, after) };
}

type Sizes = Pick<Sample, 'size' | 'missing'>;

/** `undefined` where neither side misses a value, or one cannot tell. */
export function judgeMissing(before: Sizes, after: Sizes, minDistance: number): MeasuredChange | undefined {
  const distance = Math.abs(missingShare(after) - missingShare(before));
  if (Number.isNaN(distance) || before.missing + after.missing === 0) return undefined;
  const pValue = sharesPValue([before.missing, before.size], [after.missing, after.size]);
  return { cause: 'missing', distance, isLarge: distance >= minDistance, pValue };
}
