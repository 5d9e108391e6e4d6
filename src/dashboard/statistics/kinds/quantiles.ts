import { valuesOf } from '../../../core/engine/index.js';
import { intervalsOf, type Distribution, type Quantiles } from '../../../statistics/index.js';
import type { Fault } from '../panels.js';
import type { DashboardTable, Extras } from '../dashboard-table.js';
import type { Mass } from '../masses.js';

/** The bins of a feature, or of all. */
export function massesOfBins(stats: Quantiles | Distribution, chosen: number | undefined): Mass[] {
  const intervalsFor = intervalsOf(stats);
  const features = chosen === undefined ? [...valuesOf(stats.counts).keys()] : [chosen];
  return features.flatMap((feature) => {
    const { lows, highs, weights } = intervalsFor(feature);
    return Array.from(weights, (weight, bin): Mass => [lows[bin], highs[bin], weight]);
  });
}

/** The bins and the faults of a quantile sketch or a distribution. */
export function quantilesExtras(stats: Quantiles | Distribution, { values }: DashboardTable): Extras {
  const [counts, min, max] = [stats.counts, stats.min, stats.max].map(valuesOf);
  const isFinite = (feature: number): boolean => Number.isFinite(min[feature]) && Number.isFinite(max[feature]);
  const nonFinite = stats.kind === 'distribution' ? valuesOf(stats.nonFinite) : undefined;
  function faultOf(feature: number): Fault['kind'] | undefined {
    if (counts[feature] !== 0 && !isFinite(feature)) return 'non-finite';
    if (nonFinite && nonFinite[feature] > 0) return 'non-finite skipped';
    if (counts[feature] === 0) return 'empty';
    return counts[feature] !== 1 && min[feature] === max[feature] ? 'constant' : undefined;
  }
  const finite = [...counts.keys()].filter(isFinite);
  const means = values.map((level) => finite.reduce((sum, feature) => sum + level[feature], 0) / finite.length);
  const size = counts.reduce((sum, count) => sum + 2 * Math.min(count + 1, stats.maxBins), 0);
  return {
    pooled: counts.length > 1 ? { values: means, how: 'Each quantile is a mean over the finite features' } : undefined,
    counts,
    // A distribution says itself which features had them.
    skipped: nonFinite ? undefined : stats.skipped,
    faultOf,
    density: { size, of: (feature) => massesOfBins(stats, feature) },
  };
}
