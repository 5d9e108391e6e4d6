// What the kinds of snapshot do with their figures, which may be structured clones.
import { readTensor, toFloat64, type Figure } from '../../tensor/index.js';

export const shapeOfFigure = (figure: Figure): readonly number[] =>
  typeof figure === 'number' ? [] : readTensor(figure).shape;

/** A flat copy of one figure. */
export const flatFigure = (figure: Figure): Float64Array => toFloat64(readTensor(figure));

/** The values of several figures or arrays, one after the other. */
export function joinFigures(parts: readonly (Figure | ArrayLike<number>)[]): Float64Array {
  const arrays = parts.map((part) => (typeof part === 'number' ? [part] : 'shape' in part ? flatFigure(part) : part));
  const joined = new Float64Array(arrays.reduce((length, array) => length + array.length, 0));
  let start = 0;
  for (const array of arrays) {
    joined.set(array, start);
    start += array.length;
  }
  return joined;
}

/** The `count` of a snapshot whose features have these total weights. */
export function largestCount(counts: Float64Array): number {
  let largest = 0;
  for (let feature = 0; feature < counts.length; feature++) largest = Math.max(largest, counts[feature]);
  return largest;
}
