// The private summary of a distribution, and its way to a snapshot.
import { numberRule, type Rule } from '../../core/checks/index.js';
import { checkWhole, largestCount, type Layout, type Summary } from '../../core/engine/index.js';
import { toOutput } from '../../core/tensor/index.js';
import { relativeWidthOf, whereSeen, type BinCounter, type SortedBins } from '../bins/index.js';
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
  const count = largestCount(counts);
  return {
    kind: 'distribution',
    count,
    effectiveCount: count,
    counts: toOutput(counts.slice(), shape),
    min: toOutput(whereSeen(rows.min, counts, NaN), shape),
    max: toOutput(whereSeen(rows.max, counts, NaN), shape),
    nonFinite: toOutput(rows.nonFinite.slice(), shape),
    relativeError: relativeWidthOf(exact.reduce((most, { droppedBits }) => Math.max(most, droppedBits), 0)),
    maxBins,
    weighted,
    skipped,
    featureAxis,
    exact,
  };
}
