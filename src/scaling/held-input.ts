import { mapFields } from '../core/checks/index.js';
import {
  copyView,
  featureNamesOf,
  isRecord,
  isTensor,
  isTypedArray,
  readTensor,
  sameList,
  toFloat64,
  viewToNdarray,
  withFeatureNames,
} from '../core/tensor/index.js';

/** A copy that no later change to `value` reaches. Arrays stay arrays; any other tensor becomes an ndarray. */
function copyOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyOf);
  if (isTypedArray(value)) return Uint8Array.prototype.slice.call(value);
  if (!isTensor(value)) return value;
  return withFeatureNames(viewToNdarray(copyView(readTensor(value))), featureNamesOf(value));
}

function isUnchanged(value: unknown, copy: unknown): boolean {
  if (Array.isArray(value) || isTypedArray(value)) {
    const items = copy as ArrayLike<unknown>;
    return (
      value.length === items.length && (value as unknown[]).every((item, index) => isUnchanged(item, items[index]))
    );
  }
  if (!isTensor(value)) return Object.is(value, copy);
  const [now, before] = [readTensor(value), readTensor(copy)];
  return sameList(now.shape, before.shape) && isUnchanged(toFloat64(now), toFloat64(before));
}

/** A field that may only be passing through need not be a tensor that can be read. */
function attempt<Result>(work: () => Result, otherwise: Result): Result {
  try {
    return work();
  } catch {
    return otherwise;
  }
}

/**
 * Copies an input that must wait, as its source may reuse the buffers. The function that it gives has the input as it
 * was: each field of a record is the original if that is unchanged by then, and otherwise its copy.
 */
export function holdInput(input: unknown): () => unknown {
  if (!isRecord(input)) {
    const copy = copyOf(input);
    return () => copy;
  }
  const fields = mapFields(input, (field) => ({ field, copy: attempt(() => copyOf(field), field) }));
  return () => mapFields(fields, ({ field, copy }) => (attempt(() => isUnchanged(field, copy), false) ? field : copy));
}
