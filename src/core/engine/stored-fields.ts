import { describe, formatError, getField, type Rule } from '../checks/index.js';
import type { StoredFields } from './statistic.js';

/** For `unpack`: throws unless what is stored under `name` is as expected. */
export function checkStored(holds: boolean, name: string, expected: string, got: unknown): void {
  if (!holds) throw formatError(`expected "${name}" to be ${expected}, got ${describe(got)}`);
}

/** For `unpack`: a field that must be there, with this many values if a length is given. */
export function storedField(fields: StoredFields, name: string, length?: number): Float64Array {
  const field = getField(fields, name);
  if (field === undefined) throw formatError(`expected a field "${name}", got only ${Object.keys(fields).join(', ')}`);
  if (length !== undefined && field.length !== length) {
    throw formatError(`expected ${length} values in "${name}" to match the shape, got ${field.length}`);
  }
  return field;
}

/** As `storedField`, for counts and variances. */
export function storedNonNegative(fields: StoredFields, name: string, length?: number): Float64Array {
  const field = storedField(fields, name, length);
  const negative = field.find((value) => value < 0);
  if (negative !== undefined) throw formatError(`expected no negative value in "${name}", got ${negative}`);
  return field;
}

/** As `storedField`, for weights, which are never NaN either. */
export function storedWeights(fields: StoredFields, name: string, length?: number): Float64Array {
  const field = storedNonNegative(fields, name, length);
  if (field.some(Number.isNaN)) throw formatError(`expected no NaN in "${name}", got one`);
  return field;
}

/** A setting of one number, which must keep to the rule of its option. */
export function storedSetting(fields: StoredFields, name: string, rule: Rule): number {
  const [value] = storedField(fields, name, 1);
  checkStored(rule.inRange!(value as never), name, rule.expected, value);
  return value;
}
