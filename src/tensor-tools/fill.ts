import { checkValue, numberRule, rangeError, typeError, within } from '../core/checks/index.js';
import {
  forEachRun,
  isTensor,
  isTypedArray,
  locateElements,
  sizeOf,
  type OnnxTensor,
  type Store,
  type StridedTensor,
  type NestedArray,
  type TypedArray,
} from '../core/tensor/index.js';

/**
 * Sets every element of `x` to `value`, **in place** and through any strides, and returns `x`. The rest of the store
 * under a view is left alone.
 *
 * @throws `TypeError` for what cannot be written: a number, a TF.js tensor, float16 bit patterns. `RangeError` if the
 * store holds integers and `value` is not one of them.
 *
 * @example
 * ```ts
 * import { toNdarray } from 'rxjs-metrics';
 * import { fill } from 'rxjs-metrics/tensor';
 *
 * const matrix = toNdarray([[1, 2], [3, 4]]);
 * fill(matrix.pick(null, 0), 0);
 * console.log(...matrix.data); // → 0 2 0 4
 * ```
 */
export function fill<Tensor extends TypedArray | NestedArray | StridedTensor | OnnxTensor>(
  x: Tensor,
  value: number,
): Tensor {
  within('fill', () => {
    checkValue(
      'value',
      value,
      numberRule('a number', () => true),
    );
    checkValue('x', x, { expected: 'a tensor', hasType: isTensor });
    if ('dataSync' in x) throw typeError('expected a tensor that can be written, got one of TF.js; use tf.fill()');
    // For a nested array too, this checks the layout before anything is written.
    const stored = locateElements(x);
    if (Array.isArray(x)) return fillNested(x, value);
    if (
      !isTypedArray(x) &&
      stored.data !== ('ort_tensor' in x ? (x.ort_tensor as OnnxTensor) : (x as OnnxTensor)).data
    ) {
      throw typeError('expected a tensor that can be written, got float16 bit patterns; fill toNdarray(x), a copy');
    }
    const write = writerOf(stored.data, value);
    forEachRun(stored, 0, sizeOf(stored.shape), write);
  });
  return x;
}

function fillNested(list: unknown[] | TypedArray, value: number): void {
  if (isTypedArray(list)) return writerOf(list, value)(0, 1, list.length);
  for (let index = 0; index < list.length; index++) {
    const item = list[index];
    if (Array.isArray(item) || isTypedArray(item)) fillNested(item, value);
    else list[index] = value;
  }
}

/** Writes `value` to `length` places of a store, `step` apart. */
function writerOf(store: Store, value: number): (from: number, step: number, length: number) => void {
  if ('get' in store) {
    const { set } = store as { set?: (index: number, value: number) => void };
    if (!set) throw typeError('expected a tensor that can be written, got a store with get and no set');
    return (from, step, length) => {
      for (let index = 0; index < length; index++) set.call(store, from + index * step, value);
    };
  }
  const elements = store as unknown[];
  const element = isTypedArray(store) ? toElement(store, value) : value;
  return (from, step, length) => {
    if (step === 1) elements.fill(element, from, from + length);
    else for (let index = 0; index < length; index++) elements[from + index * step] = element;
  };
}

/** Refuses a value that an array of integers would silently change, as it does NaN to 0. */
function toElement(store: TypedArray, value: number): number | bigint {
  const kind = (store as Uint8Array)[Symbol.toStringTag] as string;
  if (kind.startsWith('Float')) return value;
  if (Number.isInteger(value)) {
    const element = kind.startsWith('Big') ? BigInt(value) : value;
    const Kind = globalThis[kind as 'Int8Array'] as unknown as { of(element: unknown): TypedArray };
    if (Kind.of(element)[0] === element) return element;
  }
  throw rangeError(`expected a value that ${kind} holds, got ${value}`);
}
