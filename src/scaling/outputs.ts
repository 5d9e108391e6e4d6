import { fitsFloat32, rowMajorView, sameList, sizeOf, type View } from '../tensor/index.js';
import type { ScalerOptions } from './options.js';

export type FloatView = View<Float32Array | Float64Array>;

/** Where results go. */
export interface Destination {
  for(key: string | undefined, values: View): FloatView;
}

/** Makes the arrays that results go to: new ones, or with `reuseOutput` one for each key. */
export class Outputs implements Destination {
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

/** Whether writing to `out` could change an element of `view` before it is read. */
export function mayClobber(view: View, out: View): boolean {
  if (view.data.buffer !== out.data.buffer) return false;
  return view.data !== out.data || view.offset !== out.offset || !sameList(view.stride, out.stride);
}
