import { locate } from './errors.js';

/** Whether `value` is an object that holds named fields: not an array, a Map, a Date, a promise or the like. */
export function isObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  return (
    Object.getPrototypeOf(value) === Object.prototype || Object.prototype.toString.call(value) === '[object Object]'
  );
}

/** Whether `value` is an object of no class, from any realm. */
export function isPlainRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
}

/** Reads a field by a name from the user's data, which may be `constructor` or `__proto__`. */
export function getField<Field>(record: Readonly<Record<string, Field>>, key: string): Field | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Writes a field by a name from the user's data: `__proto__` is a key like any other. */
export function setField<Field>(record: Record<string, Field>, key: string, value: Field): void {
  if (key === '__proto__') {
    Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    record[key] = value;
  }
}

/** How messages name a key of a record. */
export const keyPlace = (key: string): string => `key ${JSON.stringify(key)}`;

/** Runs `work`, and names the key, if there is one, in any error of ours that it throws. */
export function withinKey<Result>(key: string | undefined, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw key === undefined ? error : locate(error, keyPlace(key));
  }
}

/** A new record of each field's result. An error of ours names the key that it came from. */
export function mapFields<Field, Result>(
  record: Readonly<Record<string, Field>>,
  convert: (field: Field, key: string) => Result,
): Record<string, Result> {
  const results: Record<string, Result> = {};
  for (const key of Object.keys(record)) {
    setField(
      results,
      key,
      withinKey(key, () => convert(record[key], key)),
    );
  }
  return results;
}
