import { isRowMajor, readTensor, sizeOf, toFloat64 } from '../../core/tensor/index.js';

/** The row-major values of a snapshot's figure, on its own memory where they lie that way. */
export function valuesOf(figure: unknown): Float64Array {
  const view = readTensor(figure);
  if (!(view.data instanceof Float64Array && isRowMajor(view))) return toFloat64(view);
  return view.data.subarray(view.offset, view.offset + sizeOf(view.shape));
}
