import { stdOrOne } from '../scaling/index.js';
import { flatQuantiles, type Moments, type Quantiles } from '../statistics/index.js';
import { valuesOf } from './values-of.js';

/** A centre in two bands: mean, ± std and range, or median, quartiles and the 5th to 95th percentile. */
export interface Spread {
  readonly low: number;
  readonly innerLow: number;
  readonly centre: number;
  readonly innerHigh: number;
  readonly high: number;
  /** Of moments. It cannot be told from the band where the mean is far larger. */
  readonly std: number;
}

export const SPREAD_FIGURES = ['low', 'innerLow', 'centre', 'innerHigh', 'high', 'std'] as const;

export type FeatureFlag = 'constant' | 'non-finite' | 'empty';

/** What a chart needs of a snapshot's features. */
export interface Spreads {
  readonly length: number;
  at(feature: number): Spread;
  flag(feature: number): FeatureFlag | undefined;
  /** Over the finite features, and whether any other had to be left out. */
  overall(): Spread & { readonly isPartial: boolean };
}

function aroundMean(mean: number, std: number, low: number, high: number): Spread {
  return { low, innerLow: mean - std, centre: mean, innerHigh: mean + std, high, std };
}

export function momentSpreads(stats: Moments): Spreads {
  const [counts, mean, std, min, max] = [stats.counts, stats.mean, stats.std, stats.min, stats.max].map(valuesOf);
  function flag(feature: number): FeatureFlag | undefined {
    if (counts[feature] === 0) return 'empty';
    if (!Number.isFinite(mean[feature]) || !Number.isFinite(std[feature])) return 'non-finite';
    return stdOrOne(mean[feature], std[feature]) === std[feature] ? undefined : 'constant';
  }
  function overall(): ReturnType<Spreads['overall']> {
    let [total, centre, squares, low, high, isPartial] = [0, 0, 0, Infinity, -Infinity, false];
    for (let feature = 0; feature < mean.length; feature++) {
      const found = flag(feature);
      isPartial ||= found === 'non-finite';
      if (found === 'non-finite' || found === 'empty') continue;
      // Stats from elsewhere may have no count.
      const weight = counts[feature] || 1;
      const gap = mean[feature] - centre;
      const share = weight / (total += weight);
      centre += gap * share;
      squares += weight * (std[feature] ** 2 + (1 - share) * gap * gap);
      low = Math.min(low, min[feature]);
      high = Math.max(high, max[feature]);
    }
    const spread =
      total > 0 ? aroundMean(centre, Math.sqrt(squares / total), low, high) : aroundMean(NaN, NaN, NaN, NaN);
    return { ...spread, isPartial };
  }
  const at = (feature: number): Spread => aroundMean(mean[feature], std[feature], min[feature], max[feature]);
  return { length: mean.length, at, flag, overall };
}

export function quantileSpreads(sketch: Quantiles): Spreads {
  const [counts, min, max] = [sketch.counts, sketch.min, sketch.max].map(valuesOf);
  const levels = flatQuantiles(sketch, [0.05, 0.25, 0.5, 0.75, 0.95]);
  function toSpread(read: (level: Float64Array) => number): Spread {
    const [low, innerLow, centre, innerHigh, high] = levels.map(read);
    return { low, innerLow, centre, innerHigh, high, std: NaN };
  }
  function flag(feature: number): FeatureFlag | undefined {
    if (counts[feature] === 0) return 'empty';
    if (![min, max, ...levels].every((values) => Number.isFinite(values[feature]))) return 'non-finite';
    return min[feature] === max[feature] ? 'constant' : undefined;
  }
  function overall(): ReturnType<Spreads['overall']> {
    const flags = Array.from(counts, (_, feature) => flag(feature));
    const finite = flags.flatMap((found, feature) => (found === 'empty' || found === 'non-finite' ? [] : feature));
    const spread = toSpread((level) => finite.reduce((sum, feature) => sum + level[feature], 0) / finite.length);
    return { ...spread, isPartial: flags.includes('non-finite') };
  }
  return { length: counts.length, at: (feature) => toSpread((level) => level[feature]), flag, overall };
}
