import { flatValues, reorderRows, shapeOfCounts, tensorReader, type Statistic } from '../../core/engine/index.js';
import { forEachColumn, rowsOf, type TensorBatch } from '../../core/tensor/index.js';
import {
  BinCounter,
  DenseCounter,
  hasFiniteExtremes,
  mergeExtremes,
  scaleExtremes,
  whereSeen,
  widen,
} from '../bins/index.js';
import { assemble, EMPTY, mapRows, sharedBinsOf, snapshotOfNumbers, type DistributionSummary } from './summary.js';
import type { Distribution } from './types.js';

function addValue(summary: DistributionSummary, feature: number, value: number, weight: number): void {
  // Adding 0 makes −0 into 0, as in the bins, so that the order of the two does not show.
  widen(summary, feature, weight, value + 0, value + 0);
  if (!Number.isNaN(value)) summary.bins[feature].add(value, weight);
}

let dense: DenseCounter | undefined;

function addBatch(summary: DistributionSummary, batch: TensorBatch): void {
  const rows = rowsOf(batch);
  // Skipped values are weighed too, so they are left out here and not by the tiles.
  forEachColumn({ ...batch, skipNonFinite: false }, (feature, tile, start, end, isLast) => {
    const bins = summary.bins[feature];
    const counter = DenseCounter.suits(bins, rows) ? (dense ??= new DenseCounter()) : undefined;
    if (counter === undefined) bins.expect(end - start);
    for (let index = start; index < end; index++) {
      if (counter) index = counter.add(bins, summary, feature, tile, index, end);
      if (index === end || tile.weights[index] === 0) continue;
      const isFinite = Number.isFinite(tile.values[index]);
      if (!isFinite) summary.nonFinite[feature] += tile.weights[index];
      if (!isFinite && batch.skipNonFinite) summary.skipped += 1;
      else addValue(summary, feature, tile.values[index], tile.weights[index]);
    }
    if (isLast) counter?.drainInto(bins);
    bins.keepToLimit();
  });
}

const signatureOf = ({ maxBins }: { maxBins: number }): string => `a distribution with maxBins ${maxBins}`;

/** With `decays`, every sample counts as weighted, even before the first step of decay. */
export function distributionStatistic(maxBins: number, decays: boolean): Statistic<DistributionSummary, Distribution> {
  function add(summary: DistributionSummary, batch: TensorBatch): void {
    addBatch(summary, batch);
    summary.weighted ||= (decays || batch.weights !== undefined) && summary.counts.some((count) => count > 0);
  }

  return {
    kind: 'distribution',
    signature: signatureOf({ maxBins }),
    signatureOf,
    shapeOf: shapeOfCounts,
    empty: (features) => ({
      skipped: 0,
      weighted: false,
      ...mapRows((name) => new Float64Array(features).fill(EMPTY[name])),
      bins: Array.from({ length: features }, (_, place) => new BinCounter(maxBins, 1, place)),
    }),
    copy: (summary) => ({
      ...summary,
      ...mapRows((name) => summary[name].slice()),
      bins: summary.bins.map((bins) => bins.copy()),
    }),

    merge(older, newer) {
      mergeExtremes(older, newer);
      older.bins.forEach((bins, feature) => {
        bins.merge(newer.bins[feature]);
        older.nonFinite[feature] += newer.nonFinite[feature];
      });
      older.skipped += newer.skipped;
      older.weighted ||= newer.weighted;
    },

    snapshot(summary, layout) {
      const bins = summary.bins.map((counter) => counter.share());
      return assemble(summary, bins, layout, { maxBins, weighted: summary.weighted, skipped: summary.skipped });
    },

    snapshotOfNumbers,

    restore(snapshot) {
      const rows = mapRows((name) => flatValues(snapshot[name]));
      for (const name of ['min', 'max'] as const) rows[name].set(whereSeen(rows[name], rows.counts, EMPTY[name]));
      const { skipped, weighted } = snapshot;
      const bins = sharedBinsOf(snapshot).map((shared, place) => new BinCounter(maxBins, 1, place).restore(shared));
      return { skipped, weighted, ...rows, bins };
    },

    reorder: (summary, order) => ({
      ...summary,
      ...mapRows((name) => reorderRows(summary[name], order)),
      bins: order.map((feature) => summary.bins[feature]),
    }),

    reader: tensorReader(),
    add,
    // A batch of one takes 2.6 times as long.
    addNumber(summary, value) {
      summary.bins[0].expect(1);
      addValue(summary, 0, value, 1);
      summary.bins[0].keepToLimit();
      summary.weighted ||= decays;
    },
    counts: ({ counts }) => counts,
    isFinite: hasFiniteExtremes,
    scale(summary, factors) {
      scaleExtremes(summary, factors);
      factors.forEach((factor, feature) => {
        summary.nonFinite[feature] *= factor;
        summary.bins[feature].scale(factor);
      });
    },
  };
}
