// How distributions merge, and their way from the private summary to snapshots and stored fields.
import { formatError, numberRule, type Rule } from '../../core/checks/index.js';
import {
  checkWhole,
  flatFigure,
  largestCount,
  reorderRows,
  shapeOfFigure,
  storedField,
  storedWeights,
  type Kind,
  type Layout,
  type Merger,
  type Summary,
  type StoredForm,
} from '../../core/engine/index.js';
import { sizeOf, toOutput } from '../../core/tensor/index.js';
import { BinCounter, packBins, relativeWidthOf, unpackBins, type SortedBins } from '../bins/index.js';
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

const mapRows = (rowOf: (name: keyof Rows) => Float64Array): Rows => ({
  counts: rowOf('counts'),
  min: rowOf('min'),
  max: rowOf('max'),
  nonFinite: rowOf('nonFinite'),
});

const EMPTY = { counts: 0, min: Infinity, max: -Infinity, nonFinite: 0 };

export function sortedBinsOf({ exact }: Distribution): readonly SortedBins[] {
  checkWhole(Array.isArray(exact));
  return exact as SortedBins[];
}

function assemble(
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

export function distributionMerger(maxBins: number): Merger<DistributionSummary, Distribution> {
  function counterOf(bins: BinCounter | SortedBins): BinCounter {
    const counter = new BinCounter(maxBins);
    counter.merge(bins);
    return counter;
  }

  return {
    kind: distributionKind,
    signature: `a distribution with maxBins ${maxBins}`,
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

export const distributionKind: Kind<Distribution> = {
  name: 'distribution',
  mergerOf: ({ maxBins }) => distributionMerger(maxBins),
  shapeOf: ({ counts }) => shapeOfFigure(counts),
};

export const distributionForm: StoredForm<Distribution> = {
  pack: (snapshot) => ({
    ...mapRows((name) => flatFigure(snapshot[name])),
    maxBins: Float64Array.of(snapshot.maxBins),
    weighted: Float64Array.of(Number(snapshot.weighted)),
    ...packBins(sortedBinsOf(snapshot)),
  }),

  unpack(fields, layout, skipped) {
    const features = sizeOf(layout.shape);
    const [maxBins] = storedField(fields, 'maxBins', 1);
    if (!aBinLimit.inRange!(maxBins as never)) {
      throw formatError(`expected "maxBins" to be ${aBinLimit.expected}, got ${maxBins}`);
    }
    const rows = mapRows((name) => (EMPTY[name] === 0 ? storedWeights : storedField)(fields, name, features));
    const weighted = storedField(fields, 'weighted', 1)[0] !== 0;
    return assemble(rows, unpackBins(fields, features, maxBins, 1), layout, { maxBins, weighted, skipped });
  },
};
