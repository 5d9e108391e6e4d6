import { valuesOf } from '../../../core/engine/index.js';
import { stdOrOne } from '../../../scaling/index.js';
import type { Moments } from '../../../statistics/index.js';
import type { Fault } from '../panels.js';
import type { DashboardTable, Extras } from '../dashboard-table.js';
import { estimatesOf } from '../estimates.js';

/** What is wrong with a feature of this weight, mean and std. One sample cannot vary, so it is not called constant. */
export function momentFault(count: number, mean: number, std: number): Fault['kind'] | undefined {
  if (count === 0) return 'empty';
  // A min-max scaler's file has no count, and no mean or std either.
  if (Number.isNaN(count) && Number.isNaN(mean)) return undefined;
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

/** The faults of features, and all of them pooled. */
export function momentsExtras(stats: Moments, { values }: DashboardTable): Extras {
  const counts = valuesOf(stats.counts);
  const [mean, std, min, max] = values;
  const how = 'The values of all finite features, pooled';
  return {
    pooled: mean.length > 1 ? { values: pool(counts, values), how } : undefined,
    counts,
    skipped: stats.skipped,
    estimates: () => estimatesOf(stats, { mean: 'Mean' }, [min[0], max[0]]),
    faultOf: (feature) => momentFault(counts[feature], mean[feature], std[feature]),
  };
}
