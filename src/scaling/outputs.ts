import {
  featureNamesOf,
  fitsFloat32,
  isRecord,
  isTensor,
  isTypedArray,
  locateElements,
  rowMajorView,
  sameList,
  shapeText,
  sizeOf,
  type View,
} from '../core/tensor/index.js';
import { describe, getField, listNames, shapeError, typeError, within } from '../core/checks/index.js';
import { checkKeysMatch } from '../core/engine/index.js';
import type { ScalerOptions } from './options.js';

type FloatView = View<Float32Array | Float64Array>;

/** Gives the tensor that the results for these values go to. They will have these names. */
export type Destination = (key: string | undefined, values: View, names: readonly string[] | undefined) => FloatView;

const allocate = (size: number, isNarrow: boolean): FloatView['data'] =>
  isNarrow ? new Float32Array(size) : new Float64Array(size);

/** New arrays, or with `reuseOutput` one for each key. */
export function ownOutputs({ dtype, reuseOutput }: ScalerOptions): Destination {
  const reused = new Map<string | undefined, Float32Array | Float64Array>();
  return (key, { data, shape }) => {
    const isNarrow = dtype === undefined ? fitsFloat32(data) : dtype === 'float32';
    const size = sizeOf(shape);
    if (!reuseOutput) return rowMajorView(allocate(size, isNarrow), shape);
    let buffer = reused.get(key);
    if (buffer === undefined || fitsFloat32(buffer) !== isNarrow || buffer.length < size) {
      reused.set(key, (buffer = allocate(size, isNarrow)));
    }
    return rowMajorView(buffer.length === size ? buffer : buffer.subarray(0, size), shape);
  };
}

/** Whether writing to `out` could change an element of `view` before it is read. */
export function mayClobber(view: View, out: View): boolean {
  if (view.data.buffer !== out.data.buffer) return false;
  return view.data !== out.data || view.offset !== out.offset || !sameList(view.stride, out.stride);
}

/** The `out` of `transform` and `revert`. A field that it has no tensor for goes to `otherwise`. */
export function givenOut(out: unknown, input: unknown, otherwise: Destination): Destination {
  if (isRecord(input)) {
    if (!isRecord(out)) throw typeError(`expected out to be a record, as the input is, got ${describe(out)}`);
    checkKeysMatch('out', out, input);
  }
  return (key, values, names) => {
    const own = key === undefined ? out : getField(out as Record<string, unknown>, key);
    if (own === undefined) return otherwise(key, values, names);
    const ownNames = featureNamesOf(own);
    if (names && ownNames?.some((name, column) => name !== names[column])) {
      throw shapeError(
        `expected out to have the columns ${listNames(names)}, got ${listNames(ownNames)}; give it that order, or no out`,
      );
    }
    return readOut(own, values.shape);
  };
}

/** The user's own tensor to write to. A flat typed array of the right size stands for any shape. */
function readOut(out: unknown, shape: readonly number[]): FloatView {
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
  throw shapeError(`expected out to have the result's shape ${shapeText(shape)}, got ${shapeText(view.shape)}`);
}
