import { numberRule, type Rule } from '../../core/checks/index.js';
import { sampleWeights, type Statistic } from '../../core/engine/index.js';
import { toCategory } from './category.js';
import { categoryReader, type CategoryBatch } from './reader.js';
import { countedOf, snapshotCategories, summaryOf, type CategorySummary } from './snapshot.js';
import type { Categories } from './types.js';

export const DEFAULT_MAX_CATEGORIES = 1024;

/** A merge holds twice as many for a moment, and V8's `Map` ends at 2²⁴. */
export const aCategoryLimit: Rule = /* @__PURE__ */ numberRule(
  'a whole number from 2 to 2²²',
  (limit) => Number.isInteger(limit) && limit >= 2 && limit <= 2 ** 22,
);

function addBatch(summary: CategorySummary, batch: CategoryBatch): void {
  const { samples } = batch;
  const { counter } = summary;
  const weights = sampleWeights(batch);
  let total = 0;
  for (let row = 0; row < samples.length; row++) {
    const weight = weights === undefined ? 1 : weights[row];
    if (weight === 0) continue;
    const category = toCategory(samples[row]);
    if (category === undefined) summary.missing += weight;
    else counter.add(category, weight);
    total += weight;
  }
  summary.counts[0] += total;
  counter.detach();
}

const signatureOf = ({ maxCategories }: { maxCategories: number }): string =>
  `categories with maxCategories ${maxCategories}`;

export const categoryStatistic = (
  maxCategories = DEFAULT_MAX_CATEGORIES,
): Statistic<CategorySummary, Categories, CategoryBatch> => ({
  kind: 'categories',
  signature: signatureOf({ maxCategories }),
  signatureOf,
  shapeOf: () => [],
  empty: () => summaryOf(maxCategories),
  copy: ({ counts, missing, counter }) => summaryOf(maxCategories, counts[0], missing, counter),
  merge(older, newer) {
    older.counts[0] += newer.counts[0];
    older.missing += newer.missing;
    older.counter.merge(newer.counter);
  },
  snapshot: snapshotCategories,
  restore: (snapshot) => summaryOf(maxCategories, snapshot.count, snapshot.missing, countedOf(snapshot)),
  reorder: (summary) => summary,
  reader: categoryReader,
  add: addBatch,
  counts: ({ counts }) => counts,
  scale(summary, [factor]) {
    summary.counts[0] *= factor;
    summary.missing *= factor;
    summary.counter.scale(factor);
  },
});
