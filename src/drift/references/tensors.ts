// What references of tensors share: their features, which every input must have.
import { describe, shapeError, typeError } from '../../core/checks/index.js';
import { shapeOfValues, type Summarizer } from '../../core/engine/index.js';
import { listAxes, shapeText, type TensorBatch, type FeatureAxis } from '../../core/tensor/index.js';
import type { Covariance, Moments, QuantileSource } from '../../statistics/index.js';
import type { Reference } from './reference.js';

/** All of a reference but its `judge`. */
export function ofTensors<State>(
  snapshot: Moments | QuantileSource | Covariance,
  statistic: Summarizer<State>,
  axis: unknown,
): Omit<Reference<State, TensorBatch>, 'judge'> {
  const shape = shapeOfValues(snapshot.counts);
  const featureAxis = axis === undefined ? snapshot.featureAxis : listAxes(axis as FeatureAxis, shape.length);
  if (featureAxis.length !== shape.length) {
    throw shapeError(
      `expected a featureAxis for each axis of the reference, ${shapeText(shape)}, got ${describe(axis)}`,
    );
  }

  const { reader } = statistic;
  const layout = { shape, featureAxis, featureNames: snapshot.featureNames };
  const read: typeof reader.read = (value, weight, mask, context) =>
    reader.read(value, weight, mask, context.layout === undefined ? { ...context, layout } : context);
  function checkFirstRecord(record: unknown): never {
    throw typeError(
      `expected a number or a tensor, got ${describe(record)}; pick one with select, as batch => batch.xs`,
    );
  }
  return {
    layout,
    statistic: { ...statistic, reader: { ...reader, checkFirstRecord, read } },
    follow: (dependence, batch) => dependence.addBatch(batch),
  };
}
