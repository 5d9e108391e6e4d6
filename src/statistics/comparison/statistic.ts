import { sampleWeights, type SampleList, type Statistic } from '../../core/engine/index.js';
import { itemReader, type Item } from './reader.js';
import { snapshotComparison, summaryOf } from './snapshot.js';
import { addItem, emptyComparison, mergeComparisons, scaleComparison, type ComparisonSummary } from './summary.js';
import type { PairedComparison } from './types.js';

function addItems(summary: ComparisonSummary, batch: SampleList<Item>): void {
  const weights = sampleWeights(batch);
  for (let row = 0; row < batch.samples.length; row++) {
    const item = batch.samples[row];
    const weight = weights === undefined ? 1 : weights[row];
    if (weight === 0) continue;
    if (item === undefined) summary.skipped += 1;
    else addItem(summary, item[0], item[1], weight);
  }
}

const signatureOf = ({ level }: { level: number }): string => `a comparison at level ${level}`;

/** `forgets` says that it runs under a window or a decay. */
export const comparisonStatistic = (
  level: number,
  forgets = false,
): Statistic<ComparisonSummary, PairedComparison, SampleList<Item>> => ({
  kind: 'comparison',
  signature: signatureOf({ level }),
  signatureOf,
  shapeOf: () => [],
  reader: itemReader,
  empty: () => emptyComparison(forgets),
  copy: (summary) => ({ ...summary }),
  add: addItems,
  merge: mergeComparisons,
  counts: ({ count }) => Float64Array.of(count),
  scale: scaleComparison,
  isFinite: ({ sumDifference, m2 }) => Number.isFinite(sumDifference + m2),
  snapshot: (summary) => snapshotComparison(summary, level),
  restore(snapshot) {
    const summary = summaryOf(snapshot);
    summary.hasForgotten ||= forgets;
    return summary;
  },
  reorder: (summary) => summary,
});
