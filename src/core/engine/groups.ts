// What `groupBy` gives for an input.
import { describe, shapeError, typeError, within } from '../checks/index.js';
import { isRowMajor, isTensor, readTensor, shapeText, toFloat64, type TensorLike } from '../tensor/index.js';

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

/** The rows of axis 0 by their group, in the order in which the groups first come. */
export interface RowsByGroup {
  readonly groups: Map<string, number[]>;
  readonly rows: number;
}

/** The group of a whole input, or those of its rows. */
export function readGroupKeys(given: unknown): string | RowsByGroup {
  if (!isTensor(given)) return keyText(given);
  if (Array.isArray(given) && !given.some(isTensor)) return groupRows(given);
  const view = within('groupBy', () => readTensor(given));
  const { shape } = view;
  if (shape.slice(1).some((length) => length !== 1)) {
    throw shapeError(
      `expected groupBy to give one key for each row, got shape ${shapeText(shape)}; for one-hot labels, give their argMax`,
    );
  }
  if (shape.length === 0) return keyText(view.data[view.offset]);
  return groupRows(isRowMajor(view) ? view.data.subarray(view.offset, view.offset + shape[0]) : toFloat64(view));
}

/** Keys below this, as classes are, are found by index, which spares making a text for each row. */
const MOST_INDEXED_KEYS = 1024;

function groupRows(keys: ArrayLike<unknown>): RowsByGroup {
  const groups = new Map<string, number[]>();
  const byIndex: (number[] | undefined)[] = [];
  for (let row = 0; row < keys.length; row++) {
    const key = keys[row];
    const index = typeof key === 'number' && key === (key & (MOST_INDEXED_KEYS - 1)) ? key | 0 : -1;
    let members = index < 0 ? undefined : byIndex[index];
    if (members === undefined) {
      const text = keyText(key, row);
      members = groups.get(text);
      if (members === undefined) groups.set(text, (members = []));
      if (index >= 0) byIndex[index] = members;
    }
    members.push(row);
  }
  return { groups, rows: keys.length };
}

/** Throws unless there was a key for each row. `rows` is the length of the input's axis 0. */
export function checkRowCount(keys: number, rows: number | undefined): void {
  if (rows === keys) return;
  const expected = rows === undefined ? 'one key for an input with no rows' : `a key for each of the ${rows} rows`;
  throw shapeError(
    `expected groupBy to give ${expected}, got a list of ${keys}; ` +
      'give a list as long as axis 0, or one key for the whole input',
  );
}
