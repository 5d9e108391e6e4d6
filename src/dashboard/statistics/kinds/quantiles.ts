import { valuesOf } from '../../../core/engine/index.js';
import { intervalsOf, sumOf, type Distribution, type Intervals, type Quantiles } from '../../../statistics/index.js';
import type { Fault } from '../panels.js';
import type { DashboardTable, Extras } from '../dashboard-table.js';
import { estimatesOf } from '../estimates.js';
import type { Mass } from '../masses.js';

/** For each feature, the weight that is in no bin: a propagated NaN, or what is known to have been skipped. */
function gapsOf(stats: Quantiles | Distribution): (feature: number, bins: Intervals) => number {
  const [counts, min] = [stats.counts, stats.min].map(valuesOf);
  const nonFinite = stats.kind === 'distribution' ? valuesOf(stats.nonFinite) : undefined;
  return (feature, bins) => {
    const binned = sumOf(bins.weights);
    if (nonFinite === undefined) {
      const skipped = counts.length === 1 && !stats.weighted ? stats.skipped : 0;
      return skipped + (Number.isNaN(min[feature]) ? counts[feature] - binned : 0);
    }
    const infinite = sumOf(bins.weights.filter((_, bin) => !Number.isFinite(bins.middles[bin])));
    const gap = nonFinite[feature] - infinite;
    return gap > 1e-9 * infinite ? gap : 0;
  };
}

/** The bins of a feature, or of all, with their NaN. */
export function massesOfBins(stats: Quantiles | Distribution, chosen: number | undefined): Mass[] {
  const [intervalsFor, gapOf] = [intervalsOf(stats), gapsOf(stats)];
  const features = chosen === undefined ? [...valuesOf(stats.counts).keys()] : [chosen];
  return features.flatMap((feature): Mass[] => {
    const bins = intervalsFor(feature);
    const masses = Array.from(bins.weights, (weight, bin): Mass => [bins.lows[bin], bins.highs[bin], weight]);
    return [...masses, [NaN, NaN, gapOf(feature, bins)]];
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
    estimates: () => estimatesOf(stats, { p50: 'Median' }, [values[0][0], values.at(-1)![0]]),
    density: {
      size,
      nanName: stats.skipped > 0 ? 'non-finite' : undefined,
      of: (feature) => massesOfBins(stats, feature),
    },
  };
}
