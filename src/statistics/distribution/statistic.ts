import { tensorReader, type Statistic } from '../../engine/index.js';
import { forEachTile, type Batch } from '../../tensor/index.js';
import { distributionMerger, type DistributionSummary } from './kind.js';
import type { Distribution } from './types.js';

function addValue(summary: DistributionSummary, feature: number, value: number, weight: number): void {
  summary.counts[feature] += weight;
  summary.min[feature] = Math.min(summary.min[feature], value);
  summary.max[feature] = Math.max(summary.max[feature], value);
  if (!Number.isNaN(value)) summary.bins[feature].add(value, weight);
}

/** With `decays`, every sample counts as weighted, even before the first step of decay. */
export function distributionStatistic(maxBins: number, decays: boolean): Statistic<DistributionSummary, Distribution> {
  function add(summary: DistributionSummary, batch: Batch): void {
    const { features, skipNonFinite } = batch;
    // Skipped values are weighed too, so they are left out here and not by the tiles.
    forEachTile({ ...batch, skipNonFinite: false }, ({ rows, values, weights }) => {
      for (let feature = 0; feature < features; feature++) {
        for (let index = feature; index < rows * features; index += features) {
          const value = values[index];
          const weight = weights[index];
          if (weight === 0) continue;
          const isFinite = Number.isFinite(value);
          if (!isFinite) summary.nonFinite[feature] += weight;
          if (isFinite || !skipNonFinite) addValue(summary, feature, value, weight);
          else summary.skipped += 1;
        }
      }
    });
    summary.weighted ||= (decays || batch.weights !== undefined) && summary.counts.some((count) => count > 0);
  }

  return {
    ...distributionMerger(maxBins),
    reader: tensorReader(),
    add,
    addNumber(summary, value) {
      addValue(summary, 0, value, 1);
      summary.weighted ||= decays;
    },
    counts: ({ counts }) => counts,
    scale({ counts, nonFinite, bins }, factors) {
      factors.forEach((factor, feature) => {
        counts[feature] *= factor;
        nonFinite[feature] *= factor;
        bins[feature].scale(factor);
      });
    },
  };
}
