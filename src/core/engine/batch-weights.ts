// Sums over the weights of a batch, at a cost that follows the weights that were given and not the values.
import { gather, rowMajorView, sizeOf, type View } from '../tensor/index.js';
import { largestCount } from './values.js';

/** What a statistic's batches tell of their weights. Both views have one shape, with stride 0 where they repeat. */
export interface WeightedBatch {
  readonly weights?: View;
  readonly mask?: View;
  readonly featureAxes?: readonly number[];
}

/** The shape of the elements that are not repeats. */
const distinctShape = ({ shape, stride }: View, mask?: View): number[] =>
  shape.map((length, axis) => (stride[axis] !== 0 || mask?.stride[axis] ? length : Math.min(length, 1)));

const SCRATCH_LENGTH = 4096;
/** For the weights and the mask of a small batch, where new arrays would take longer than the sums. */
let scratch: [Float64Array, Float64Array] | undefined;

/** The elements at the front of `spare` if they fit it, or else in a new array. */
function valuesIn({ data, stride, offset }: View, shape: number[], spare?: Float64Array): Float64Array {
  const size = sizeOf(shape);
  const values = spare !== undefined && size <= spare.length ? spare : new Float64Array(size);
  gather({ data, shape, stride, offset }, 0, size, values);
  return values;
}

/** Σw and Σw² / Σw of a batch. The total is NaN where it is unknown, or may differ between features. */
export function weighSamples({ weights, mask, featureAxes = [] }: WeightedBatch): { total: number; each: number } {
  if (weights === undefined) return { total: NaN, each: 1 };
  const shape = distinctShape(weights, mask);
  let repeats = 1;
  for (let axis = 0; axis < shape.length; axis++) {
    if (!featureAxes.includes(axis)) repeats *= weights.shape[axis] / (shape[axis] || 1);
    else if (shape[axis] > 1) return { total: NaN, each: NaN };
  }
  scratch ??= [new Float64Array(SCRATCH_LENGTH), new Float64Array(SCRATCH_LENGTH)];
  const size = sizeOf(shape);
  const values = valuesIn(weights, shape, scratch[0]);
  const keeps = mask && valuesIn(mask, shape, scratch[1]);
  for (let index = 0; keeps && index < size; index++) if (keeps[index] === 0) values[index] = 0;
  let total = 0;
  let each = 0;
  for (let index = 0; index < size; index++) total += values[index];
  for (let index = 0; total > 0 && index < size; index++) each += values[index] * (values[index] / total);
  return { total: total * repeats, each };
}

/** The squares of weights, divided by `unit` so that they stay in range. */
export function squaredWeights(weights: View): { squares: View; unit: number } {
  const shape = distinctShape(weights);
  const values = valuesIn(weights, shape);
  const unit = largestCount(values) || 1;
  const data = values.map((weight) => weight * (weight / unit));
  const stride = rowMajorView(data, shape).stride.map((step, axis) => (weights.stride[axis] === 0 ? 0 : step));
  return { squares: { data, shape: weights.shape, stride, offset: 0 }, unit };
}
