import { flatQuantiles, intervalsOf, type Ranked } from '../../../statistics/index.js';
import type { Column, Fault } from '../panels.js';
import type { Depiction } from '../depiction.js';
import type { Mass } from '../masses.js';
import { valuesOf } from '../values-of.js';

const LEVELS = [0.05, 0.25, 0.5, 0.75, 0.95];

const COLUMNS: readonly Column[] = [
  { heading: '5 %', role: 'low' },
  { heading: '25 %', role: 'innerLow' },
  { heading: 'Median', role: 'centre' },
  { heading: '75 %', role: 'innerHigh' },
  { heading: '95 %', role: 'high' },
];

/** The bins of a feature, or of all. */
export function rankedMasses(stats: Ranked, chosen: number | undefined): Mass[] {
  const intervalsFor = intervalsOf(stats);
  const features = chosen === undefined ? [...valuesOf(stats.counts).keys()] : [chosen];
  return features.flatMap((feature) => {
    const { lows, highs, weights } = intervalsFor(feature);
    return Array.from(weights, (weight, bin): Mass => [lows[bin], highs[bin], weight]);
  });
}

/** A quantile sketch or a distribution. */
export function depictRanked(stats: Ranked): Depiction {
  const [counts, min, max] = [stats.counts, stats.min, stats.max].map(valuesOf);
  const figures = flatQuantiles(stats, LEVELS);
  const isFinite = (feature: number): boolean => Number.isFinite(min[feature]) && Number.isFinite(max[feature]);
  const nonFinite = stats.kind === 'distribution' ? valuesOf(stats.nonFinite) : undefined;
  function faultOf(feature: number): Fault['kind'] | undefined {
    if (counts[feature] !== 0 && !isFinite(feature)) return 'non-finite';
    if (nonFinite && nonFinite[feature] > 0) return 'non-finite skipped';
    if (counts[feature] === 0) return 'empty';
    return counts[feature] !== 1 && min[feature] === max[feature] ? 'constant' : undefined;
  }
  const finite = [...counts.keys()].filter(isFinite);
  const means = figures.map((level) => finite.reduce((sum, feature) => sum + level[feature], 0) / finite.length);
  const size = counts.reduce((sum, count) => sum + 2 * Math.min(count + 1, stats.maxBins), 0);
  return {
    kind: stats.kind,
    subject: 'Quantiles',
    noun: 'feature',
    features: counts.length,
    names: stats.featureNames,
    columns: COLUMNS,
    figures,
    pooled: counts.length > 1 ? { figures: means, how: 'Each quantile is a mean over the finite features' } : undefined,
    counts,
    // A distribution says itself which features had them.
    skipped: nonFinite ? undefined : stats.skipped,
    faultOf,
    values: { size, densityOf: (feature) => rankedMasses(stats, feature) },
  };
}
