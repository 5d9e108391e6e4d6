import { describe, shapeError, typeError, within } from '../checks/index.js';
import {
  fitsFloat32,
  isTensor,
  isTypedArray,
  locateElements,
  rowMajorView,
  sameList,
  shapeText,
  sizeOf,
  type View,
} from '../tensor/index.js';
import type { ScalerOptions } from './options.js';

export type FloatView = View<Float32Array | Float64Array>;

/** Makes the arrays that results go to: new ones, or with `reuseOutput` one for each key. */
export class Outputs {
  private readonly reused = new Map<string | undefined, Float32Array | Float64Array>();

  constructor(private readonly options: ScalerOptions) {}

  for(key: string | undefined, { data, shape }: View): FloatView {
    const { dtype, reuseOutput } = this.options;
    const isNarrow = dtype === undefined ? fitsFloat32(data) : dtype === 'float32';
    const Kind = isNarrow ? Float32Array : Float64Array;
    const size = sizeOf(shape);
    if (!reuseOutput) return rowMajorView(new Kind(size), shape);

    let buffer = this.reused.get(key);
    if (!(buffer instanceof Kind) || buffer.length < size) this.reused.set(key, (buffer = new Kind(size)));
    return rowMajorView(buffer.length === size ? buffer : buffer.subarray(0, size), shape);
  }
}

/** The user's own tensor to write to. A flat typed array of the right size stands for any shape. */
export function readOut(out: unknown, shape: readonly number[]): FloatView {
  // Nested arrays would be copied, and a TF.js tensor must not change.
  const isWritable =
    isTensor(out) && !Array.isArray(out) && !('dataSync' in out) && !('type' in out && out.type === 'float16');
  const view = isWritable ? within('out', () => locateElements(out)) : undefined;
  const type = isTypedArray(view?.data) ? (view.data as Float64Array)[Symbol.toStringTag] : '';
  if (view === undefined || !['Float32Array', 'Float64Array'].includes(type)) {
    throw typeError(
      `expected out to be a Float32Array, a Float64Array or an ndarray on one, got ${describe(view?.data ?? out)}`,
    );
  }
  if (isTypedArray(out) && out.length === sizeOf(shape)) return rowMajorView(out as Float64Array, shape);
  if (sameList(view.shape, shape)) return view as FloatView;
  throw shapeError(`expected out to have the input's shape ${shapeText(shape)}, got ${shapeText(view.shape)}`);
}

/** Whether writing to `out` could change an element of `view` before it is read. */
export function mayClobber(view: View, out: View): boolean {
  if (view.data.buffer !== out.data.buffer) return false;
  return view.data !== out.data || view.offset !== out.offset || !sameList(view.stride, out.stride);
}
