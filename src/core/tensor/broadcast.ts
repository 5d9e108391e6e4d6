import { rangeError, shapeError, within } from '../checks/index.js';
import { readTensor } from './read.js';
import { otherAxes, shapeText, sizeOf } from './shape.js';
import type { View } from './types.js';
import { gather } from './view.js';

const CHUNK = 1024;
let scratch: Float64Array | undefined;

/**
 * Reads weights or a mask for data of this shape, checks the values, and spreads them over it with strides of 0.
 * They may be a number, have the data's rank, or match the leading sample axes. Lengths never choose an axis.
 */
export function readWeights(
  name: 'weight' | 'mask',
  given: unknown,
  shape: readonly number[],
  featureAxes: readonly number[],
): View {
  const weights = within(name, () => readTensor(given));
  const stride = strideOver(weights, shape, featureAxes);
  if (stride === undefined) throw misfit(name, weights.shape, shape, featureAxes);
  checkElements(name, weights);
  return { data: weights.data, shape, stride, offset: weights.offset };
}

function strideOver(weights: View, shape: readonly number[], featureAxes: readonly number[]): number[] | undefined {
  const hasFullRank = weights.shape.length === shape.length;
  const axes = otherAxes(shape.length, hasFullRank ? [] : featureAxes);
  if (weights.shape.length > axes.length) return undefined;
  const stride = shape.map(() => 0);
  for (let own = 0; own < weights.shape.length; own++) {
    const length = weights.shape[own];
    if (length === shape[axes[own]]) stride[axes[own]] = weights.stride[own];
    else if (length !== 1 || !hasFullRank) return undefined;
  }
  return stride;
}

function misfit(name: string, got: readonly number[], shape: readonly number[], featureAxes: readonly number[]): Error {
  if (shape.length === 0)
    return shapeError(`expected the ${name} of a number to be a number, got shape ${shapeText(got)}`);
  const sampleLengths = otherAxes(shape.length, featureAxes).map((axis) => shape[axis]);
  const leading = sampleLengths
    .slice(0, shape.length - 1)
    .map((_, last) => shapeText(sampleLengths.slice(0, last + 1)));
  const fits = [...leading, `${shapeText(shape)}, in which any axis may have length 1`].join(' or ');
  return shapeError(`expected a ${name} of shape ${fits}, got ${shapeText(got)}`);
}

function checkElements(name: 'weight' | 'mask', weights: View): void {
  const type = weights.data[Symbol.toStringTag];
  if (type.startsWith('Uint') || (name === 'mask' && type.startsWith('Int'))) return;
  const chunk = (scratch ??= new Float64Array(CHUNK));
  const size = sizeOf(weights.shape);
  for (let start = 0; start < size; start += CHUNK) {
    const count = Math.min(CHUNK, size - start);
    gather(weights, start, count, chunk);
    for (let index = 0; index < count; index++) {
      const element = chunk[index];
      if (element >= 0 && element < Infinity) continue;
      if (name === 'weight') throw rangeError(`expected each weight to be finite and at least 0, got ${element}`);
      if (Number.isNaN(element)) throw rangeError('expected a mask of 0 (leave out) and 1 (keep), got NaN');
    }
  }
}
