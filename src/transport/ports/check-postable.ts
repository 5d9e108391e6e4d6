import { describe, isObject, typeError, withinKey } from '../../core/checks/index.js';
import { isTensor } from '../../core/tensor/index.js';

/** Deep enough for a list of gradients among the metrics of an entry. The bound also ends a cycle. */
const DEEPEST = 3;

/**
 * Refuses a tensor that would arrive without its values. A structured clone takes only an object's own fields, and
 * TF.js, ONNX Runtime and stdlib give theirs through a method or a getter.
 */
export function checkPostable(value: unknown, depth = 0): void {
  if (isObject(value) && isTensor(value)) {
    if (Object.hasOwn(value, 'data')) return;
    throw typeError(
      `expected a tensor that can be cloned, got ${describe(value)}, which would arrive without its values; ` +
        'put readTensors() first',
    );
  }
  if (depth === DEEPEST) return;
  if (isObject(value)) {
    for (const [key, field] of Object.entries(value)) {
      if (typeof field === 'object') withinKey(key, () => checkPostable(field, depth + 1));
    }
  } else if (Array.isArray(value) && typeof value[0] !== 'number') {
    for (const item of value) checkPostable(item, depth + 1);
  }
}
