import { tensorReader, type Statistic } from '../../engine/index.js';
import { forEachColumn, type Batch, type Tile } from '../../tensor/index.js';
import { distributionMerger, type DistributionSummary } from './kind.js';
import type { Distribution } from './types.js';

function addValue(summary: DistributionSummary, feature: number, value: number, weight: number): void {
  summary.counts[feature] += weight;
  summary.min[feature] = Math.min(summary.min[feature], value + 0);
  summary.max[feature] = Math.max(summary.max[feature], value + 0);
  if (!Number.isNaN(value)) summary.bins[feature].add(value, weight);
}

function addColumn(
  summary: DistributionSummary,
  feature: number,
  { values, words, weights }: Tile,
  start: number,
  end: number,
  skipNonFinite: boolean,
): void {
  const bins = summary.bins[feature];
  let count = 0;
  let least = Infinity;
  let most = -Infinity;
  for (let index = start; index < end; index++) {
    const value = values[index];
    const weight = weights[index];
    if (weight === 0) continue;
    if (value - value === 0) {
      count += weight;
      if (value < least) least = value;
      if (value > most) most = value;
      bins.addBits(value, words[2 * index], words[2 * index + 1], weight);
    } else {
      summary.nonFinite[feature] += weight;
      if (skipNonFinite) summary.skipped += 1;
      else addValue(summary, feature, value, weight);
    }
  }
  summary.counts[feature] += count;
  // Adding 0 makes −0 into 0, as in the bins, so that the order of the two does not show.
  summary.min[feature] = Math.min(summary.min[feature], least + 0);
  summary.max[feature] = Math.max(summary.max[feature], most + 0);
}

/** With `decays`, every sample counts as weighted, even before the first step of decay. */
export function distributionStatistic(maxBins: number, decays: boolean): Statistic<DistributionSummary, Distribution> {
  function add(summary: DistributionSummary, batch: Batch): void {
    // Skipped values are weighed too, so they are left out here and not by the tiles.
    forEachColumn({ ...batch, skipNonFinite: false }, (feature, tile, start, end) =>
      addColumn(summary, feature, tile, start, end, batch.skipNonFinite),
    );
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
