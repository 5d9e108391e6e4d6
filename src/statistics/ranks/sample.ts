import { effectiveCountsOf, flatValues } from '../../core/engine/index.js';
import { finitePart, intervalsOf, sumOf, type Intervals, type QuantileSource } from './intervals.js';

/** One feature of a sketch or a distribution, as a test needs it. Sizes are in samples of equal weight. */
export interface Sample {
  readonly finite: Intervals;
  /** The number of finite values. */
  readonly size: number;
  /** The number of the others, or NaN if that was not kept. */
  readonly missing: number;
}

export const missingShare = ({ size, missing }: Pick<Sample, 'size' | 'missing'>): number => missing / (size + missing);

/** For each feature. They are made when asked for, as all together may be large. */
export function samplesOf(snapshot: QuantileSource): (feature: number) => Sample {
  const intervalsFor = intervalsOf(snapshot);
  const effectiveCounts = effectiveCountsOf(snapshot);
  const counts = flatValues(snapshot.counts);
  const nonFinite = snapshot.kind === 'distribution' ? flatValues(snapshot.nonFinite) : undefined;
  // A sketch has only one total of what it has skipped.
  const skipped = counts.length === 1 || snapshot.skipped === 0 ? snapshot.skipped : NaN;
  return (feature) => {
    const finite = finitePart(intervalsFor(feature));
    const weight = sumOf(finite.weights);
    const worth = counts[feature] > 0 ? effectiveCounts[feature] / counts[feature] : 1;
    if (nonFinite !== undefined) return { finite, size: worth * weight, missing: worth * nonFinite[feature] };
    const isAllFinite = Number.isFinite(finite.min) && Number.isFinite(finite.max);
    const propagated = isAllFinite ? 0 : Math.max(0, counts[feature] - weight);
    return { finite, size: worth * weight, missing: worth * propagated + skipped };
  };
}
