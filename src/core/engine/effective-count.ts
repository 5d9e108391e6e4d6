// Weights are not a sample size. Kish's (1965) effective count is (Σw)² / Σw², and every kind gets it from here. What is
// kept is Σw² / Σw, which neither overflows nor underflows at any scale of weights.
import { rowMajorView, sizeOf, toFloat64, type Figure, type View } from '../tensor/index.js';
import { flatFigure, largestCount } from './figures.js';
import { reorderRows } from './names.js';
import type { SnapshotBase } from './snapshot.js';
import type { Statistic, Summary } from './statistic.js';

/** What a statistic's batches tell of their weights. Both views have one shape, with stride 0 where they repeat. */
interface WeightedBatch {
  readonly weights?: View;
  readonly mask?: View;
  readonly featureAxes?: readonly number[];
}

/** The effective count of each feature, or one for all where the kind has no `counts`. */
export function effectiveCountsOf(snapshot: SnapshotBase & { readonly counts?: Figure }): Float64Array {
  const { counts = snapshot.count, weightPerSample } = snapshot;
  if (weightPerSample === undefined) return flatFigure(counts);
  return flatFigure(counts).map((count, feature) => {
    const weight = weightPerSample[weightPerSample.length === 1 ? 0 : feature];
    return weight > 0 ? count / weight : 0;
  });
}

/** Finishes a snapshot that is still being made, and that counts as unweighted so far. */
export function weighed<Snapshot extends SnapshotBase>(
  snapshot: Snapshot,
  weights: Float64Array | undefined,
): Snapshot {
  if (weights === undefined) return snapshot;
  const fields = snapshot as { -readonly [Name in keyof SnapshotBase]: SnapshotBase[Name] };
  fields.weightPerSample = weights;
  fields.effectiveCount = largestCount(effectiveCountsOf(snapshot));
  return snapshot;
}

/** The weight per sample of two parts together. */
function blend(older: number, olderCount: number, newer: number, newerCount: number): number {
  const total = olderCount + newerCount;
  if (older === newer || !(newerCount > 0)) return older;
  return older * (olderCount / total) + newer * (newerCount / total);
}

/** The shape of the elements of `views` that are not repeats. */
const distinctShape = (views: readonly View[]): number[] =>
  views[0].shape.map((length, axis) => (views.some(({ stride }) => stride[axis] !== 0) ? length : Math.min(length, 1)));

/** The total weight of a batch and its weight per sample, unless they may differ between features. */
function weighSamples({ weights, mask, featureAxes = [] }: WeightedBatch): { total: number; each: number } | undefined {
  const shape = distinctShape(mask ? [weights!, mask] : [weights!]);
  if (featureAxes.some((axis) => shape[axis] > 1)) return undefined;
  const values = toFloat64({ ...weights!, shape });
  const kept = mask && toFloat64({ ...mask, shape });
  let total = 0;
  let each = 0;
  for (let index = 0; index < values.length; index++)
    total += kept?.[index] === 0 ? (values[index] = 0) : values[index];
  for (let index = 0; total > 0 && index < values.length; index++) each += values[index] * (values[index] / total);
  const samples = sizeOf(weights!.shape.filter((_, axis) => !featureAxes.includes(axis)));
  return { total: values.length === 0 ? 0 : total * (samples / values.length), each };
}

/** The squares of weights, divided by `unit`. */
function squaresOf(weights: View): { squares: View; unit: number } {
  const shape = distinctShape([weights]);
  const values = toFloat64({ ...weights, shape });
  const unit = largestCount(values) || 1;
  const { data, stride } = rowMajorView(
    values.map((weight) => weight * (weight / unit)),
    shape,
  );
  const spread = stride.map((step, axis) => (weights.stride[axis] === 0 ? 0 : step));
  return { squares: { data, shape: weights.shape, stride: spread, offset: 0 }, unit };
}

/** The same statistic, whose summaries also keep `weightPerSample`. It costs nothing while all weights are 1. */
export function withEffectiveCount<State extends Summary, Snapshot extends SnapshotBase, Data>(
  statistic: Statistic<State, Snapshot, Data>,
): Statistic<State, Snapshot, Data> {
  const { addNumber, snapshotOfNumbers } = statistic;
  const weightOf = ({ weightPerSample }: State, feature: number): number => weightPerSample?.[feature] ?? 1;

  function keepWeights(summary: State, weightPerSample: Float64Array | undefined): State {
    if (weightPerSample !== undefined) summary.weightPerSample = weightPerSample;
    return summary;
  }

  function add(summary: State, batch: Data & WeightedBatch): void {
    const before = statistic.counts(summary).slice();
    statistic.add(summary, batch);
    const after = statistic.counts(summary);
    const all = batch.weights === undefined ? { total: NaN, each: 1 } : weighSamples(batch);
    const tookAll = (count: number, at: number): boolean => Math.abs(count - before[at] - all!.total) <= 1e-12 * count;
    if (all !== undefined && (batch.weights === undefined || after.every(tookAll))) {
      summary.weightPerSample = before.map((count, at) =>
        blend(weightOf(summary, at), count, all.each, after[at] - count),
      );
      return;
    }
    // Only the statistic knows which samples it left out, so it counts them again with their weights squared.
    const { squares, unit } = squaresOf(batch.weights!);
    const scratch = statistic.copy(summary);
    statistic.scale(scratch, new Float64Array(after.length));
    statistic.add(scratch, { ...batch, weights: squares });
    summary.weightPerSample = statistic.counts(scratch).map((sum, at) => {
      if (!(after[at] > 0)) return 1;
      return weightOf(summary, at) * (before[at] / after[at]) + unit * (sum / after[at]);
    });
  }

  return {
    ...statistic,
    copy: (summary, spare) => keepWeights(statistic.copy(summary, spare), summary.weightPerSample),

    add(summary, batch) {
      const isUnweighted = summary.weightPerSample === undefined && (batch as WeightedBatch).weights === undefined;
      if (isUnweighted) statistic.add(summary, batch);
      else add(summary, batch as Data & WeightedBatch);
    },

    addNumber:
      addNumber &&
      ((summary, value) => {
        const { weightPerSample } = summary;
        if (weightPerSample)
          summary.weightPerSample = Float64Array.of(blend(weightPerSample[0], statistic.counts(summary)[0], 1, 1));
        addNumber(summary, value);
      }),

    merge(older, newer) {
      if (older.weightPerSample ?? newer.weightPerSample) {
        const added = statistic.counts(newer);
        older.weightPerSample = statistic
          .counts(older)
          .map((count, at) => blend(weightOf(older, at), count, weightOf(newer, at), added[at]));
      }
      statistic.merge(older, newer);
    },

    scale(summary, factors) {
      summary.weightPerSample = factors.map((factor, at) => factor * weightOf(summary, at));
      statistic.scale(summary, factors);
    },

    snapshot: (summary, layout) => weighed(statistic.snapshot(summary, layout), summary.weightPerSample),

    snapshotOfNumbers(summary, layout, stamp) {
      const snapshot = snapshotOfNumbers?.(summary, layout, stamp);
      return snapshot && weighed(snapshot, summary.weightPerSample);
    },

    restore: (snapshot) => keepWeights(statistic.restore(snapshot), snapshot.weightPerSample),

    reorder(summary, order) {
      const weights = summary.weightPerSample;
      const isByFeature = weights?.length === order.length;
      return keepWeights(statistic.reorder(summary, order), isByFeature ? reorderRows(weights, order) : weights);
    },
  };
}
