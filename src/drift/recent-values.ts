// A window of a few thousand samples is smaller, and quicker to judge, as its values than as bins.
import { withEffectiveCount, type Layout, type Statistic, type Summarizer } from '../core/engine/index.js';
import { forEachTile, isPlain, rowMajorView, rowsOf, type TensorBatch } from '../core/tensor/index.js';
import {
  DEFAULT_MAX_BINS,
  distributionStatistic,
  samplesOf,
  type Distribution,
  type DistributionSummary,
  type Sample,
} from '../statistics/index.js';
import { mergeRuns } from './merge-runs.js';

/** Past this, values go into bins, so that memory stays bounded. */
const MOST_ROWS = 4096;

/** Samples are in one of three places, and move only down this list. */
export interface RecentValues {
  readonly features: number;
  /** Rows as they came. */
  unsorted: number[];
  /** Each holds some rows, feature after feature and each feature in rising order. They are shared, and never written. */
  runs: Float64Array[];
  /** The rows in those two. */
  rows: number;
  /** Rows that had weights or a mask, or were too many. */
  binned: DistributionSummary | undefined;
}

const binning = (): Statistic<DistributionSummary, Distribution> =>
  withEffectiveCount(distributionStatistic(DEFAULT_MAX_BINS, false));

function sortedRuns(summary: RecentValues): readonly Float64Array[] {
  const { features, unsorted } = summary;
  if (unsorted.length === 0) return summary.runs;
  const rows = unsorted.length / features;
  const run = new Float64Array(unsorted.length);
  for (let feature = 0; feature < features; feature++) {
    for (let row = 0; row < rows; row++) run[feature * rows + row] = unsorted[row * features + feature];
    if (rows > 1) run.subarray(feature * rows, (feature + 1) * rows).sort();
  }
  summary.unsorted = [];
  summary.runs.push(run);
  return summary.runs;
}

/** Moves all of its samples into bins. */
function binAll(summary: RecentValues): DistributionSummary {
  const { features } = summary;
  const statistic = binning();
  const binned = (summary.binned ??= statistic.empty(features));
  for (const run of sortedRuns(summary)) {
    const values = rowMajorView(run, [features, run.length / features]);
    const batch = { values, featureAxes: [0], features, weights: undefined, mask: undefined, skipNonFinite: false };
    statistic.add(binned, batch);
  }
  summary.runs = [];
  summary.rows = 0;
  return binned;
}

export function copyValues(summary: RecentValues): RecentValues {
  const runs = sortedRuns(summary).slice();
  return { ...summary, unsorted: [], runs, binned: summary.binned && binning().copy(summary.binned) };
}

export function recentValues(): Summarizer<RecentValues> {
  const statistic = binning();
  return {
    reader: statistic.reader,
    empty: (features) => ({ features, unsorted: [], runs: [], rows: 0, binned: undefined }),
    copy: copyValues,

    add(summary, batch: TensorBatch) {
      const fits = isPlain(batch) && summary.binned === undefined && summary.rows + rowsOf(batch) <= MOST_ROWS;
      // Skipped or not, missing values are weighed.
      if (!fits) return statistic.add(binAll(summary), { ...batch, skipNonFinite: false });
      summary.rows += rowsOf(batch);
      forEachTile(batch, ({ rows, values }) => {
        for (let at = 0; at < rows * batch.features; at++) summary.unsorted.push(values[at]);
      });
    },

    merge(older, newer) {
      older.runs.push(...sortedRuns(newer));
      older.rows += newer.rows;
      if (newer.binned !== undefined) statistic.merge(binAll(older), newer.binned);
      else if (older.binned !== undefined || older.rows > MOST_ROWS) binAll(older);
    },

    counts: (summary) => statistic.counts(binAll(summary)),
    scale: (summary, factors) => statistic.scale(binAll(summary), factors),
  };
}

export const distributionOfValues = (summary: RecentValues, layout: Layout): Distribution =>
  binning().snapshot(binAll(copyValues(summary)), layout);

/** Copies a feature's finite values from each run, and tells where those of each end. */
function gatherFinite(runs: readonly Float64Array[], feature: number, features: number, to: Float64Array): number[] {
  const ends: number[] = [];
  let size = 0;
  for (const run of runs) {
    const rows = run.length / features;
    for (let at = feature * rows, end = at + rows; at < end; at++) if (Number.isFinite(run[at])) to[size++] = run[at];
    ends.push(size);
  }
  return ends;
}

/** For each feature. A sample holds only until the next is asked for. */
export function samplesOfValues(summary: RecentValues, layout: Layout): (feature: number) => Sample {
  if (summary.binned !== undefined) return samplesOf(distributionOfValues(summary, layout));
  const { features, rows } = summary;
  const runs = sortedRuns(summary);
  const [gathered, spare] = [new Float64Array(rows), new Float64Array(rows)];
  const ones = new Float64Array(rows).fill(1);
  return (feature) => {
    const ends = gatherFinite(runs, feature, features, gathered);
    const size = ends.at(-1) ?? 0;
    const values = mergeRuns(gathered, ends, spare).subarray(0, size);
    const [min = NaN, max = NaN] = [values.at(0), values.at(-1)];
    const finite = { lows: values, highs: values, middles: values, weights: ones.subarray(0, size), min, max };
    return { finite, size, missing: rows - size };
  };
}
