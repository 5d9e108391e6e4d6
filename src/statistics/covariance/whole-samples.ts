import { rangeError } from '../../core/checks/index.js';
import { forEachTile, otherAxes, sizeOf, type TensorBatch, type View } from '../../core/tensor/index.js';

/** Whether a batch's weights or mask, if it has them, are broadcast over the features. */
const isBySample = (view: View | undefined, { featureAxes }: TensorBatch): boolean =>
  !view || featureAxes.every((axis) => view.stride[axis] === 0);

/** The batch with one weight for each sample, which is 0 if any of its values is masked or skipped. */
export function wholeSamples(batch: TensorBatch): { whole: TensorBatch; skipped: number } {
  const { features, featureAxes } = batch;
  // Going through the weights makes a covariance take 1.6 times as long.
  if (isBySample(batch.weights, batch) && isBySample(batch.mask, batch) && !batch.skipNonFinite) {
    return { whole: batch, skipped: 0 };
  }

  const { shape } = batch.values;
  const sampleAxes = otherAxes(shape.length, featureAxes);
  const data = new Float64Array(sizeOf(sampleAxes.map((axis) => shape[axis])));
  let sample = 0;
  const skipped = forEachTile(batch, ({ rows, weights }) => {
    for (let row = 0; row < rows; row++) data[sample++] = sharedWeight(weights, row * features, (row + 1) * features);
  });
  const stride = shape.map(() => 0);
  sampleAxes.reduceRight((step, axis) => (stride[axis] = step) * shape[axis], 1);
  const weights = { data, shape, stride, offset: 0 };
  return { whole: { ...batch, weights, mask: undefined, skipNonFinite: false }, skipped };
}

/** Throws if the features of a sample differ in weight. */
export function checkSampleWeights(batch: TensorBatch): void {
  if (!isBySample(batch.weights, batch)) wholeSamples(batch);
}

function sharedWeight(weights: Float64Array, start: number, end: number): number {
  let least = Infinity;
  let most = 0;
  for (let index = start; index < end; index++) {
    least = Math.min(least, weights[index]);
    most = Math.max(most, weights[index]);
  }
  if (least === 0 || least === most) return least;
  throw rangeError(`expected one weight for all features of a sample, got ${least} and ${most}; weigh whole samples`);
}
