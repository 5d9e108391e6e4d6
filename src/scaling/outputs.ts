import { fitsFloat32, rowMajorView, sameList, sizeOf, type View } from '../core/tensor/index.js';
import type { ScalerOptions } from './options.js';

export type FloatView = View<Float32Array | Float64Array>;

/** Gives the tensor that the results for these values go to. They will have these names. */
export type Destination = (key: string | undefined, values: View, names: readonly string[] | undefined) => FloatView;

/** New arrays, or with `reuseOutput` one for each key. */
export function ownOutputs({ dtype, reuseOutput }: ScalerOptions): Destination {
  const reused = new Map<string | undefined, Float32Array | Float64Array>();
  return (key, { data, shape }) => {
    const isNarrow = dtype === undefined ? fitsFloat32(data) : dtype === 'float32';
    const Kind = isNarrow ? Float32Array : Float64Array;
    const size = sizeOf(shape);
    let buffer = reused.get(key);
    if (!(buffer instanceof Kind) || buffer.length < size) buffer = new Kind(size);
    if (reuseOutput) reused.set(key, buffer);
    return rowMajorView(buffer.length === size ? buffer : buffer.subarray(0, size), shape);
  };
}

/** Whether writing to `out` could change an element of `view` before it is read. */
export function mayClobber(view: View, out: View): boolean {
  if (view.data.buffer !== out.data.buffer) return false;
  return view.data !== out.data || view.offset !== out.offset || !sameList(view.stride, out.stride);
}
