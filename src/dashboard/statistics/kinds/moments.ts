import { stdOrOne } from '../../../scaling/index.js';
import type { Moments } from '../../../statistics/index.js';
import type { Column, Fault } from '../panels.js';
import type { Depiction } from '../depiction.js';
import { valuesOf } from '../values-of.js';

const COLUMNS: readonly Column[] = [
  { heading: 'Mean', role: 'centre' },
  { heading: 'Std', role: 'std' },
  { heading: 'Min', role: 'low' },
  { heading: 'Max', role: 'high' },
];

/** What is wrong with a feature of this weight, mean and std. One sample cannot vary, so it is not called constant. */
export function momentFault(count: number, mean: number, std: number): Fault['kind'] | undefined {
  if (count === 0) return 'empty';
  if (!Number.isFinite(mean) || !Number.isFinite(std)) return 'non-finite';
  return count === 1 || stdOrOne(mean, std) === std ? undefined : 'constant';
}

/** The moments of the values of all finite features. */
function pool(counts: Float64Array, [mean, std, min, max]: readonly Float64Array[]): number[] {
  let [total, centre, squares, low, high] = [0, 0, 0, Infinity, -Infinity];
  for (let feature = 0; feature < mean.length; feature++) {
    if (!Number.isFinite(mean[feature]) || !Number.isFinite(std[feature])) continue;
    // Stats from elsewhere may have no count.
    const weight = counts[feature] || 1;
    const gap = mean[feature] - centre;
    const share = weight / (total += weight);
    centre += gap * share;
    squares += weight * (std[feature] ** 2 + (1 - share) * gap * gap);
    low = Math.min(low, min[feature]);
    high = Math.max(high, max[feature]);
  }
  return total > 0 ? [centre, Math.sqrt(squares / total), low, high] : [NaN, NaN, NaN, NaN];
}

/** Each feature's mean, std and range. */
export function depictMoments(stats: Moments): Depiction {
  const counts = valuesOf(stats.counts);
  const figures = [stats.mean, stats.std, stats.min, stats.max].map(valuesOf);
  const [mean, std] = figures;
  const how = 'The values of all finite features, pooled';
  return {
    kind: stats.kind,
    subject: 'Mean ± std and range',
    noun: 'feature',
    features: mean.length,
    names: stats.featureNames,
    columns: COLUMNS,
    figures,
    pooled: mean.length > 1 ? { figures: pool(counts, figures), how } : undefined,
    counts,
    skipped: stats.skipped,
    faultOf: (feature) => momentFault(counts[feature], mean[feature], std[feature]),
  };
}
