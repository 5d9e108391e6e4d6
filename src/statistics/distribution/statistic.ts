import { tensorReader, type Statistic } from '../../core/engine/index.js';
import { forEachColumn, rowsOf, type Batch, type Tile } from '../../core/tensor/index.js';
import { DenseCounter } from '../bins/index.js';
import { distributionMerger, type DistributionSummary } from './summary.js';
import type { Distribution } from './types.js';

/** Adding 0 makes −0 into 0, as in the bins, so that the order of the two does not show. */
function widen(summary: DistributionSummary, feature: number, weight: number, least: number, most: number): void {
  summary.counts[feature] += weight;
  summary.min[feature] = Math.min(summary.min[feature], least + 0);
  summary.max[feature] = Math.max(summary.max[feature], most + 0);
}

function addValue(summary: DistributionSummary, feature: number, value: number, weight: number): void {
  widen(summary, feature, weight, value, value);
  if (!Number.isNaN(value)) summary.bins[feature].add(value, weight);
}

/** Adds a tile's values until one is not finite, and gives its index. */
function addFinite(summary: DistributionSummary, feature: number, tile: Tile, start: number, end: number): number {
  const { values, words, weights } = tile;
  const bins = summary.bins[feature];
  let count = 0;
  let least = Infinity;
  let most = -Infinity;
  let index = start;
  for (; index < end; index++) {
    const value = values[index];
    const weight = weights[index];
    if (weight === 0) continue;
    if (value - value !== 0) break;
    count += weight;
    if (value < least) least = value;
    if (value > most) most = value;
    bins.addBits(value, words[2 * index], words[2 * index + 1], weight);
  }
  widen(summary, feature, count, least, most);
  return index;
}

let dense: DenseCounter | undefined;

function addBatch(summary: DistributionSummary, batch: Batch): void {
  const rows = rowsOf(batch);
  // Skipped values are weighed too, so they are left out here and not by the tiles.
  forEachColumn({ ...batch, skipNonFinite: false }, (feature, tile, start, end, isLast) => {
    const bins = summary.bins[feature];
    const counter = DenseCounter.suits(bins, rows) ? (dense ??= new DenseCounter()) : undefined;
    for (let index = start; index < end; index++) {
      index = counter
        ? counter.add(bins, tile, index, end, (...run) => widen(summary, feature, ...run))
        : addFinite(summary, feature, tile, index, end);
      if (index === end) break;
      summary.nonFinite[feature] += tile.weights[index];
      if (batch.skipNonFinite) summary.skipped += 1;
      else addValue(summary, feature, tile.values[index], tile.weights[index]);
    }
    if (isLast) counter?.drainInto(bins);
  });
}

/** With `decays`, every sample counts as weighted, even before the first step of decay. */
export function distributionStatistic(maxBins: number, decays: boolean): Statistic<DistributionSummary, Distribution> {
  function add(summary: DistributionSummary, batch: Batch): void {
    addBatch(summary, batch);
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
