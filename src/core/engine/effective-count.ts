// Weights are not a sample size. Kish's (1965) effective count is (Σw)² / Σw², and every kind gets it from here. What is
// kept is Σw² / Σw, which neither overflows nor underflows at any scale of weights.
import type { Figure } from '../tensor/index.js';
import { squaredWeights, weighSamples, type WeightedBatch } from './batch-weights.js';
import { flatValues, largestCount } from './values.js';
import { reorderRows } from './names.js';
import type { SnapshotBase, WeightPerSample } from './snapshot.js';
import type { Statistic, Summary } from './statistic.js';

function weightAt({ weightPerSample = 1 }: Pick<Summary, 'weightPerSample'>, feature: number): number {
  return typeof weightPerSample === 'number' ? weightPerSample : weightPerSample[feature];
}

const effectiveCount = (count: number, weightPerSample: number): number =>
  weightPerSample > 0 ? count / weightPerSample : 0;

/** The effective count of each feature, or one for all where the kind has no `counts`. */
export function effectiveCountsOf(snapshot: SnapshotBase & { readonly counts?: Figure }): Float64Array {
  const counts = flatValues(snapshot.counts ?? snapshot.count);
  return counts.map((count, feature) => effectiveCount(count, weightAt(snapshot, feature)));
}

/** Finishes a snapshot that is still being made, and that counts as unweighted so far. */
export function weighed<Snapshot extends SnapshotBase>(snapshot: Snapshot, weight?: WeightPerSample): Snapshot {
  if (weight === undefined) return snapshot;
  const fields = snapshot as { -readonly [Name in keyof SnapshotBase]: SnapshotBase[Name] };
  fields.weightPerSample = weight;
  fields.effectiveCount =
    typeof weight === 'number' ? effectiveCount(snapshot.count, weight) : largestCount(effectiveCountsOf(snapshot));
  return snapshot;
}

/** One number where all features agree, as they mostly do. */
function byFeature(features: number, weightOf: (feature: number) => number): WeightPerSample {
  const first = features > 0 ? weightOf(0) : 1;
  for (let feature = 1; feature < features; feature++) {
    if (weightOf(feature) !== first) return new Float64Array(features).map((_, other) => weightOf(other));
  }
  return first;
}

/** The weight per sample of two parts together. */
function blend(older: number, olderCount: number, newer: number, newerCount: number): number {
  const total = olderCount + newerCount;
  if (older === newer || !(newerCount > 0)) return older;
  return older * (olderCount / total) + newer * (newerCount / total);
}

function keepWeight<State extends Summary>(summary: State, weightPerSample: WeightPerSample | undefined): State {
  if (weightPerSample !== undefined) summary.weightPerSample = weightPerSample;
  return summary;
}

/** Adds a batch, and gives the summary's new weight per sample. */
function addWeighted<State extends Summary>(
  statistic: Statistic<State, SnapshotBase, unknown>,
  summary: State,
  batch: WeightedBatch,
): WeightPerSample {
  const before = statistic.counts(summary).slice();
  statistic.add(summary, batch);
  const after = statistic.counts(summary);
  const { total, each } = weighSamples(batch);
  const tookAll = (count: number, at: number): boolean => Math.abs(count - before[at] - total) <= 1e-12 * count;
  if (batch.weights === undefined || after.every(tookAll)) {
    return byFeature(after.length, (at) => blend(weightAt(summary, at), before[at], each, after[at] - before[at]));
  }

  // Only the statistic knows which samples it left out, so it counts them again with their weights squared.
  const { squares, unit } = squaredWeights(batch.weights);
  const scratch = statistic.copy(summary);
  statistic.scale(scratch, new Float64Array(after.length));
  statistic.add(scratch, { ...batch, weights: squares });
  const sums = statistic.counts(scratch);
  return byFeature(after.length, (at) =>
    after[at] > 0 ? weightAt(summary, at) * (before[at] / after[at]) + unit * (sums[at] / after[at]) : 1,
  );
}

/** The same statistic, whose summaries also keep `weightPerSample`. It costs nothing while all weights are 1. */
export function withEffectiveCount<State extends Summary, Snapshot extends SnapshotBase, Data>(
  statistic: Statistic<State, Snapshot, Data>,
): Statistic<State, Snapshot, Data> {
  const { addNumber, snapshotOfNumbers, counts } = statistic;
  return {
    ...statistic,
    copy: (summary, spare) => keepWeight(statistic.copy(summary, spare), summary.weightPerSample),
    restore: (snapshot) => keepWeight(statistic.restore(snapshot), snapshot.weightPerSample),
    snapshot: (summary, layout) => weighed(statistic.snapshot(summary, layout), summary.weightPerSample),

    snapshotOfNumbers(summary, layout, stamp) {
      const snapshot = snapshotOfNumbers?.(summary, layout, stamp);
      return snapshot && weighed(snapshot, summary.weightPerSample);
    },

    add(summary, data) {
      const batch = data as WeightedBatch;
      if (summary.weightPerSample === undefined && batch.weights === undefined) statistic.add(summary, data);
      else summary.weightPerSample = addWeighted(statistic, summary, batch);
    },

    addNumber:
      addNumber &&
      ((summary, value) => {
        if (summary.weightPerSample !== undefined) {
          summary.weightPerSample = blend(weightAt(summary, 0), counts(summary)[0], 1, 1);
        }
        addNumber(summary, value);
      }),

    merge(older, newer) {
      if (older.weightPerSample !== newer.weightPerSample) {
        const held = counts(older);
        const added = counts(newer);
        older.weightPerSample = byFeature(held.length, (at) =>
          blend(weightAt(older, at), held[at], weightAt(newer, at), added[at]),
        );
      }
      statistic.merge(older, newer);
    },

    scale(summary, factors) {
      summary.weightPerSample = byFeature(factors.length, (at) => factors[at] * weightAt(summary, at));
      statistic.scale(summary, factors);
    },

    reorder(summary, order) {
      const weight = summary.weightPerSample;
      return keepWeight(
        statistic.reorder(summary, order),
        typeof weight === 'object' ? reorderRows(weight, order) : weight,
      );
    },
  };
}
