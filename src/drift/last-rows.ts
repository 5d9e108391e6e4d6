import { otherAxes, rowsOf, type TensorBatch, type View } from '../core/tensor/index.js';

/** A view of at least so many samples at the end of a batch, or `undefined` unless that is a small part of it. */
export function lastRows(batch: TensorBatch, least: number): TensorBatch | undefined {
  let rows = rowsOf(batch);
  if (rows < 4 * least) return undefined;
  const shape = batch.values.shape.slice();
  for (const axis of otherAxes(shape.length, batch.featureAxes)) {
    rows /= shape[axis];
    shape[axis] = Math.ceil(least / rows);
    if (shape[axis] > 1) break;
  }
  function cut(view: View): View {
    const skipped = view.shape.reduce((sum, length, axis) => sum + (length - shape[axis]) * view.stride[axis], 0);
    return { ...view, shape, offset: view.offset + skipped };
  }
  const { values, weights, mask } = batch;
  return { ...batch, values: cut(values), weights: weights && cut(weights), mask: mask && cut(mask) };
}
