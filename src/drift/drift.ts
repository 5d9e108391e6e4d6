// What both kinds of drift share: the reference's features, which every input must have.
import { describe, rangeError, shapeError, typeError } from '../core/checks/index.js';
import { snapshotsIn, type SnapshotBase, type Summarizer } from '../core/engine/index.js';
import {
  isShapelessEmpty,
  listAxes,
  matchFeatures,
  readTensor,
  shapeText,
  type FeatureAxis,
  type Figure,
} from '../core/tensor/index.js';

/** What `detectDrift` emits for a reference of moments. */
export interface Drift<Scores = Figure> {
  /** Whether `features` names any. */
  readonly drifted: boolean;
  /** The flat indexes of the features that have drifted. */
  readonly features: number[];
  /** Their names, if the reference has names. */
  readonly names?: string[];
  /** How far each feature's mean in the window is from the reference's, in the reference's standard deviations. */
  readonly scores: Scores;
}

/** What `detectDrift` emits for a reference that is a distribution or a quantile sketch. */
export interface DistributionDrift<Scores = Figure> extends Drift<Scores> {
  /** The names of the drifted features, or their indexes as text if the reference has no names. */
  readonly names: string[];
  /** Each feature's Kolmogorov–Smirnov distance, from 0 to 1. NaN where one side has no finite value. */
  readonly scores: Scores;
  /** The chance of each score with no change, before any allowance for the number of features. */
  readonly pValues: Scores;
}

export function readReference(stats: unknown): SnapshotBase {
  const [[key, snapshot] = ['xs']] = snapshotsIn(stats);
  if (key !== undefined || snapshot === undefined) {
    throw typeError(
      `expected one snapshot, got ${describe(stats)}; pass stats.${key}, and select that field of the inputs`,
    );
  }
  if (!['moments', 'distribution', 'quantiles'].includes(snapshot.kind)) {
    throw typeError(
      `expected a snapshot of kind 'moments', 'distribution' or 'quantiles', got one of kind '${snapshot.kind}'; ` +
        'gather the reference with scanDistribution()',
    );
  }
  if (snapshot.count === 0) {
    throw rangeError('expected a reference with samples, got no samples; gather it from data first');
  }
  return snapshot;
}

/** The axes along which inputs meet a reference whose features have this shape. */
export function axesFor(
  reference: SnapshotBase,
  shape: readonly number[],
  axis: FeatureAxis | undefined,
): readonly number[] {
  const featureAxis = axis === undefined ? reference.featureAxis : listAxes(axis, shape.length);
  if (featureAxis.length === shape.length) return featureAxis;
  throw shapeError(`expected a featureAxis for each axis of the reference, ${shapeText(shape)}, got ${describe(axis)}`);
}

/** The same statistic, for inputs that must have features of this shape on these axes. */
export function matching<Gatherer extends Summarizer<unknown>>(
  statistic: Gatherer,
  shape: readonly number[],
  featureAxis: readonly number[],
): Gatherer {
  const { reader } = statistic;
  const read: typeof reader.read = (value, weight, mask, context) => {
    const view = readTensor(value);
    if (!isShapelessEmpty(view.shape)) matchFeatures(view.shape, featureAxis, shape);
    return reader.read(view, weight, mask, context);
  };
  function checkFirstRecord(record: unknown): never {
    throw typeError(
      `expected a number or a tensor, got ${describe(record)}; pick one with select, as batch => batch.xs`,
    );
  }
  const addNumber = shape.length === 0 ? statistic.addNumber : undefined;
  return { ...statistic, addNumber, reader: { ...reader, checkFirstRecord, read } };
}
