// What `groupBy` gives for an input.
import { describe, shapeError, typeError, within } from '../checks/index.js';
import { isTensor, readTensor, shapeText, toFloat64, type TensorLike } from '../tensor/index.js';

/** One key for an input, or a list or tensor with a key for each row of its axis 0. */
export type GroupKeys = string | number | readonly (string | number)[] | TensorLike;

/** The options that give a statistic for each group. */
export interface Grouping<T, Group> {
  /**
   * The group of an input, or a list or tensor with the group of each row of axis 0, which then holds samples. The
   * output is a record by group. Each group has its own window and decay, and leaves the record when it has emptied.
   */
  readonly groupBy?: (input: T) => Group;
  /** More live groups than this are a `RangeError`. By default 10,000. */
  readonly maxGroups?: number;
}

export const DEFAULT_MAX_GROUPS = 10_000;

function keyText(key: unknown, row?: number): string {
  if (typeof key === 'string') return key;
  if (typeof key === 'number' && !Number.isNaN(key)) return String(key);
  throw typeError(
    `expected groupBy to give a string or a number, got ${describe(key)}${row === undefined ? '' : ` for row ${row}`}; ` +
      "give every sample a group, as with String(key ?? 'other')",
  );
}

/** The group of a whole input, or that of each row. */
export function readGroupKeys(given: unknown): string | string[] {
  if (!isTensor(given)) return keyText(given);
  if (Array.isArray(given) && !given.some(isTensor)) return Array.from(given, keyText);
  const view = within('groupBy', () => readTensor(given));
  const { shape } = view;
  if (shape.slice(1).some((length) => length !== 1)) {
    throw shapeError(
      `expected groupBy to give one key for each row, got shape ${shapeText(shape)}; for one-hot labels, give their argMax`,
    );
  }
  const keys = toFloat64(view);
  if (shape.length === 0) return keyText(keys[0]);
  // `Array.from` would take several times as long.
  const texts = new Array<string>(keys.length);
  for (let row = 0; row < keys.length; row++) texts[row] = keyText(keys[row], row);
  return texts;
}

/** The rows of each group. `rows` is the length of the input's axis 0. */
export function rowsByGroup(keys: readonly string[], rows: number | undefined): Map<string, number[]> {
  if (rows !== keys.length) {
    const expected = rows === undefined ? 'one key for an input with no rows' : `a key for each of the ${rows} rows`;
    throw shapeError(
      `expected groupBy to give ${expected}, got a list of ${keys.length}; ` +
        'give a list as long as axis 0, or one key for the whole input',
    );
  }
  const groups = new Map<string, number[]>();
  keys.forEach((key, row) => {
    const members = groups.get(key);
    if (members === undefined) groups.set(key, [row]);
    else members.push(row);
  });
  return groups;
}
