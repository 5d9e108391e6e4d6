// Weights are not a sample size. Kish's (1965) effective count is (Σw)² / Σw², and every kind gets it from here. What is
// kept is Σw² / Σw, which neither overflows nor underflows at any scale of weights.
import type { Figure } from '../tensor/index.js';
import { squaredWeights, weighSamples, type WeightedBatch } from './batch-weights.js';
import { flatValues, largestCount } from './values.js';
import { reorderRows } from './names.js';
import type { SnapshotBase, WeightPerSample } from './snapshot.js';
import type { Statistic, Summary } from './statistic.js';

const effectiveCount = (count: number, weightPerSample: number): number =>
  weightPerSample > 0 ? count / weightPerSample : 0;

/** The effective count of each feature, or one for all where the kind has no `counts`. */
export function effectiveCountsOf(snapshot: SnapshotBase & { readonly counts?: Figure }): Float64Array {
  const counts = flatValues(snapshot.counts ?? snapshot.count);
  return counts.map((count, feature) => effectiveCount(count, valueAt(snapshot.weightPerSample ?? 1, feature)));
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

/** One number for all features, or one for each. */
type PerFeature = number | Float64Array;

const valueAt = (values: PerFeature, feature: number): number =>
  typeof values === 'number' ? values : values[feature];

/** One number where all features agree, as they mostly do. All that follows then costs the same for any width. */
function condensed(values: Float64Array): PerFeature {
  const first = values.length > 0 ? values[0] : 1;
  for (let feature = 1; feature < values.length; feature++) if (values[feature] !== first) return values;
  return first;
}

/** How many different values these may give together. */
const widthOf = (first: PerFeature, second: PerFeature, third: PerFeature = 1, fourth: PerFeature = 1): number =>
  Math.max(lengthOf(first), lengthOf(second), lengthOf(third), lengthOf(fourth));

const lengthOf = (values: PerFeature): number => (typeof values === 'number' ? 1 : values.length);

function byFeature(width: number, weightOf: (feature: number) => number): WeightPerSample {
  if (width === 1) return weightOf(0);
  const weights = new Float64Array(width);
  for (let feature = 0; feature < width; feature++) weights[feature] = weightOf(feature);
  return condensed(weights);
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
  const { weightPerSample: weight = 1 } = summary;
  const held = condensed(statistic.counts(summary));
  const before = typeof held === 'number' ? held : held.slice();
  statistic.add(summary, batch);
  const counts = statistic.counts(summary);
  const after = condensed(counts);
  const width = widthOf(weight, before, after);
  const addedAt = (at: number): number => valueAt(after, at) - valueAt(before, at);
  const { total, each } = weighSamples(batch);
  let tookAll = true;
  for (let at = 0; at < width; at++) tookAll &&= Math.abs(addedAt(at) - total) <= 1e-12 * valueAt(after, at);
  if (batch.weights === undefined || tookAll) {
    return byFeature(width, (at) => blend(valueAt(weight, at), valueAt(before, at), each, addedAt(at)));
  }

  // Only the statistic knows which samples it left out, so it counts them again with their weights squared.
  const { squares, unit } = squaredWeights(batch.weights);
  const scratch = statistic.copy(summary);
  statistic.scale(scratch, new Float64Array(counts.length));
  statistic.add(scratch, { ...batch, weights: squares });
  const sums = statistic.counts(scratch);
  return byFeature(counts.length, (at) =>
    counts[at] > 0 ? valueAt(weight, at) * (valueAt(before, at) / counts[at]) + unit * (sums[at] / counts[at]) : 1,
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
          summary.weightPerSample = blend(valueAt(summary.weightPerSample, 0), counts(summary)[0], 1, 1);
        }
        addNumber(summary, value);
      }),

    merge(older, newer) {
      if (older.weightPerSample !== newer.weightPerSample) {
        const [first, second] = [older.weightPerSample ?? 1, newer.weightPerSample ?? 1];
        const [held, added] = [condensed(counts(older)), condensed(counts(newer))];
        older.weightPerSample = byFeature(widthOf(first, held, second, added), (at) =>
          blend(valueAt(first, at), valueAt(held, at), valueAt(second, at), valueAt(added, at)),
        );
      }
      statistic.merge(older, newer);
    },

    scale(summary, factors) {
      const [weight, factor] = [summary.weightPerSample ?? 1, condensed(factors)];
      summary.weightPerSample = byFeature(widthOf(weight, factor), (at) => valueAt(factor, at) * valueAt(weight, at));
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
