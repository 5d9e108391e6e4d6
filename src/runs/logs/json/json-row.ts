import { toMilliseconds } from '../wall-time.js';

/** One row of a log in JSON, whatever the layout that it came in. */
export interface JsonRow {
  readonly fields: Record<string, unknown>;
  /** Its step, if no field names one. By default, its place among the rows. */
  readonly index?: number;
  /** In ms since 1970. */
  readonly time?: number;
}

/** In seconds since 1970: the years 2001 to 2286. */
const isWallTime = (value: unknown): boolean => typeof value === 'number' && value >= 1e9 && value < 1e10;

/** TensorBoard's download is a list of these: the wall time, the step and the value. */
export const isTimedPoint = (item: unknown): item is [number, number, unknown] =>
  Array.isArray(item) && item.length === 3 && isWallTime(item[0]) && Number.isInteger(item[1]);

/** A row that is a list. Without `names`, its cells go by number, as in a table with no header. */
export function rowOfList(cells: readonly unknown[], names: readonly string[] | undefined): JsonRow {
  if (!names && isTimedPoint(cells))
    return { fields: { Step: cells[1], Value: cells[2] }, time: toMilliseconds(cells[0]) };
  return { fields: Object.fromEntries(cells.map((cell, at) => [names?.[at] ?? String(at), cell])) };
}
