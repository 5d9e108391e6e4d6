// A window of vectors, as their moments and as the sums of a few groups. How far the groups lie apart shows the noise of
// the window's mean in any metric, at a small part of the cost of a covariance.
import { tensorReader, withEffectiveCount, type Layout, type Summarizer } from '../core/engine/index.js';
import { forEachTile, type TensorBatch } from '../core/tensor/index.js';
import { hashOf } from '../statistics/categories/hash.js';
import { checkSampleWeights, wholeSamples } from '../statistics/covariance/whole-samples.js';
import { momentStatistic, sumOf, type Moments, type MomentSummary } from '../statistics/index.js';

const GROUPS = 8;

export interface VectorSums {
  readonly moments: MomentSummary;
  /** Of each group. */
  readonly weights: Float64Array;
  /** Group after group, the weighted sums of the distances from an origin. */
  readonly sums: Float64Array;
}

/** Of the samples that are whole, as those of a covariance are. `origin` is near them, so that the sums lose little. */
export function vectorSums(origin: Float64Array): Summarizer<VectorSums> & {
  momentsOf(summary: VectorSums, layout: Layout): Moments;
} {
  const statistic = withEffectiveCount(momentStatistic());
  const features = origin.length;

  function add({ moments, weights, sums }: VectorSums, batch: TensorBatch): void {
    const { whole, skipped } = wholeSamples(batch);
    statistic.add(moments, whole);
    moments.skipped += skipped;
    forEachTile(whole, (tile) => {
      for (let start = 0; start < tile.rows * features; start += features) {
        const weight = tile.weights[start];
        if (weight === 0) continue;
        const sample = tile.values.subarray(start, start + features);
        const group = groupOf(sample);
        weights[group] += weight;
        for (let at = 0; at < features; at++) sums[group * features + at] += weight * (sample[at] - origin[at]);
      }
    });
  }

  return {
    reader: tensorReader({ check: checkSampleWeights }),
    empty: () => ({
      moments: statistic.empty(features),
      weights: new Float64Array(GROUPS),
      sums: new Float64Array(GROUPS * features),
    }),
    copy: ({ moments, weights, sums }) => ({
      moments: statistic.copy(moments),
      weights: weights.slice(),
      sums: sums.slice(),
    }),
    add,
    merge(older, newer) {
      statistic.merge(older.moments, newer.moments);
      for (let at = 0; at < GROUPS; at++) older.weights[at] += newer.weights[at];
      for (let at = 0; at < older.sums.length; at++) older.sums[at] += newer.sums[at];
    },
    counts: ({ moments }) => statistic.counts(moments),
    scale({ moments, weights, sums }, factors) {
      statistic.scale(moments, factors);
      for (const values of [weights, sums]) values.set(values.map((value) => factors[0] && value * factors[0]));
    },
    momentsOf: ({ moments }, layout) => statistic.snapshot(moments, layout),
  };
}

/** By its values, so that a stream always gives the same verdicts, and a period in it does not line up with the groups. */
function groupOf(sample: Float64Array): number {
  let mixed = 0;
  for (let at = 0; at < sample.length; at++) mixed += (at + 1) * sample[at];
  return hashOf(mixed, 0) % GROUPS;
}

/** Vectors whose squared lengths, in any metric, add up on average to that of the error of the window's mean. */
export function errorsOfMean({ weights, sums }: VectorSums): Float64Array[] {
  const features = sums.length / GROUPS;
  const total = sumOf(weights);
  const groups = Array.from(weights, (_, group) => sums.subarray(group * features, (group + 1) * features));
  const mean = groups[0].map((_, feature) => sumOf(groups.map((own) => own[feature])) / total);
  const scale = Math.sqrt(GROUPS / (GROUPS - 1)) / total;
  return groups.map((own, group) => own.map((sum, feature) => scale * (sum - weights[group] * mean[feature])));
}
