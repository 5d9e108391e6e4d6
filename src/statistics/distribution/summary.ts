// The private summary of a distribution, and its way to a snapshot.
import { numberRule, type Rule } from '../../core/checks/index.js';
import { checkWhole, largestCount, type Layout, type Stamp, type Summary } from '../../core/engine/index.js';
import { toOutput } from '../../core/tensor/index.js';
import { relativeWidthOf, whereSeen, type BinCounter, type SharedBins } from '../bins/index.js';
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

export function sharedBinsOf({ exact }: Distribution): readonly SharedBins[] {
  checkWhole(Array.isArray(exact));
  return exact as SharedBins[];
}

export function assemble(
  rows: Rows,
  exact: readonly SharedBins[],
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
    relativeError: relativeWidthOf(exact.reduce((most, { base }) => Math.max(most, base.droppedBits), 0)),
    maxBins,
    weighted,
    skipped,
    featureAxis,
    exact,
  };
}

export function snapshotOfNumbers(
  summary: DistributionSummary,
  layout: Layout,
  stamp: Stamp,
): Distribution | undefined {
  const count = summary.counts[0];
  if (count === 0) return undefined;
  const counter = summary.bins[0];
  return {
    kind: 'distribution',
    count,
    effectiveCount: count,
    counts: count,
    min: summary.min[0],
    max: summary.max[0],
    nonFinite: summary.nonFinite[0],
    relativeError: relativeWidthOf(counter.droppedBits),
    maxBins: counter.maxBins,
    weighted: summary.weighted,
    skipped: summary.skipped,
    featureAxis: layout.featureAxis,
    exact: [counter.share()],
    origin: stamp.origin,
    run: stamp.run,
    position: stamp.position,
  };
}
