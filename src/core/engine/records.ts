// Inputs that are records: each key gets a statistic of its own.
import { describe, getField, typeError, withinKey, type Rule } from '../checks/index.js';
import { isRecord, isTensor } from '../tensor/index.js';

export function isValue(value: unknown): boolean {
  return typeof value === 'number' || typeof value === 'boolean' || isTensor(value);
}

/** What most statistics measure. */
export const aValue: Rule = { expected: 'a number or a tensor', hasType: isValue };

/** Whether there is nothing to measure. To a statistic that counts missing samples, `null` is one. */
export const isPassedOver = (value: unknown, values: Rule): boolean =>
  value === undefined || (value === null && !values.hasType(value));

/** The weights or mask for one key: its own from a record, otherwise the shared one. */
export function weightsOf(weights: unknown, key: string): unknown {
  return isRecord(weights) ? (getField(weights, key) ?? undefined) : weights;
}

/** Tensors by key that are for none of a record's fields are misnamed, and would silently do nothing. */
export function checkKeysMatch(name: string, byKey: unknown, record: Record<string, unknown>): void {
  if (!isRecord(byKey) || Object.keys(byKey).some((key) => key in record) || !Object.values(byKey).some(isTensor))
    return;
  throw typeError(`expected the ${name} to share a key with ${describe(record)}, got ${describe(byKey)}`);
}

/** Visits the fields that are present. An error of ours names its key. `advice` tells how to leave a field out. */
export function forEachField(
  record: Record<string, unknown>,
  advice: string,
  visit: (field: unknown, key: string) => void,
  values = aValue,
): void {
  for (const key of Object.keys(record)) {
    const field = record[key];
    if (isPassedOver(field, values)) continue;
    withinKey(key, () => {
      if (!values.hasType(field)) throw typeError(`expected ${values.expected}, got ${describe(field)}; ${advice}`);
      visit(field, key);
    });
  }
}

/** A key of a record or a group, or `undefined` in a stream of single values. */
export type Key = string | undefined;

/** An item for each key of a stream. */
export class ByKey<Item> extends Map<Key, Item> {
  /** As `get`, but it throws if the stream has changed between records and single values. */
  find(key: Key): Item | undefined {
    const isSingle = key === undefined;
    if (this.size === 0 || this.has(undefined) === isSingle) return this.get(key);
    const [before, now] = isSingle ? ['a record', 'a single value'] : ['a single value', 'a record'];
    throw typeError(`expected ${before}, as before, got ${now}; give each a stream of its own`);
  }
}
