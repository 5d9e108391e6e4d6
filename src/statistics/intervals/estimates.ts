import type { Interval } from '../../core/engine/index.js';

/** A statistic of each feature, output or class. The intervals are made when asked for, as each has a cost. */
export interface Estimates {
  /** `[]` for one number. */
  readonly shape: readonly number[];
  readonly values: Float64Array;
  /** Asked only of a value that is not NaN. */
  intervalOf(index: number): Interval;
}

export function intervalAt({ values, intervalOf }: Estimates, index: number): Interval {
  return Number.isNaN(values[index]) ? [NaN, NaN] : intervalOf(index);
}
