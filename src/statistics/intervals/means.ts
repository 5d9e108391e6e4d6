import { effectiveCountsOf, flatValues, shapeOfCounts } from '../../core/engine/index.js';
import { Row } from '../../core/kernels/index.js';
import type { PairedComparison } from '../comparison/index.js';
import { pairedTest } from '../comparison/paired-tests.js';
import { summaryOf } from '../comparison/snapshot.js';
import type { Moments } from '../moments/index.js';
import type { Regression } from '../regression/index.js';
import { placeOf, Series } from '../regression/table.js';
import { proportionInterval } from './binomial.js';
import type { Estimates } from './estimates.js';
import { meanInterval } from './student.js';

/** Whether all samples were 0 or 1. Between those bounds, only they reach a variance of mean · (1 − mean). */
function areMarks(mean: number, variance: number, min: number, max: number): boolean {
  const isMark = (value: number): boolean => value === 0 || value === 1;
  return isMark(min) && isMark(max) && variance >= mean * (1 - mean) * (1 - 1e-9) - 1e-15;
}

export function estimateMeans(stats: Moments, level: number): Estimates {
  const [means, variances, mins, maxes] = [stats.mean, stats.variance, stats.min, stats.max].map(flatValues);
  const sizes = effectiveCountsOf(stats);
  return {
    shape: shapeOfCounts(stats),
    values: means,
    intervalOf(feature) {
      const [mean, variance, size] = [means[feature], variances[feature], sizes[feature]];
      // A scaler's file may not say how many samples it saw.
      if (!(size > 0)) return [NaN, NaN];
      return areMarks(mean, variance, mins[feature], maxes[feature])
        ? proportionInterval(mean * size, (1 - mean) * size, level)
        : meanInterval(mean, variance, size, level);
    },
  };
}

export function estimateErrors(stats: Regression, metric: 'mae' | 'bias', level: number): Estimates {
  const [means, counts] = [stats[metric], stats.counts].map(flatValues);
  const sizes = effectiveCountsOf(stats);
  const squares = placeOf(Row.M2, metric === 'mae' ? Series.AbsoluteError : Series.Error, means.length);
  return {
    shape: shapeOfCounts(stats),
    values: means,
    intervalOf(output) {
      const [low, high] = meanInterval(
        means[output],
        stats.exact[squares + output] / counts[output],
        sizes[output],
        level,
      );
      return [metric === 'mae' ? Math.max(0, low) : low, high];
    },
  };
}

export const estimateDifference = (stats: PairedComparison, level: number): Estimates => ({
  shape: [],
  values: Float64Array.of(stats.difference),
  intervalOf: () => pairedTest(summaryOf(stats), stats.effectiveCount, level).interval,
});
