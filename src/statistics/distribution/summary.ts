// How distributions merge, and their way from the private summary to snapshots.
import { numberRule, type Rule } from '../../core/checks/index.js';
import {
  checkWhole,
  flatFigure,
  largestCount,
  reorderRows,
  shapeOfCounts,
  type Layout,
  type Statistic,
  type Summary,
} from '../../core/engine/index.js';
import { toOutput } from '../../core/tensor/index.js';
import { BinCounter, relativeWidthOf, type SortedBins } from '../bins/index.js';
import type { Distribution } from './types.js';

export const DEFAULT_MAX_BINS = 2048;

export const aBinLimit: Rule = /* @__PURE__ */ numberRule(
  'a whole number from 16 to 2²⁴',
  (bins) => Number.isInteger(bins) && bins >= 16 && bins <= 2 ** 24,
);

type Rows = Readonly<Record<'counts' | 'min' | 'max' | 'nonFinite', Float64Array>>;

/** A propagated NaN has no bin. A propagated infinity has one, and is in `nonFinite` too. */
export interface DistributionSummary extends Summary, Rows {
  weighted: boolean;
  readonly bins: readonly BinCounter[];
}

export const mapRows = (rowOf: (name: keyof Rows) => Float64Array): Rows => ({
  counts: rowOf('counts'),
  min: rowOf('min'),
  max: rowOf('max'),
  nonFinite: rowOf('nonFinite'),
});

export const EMPTY = { counts: 0, min: Infinity, max: -Infinity, nonFinite: 0 };

export function sortedBinsOf({ exact }: Distribution): readonly SortedBins[] {
  checkWhole(Array.isArray(exact));
  return exact as SortedBins[];
}

export function assemble(
  rows: Rows,
  exact: readonly SortedBins[],
  { shape, featureAxis }: Layout,
  { maxBins, weighted, skipped }: Pick<Distribution, 'maxBins' | 'weighted' | 'skipped'>,
): Distribution {
  const { counts } = rows;
  const whereSeen = (values: Float64Array): Float64Array => values.map((value, at) => (counts[at] > 0 ? value : NaN));
  return {
    kind: 'distribution',
    count: largestCount(counts),
    counts: toOutput(counts.slice(), shape),
    min: toOutput(whereSeen(rows.min), shape),
    max: toOutput(whereSeen(rows.max), shape),
    nonFinite: toOutput(rows.nonFinite.slice(), shape),
    relativeError: relativeWidthOf(exact.reduce((most, { droppedBits }) => Math.max(most, droppedBits), 0)),
    maxBins,
    weighted,
    skipped,
    featureAxis,
    exact,
  };
}

type Adding = 'reader' | 'add' | 'counts' | 'scale';

const signatureOf = ({ maxBins }: { maxBins: number }): string => `a distribution with maxBins ${maxBins}`;

export function distributionMerger(maxBins: number): Omit<Statistic<DistributionSummary, Distribution>, Adding> {
  function counterOf(bins: BinCounter | SortedBins): BinCounter {
    const counter = new BinCounter(maxBins);
    counter.merge(bins);
    return counter;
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
      bins: Array.from({ length: features }, () => new BinCounter(maxBins)),
    }),
    copy: (summary) => ({ ...summary, ...mapRows((name) => summary[name].slice()), bins: summary.bins.map(counterOf) }),

    merge(older, newer) {
      const { counts, min, max, nonFinite, bins } = older;
      for (let feature = 0; feature < counts.length; feature++) {
        counts[feature] += newer.counts[feature];
        nonFinite[feature] += newer.nonFinite[feature];
        min[feature] = Math.min(min[feature], newer.min[feature]);
        max[feature] = Math.max(max[feature], newer.max[feature]);
        bins[feature].merge(newer.bins[feature]);
      }
      older.skipped += newer.skipped;
      older.weighted ||= newer.weighted;
    },

    snapshot(summary, layout) {
      const bins = summary.bins.map((counter) => counter.toSorted());
      return assemble(summary, bins, layout, { maxBins, weighted: summary.weighted, skipped: summary.skipped });
    },

    restore(snapshot) {
      const rows = mapRows((name) => flatFigure(snapshot[name]));
      rows.counts.forEach((count, feature) => {
        if (count > 0) return;
        rows.min[feature] = EMPTY.min;
        rows.max[feature] = EMPTY.max;
      });
      const { skipped, weighted } = snapshot;
      return { skipped, weighted, ...rows, bins: sortedBinsOf(snapshot).map(counterOf) };
    },

    reorder: (summary, order) => ({
      ...summary,
      ...mapRows((name) => reorderRows(summary[name], order)),
      bins: order.map((feature) => summary.bins[feature]),
    }),
  };
}
