import { between, BUCKET_SIZE, FIRST_STEP, LAST_STEP, type Points } from './buckets.js';

/** A closed range of an axis. */
export type Span = readonly [from: number, to: number];

/** The first index below `length` that passes a test, which all later ones must pass too; else `length`. */
export function firstWhere(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** How many of the ascending `values` are at most `limit`. */
export function countUpTo(values: readonly number[], limit: number): number {
  return firstWhere(values.length, (index) => values[index] > limit);
}

/** The index of the point nearest to `position`, or -1 if there is no point. */
export function nearestIndex({ x }: Pick<Points, 'x'>, position: number): number {
  const after = countUpTo(x, position);
  if (after === x.length) return after - 1;
  return after > 0 && position - x[after - 1] <= x[after] - position ? after - 1 : after;
}

/** The line's value at `position`: `undefined` beyond its ends. */
export function interpolate({ x, y }: Points, position: number): number | undefined {
  const before = countUpTo(x, position) - 1;
  if (x[before] === position) return y[before];
  if (before < 0 || before === x.length - 1) return undefined;
  return between(y[before], y[before + 1], (position - x[before]) / (x[before + 1] - x[before]));
}

/** From the first point of any of the lines to the last, or `undefined` if there is no point. */
export function spanOf(lines: readonly Points[]): Span | undefined {
  return unionOf(lines.map(({ x }) => (x.length > 0 ? [x[0], x[x.length - 1]] : undefined)));
}

/** The lowest and highest finite value above `floor` that the lines reach within `span`. */
export function extentOf(lines: readonly Points[], [from, to]: Span, floor = -Infinity): Span | undefined {
  let lowest = Infinity;
  let highest = -Infinity;
  function include(value: number | undefined): void {
    if (value === undefined || !(value > floor && value < Infinity)) return;
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
  }
  for (const line of lines) {
    for (let index = countUpTo(line.x, to) - 1; line.x[index] >= from; index--) include(line.y[index]);
    include(interpolate(line, from));
    include(interpolate(line, to));
  }
  return lowest <= highest ? [lowest, highest] : undefined;
}

/** The points whose value passes `keep`. */
export function filterPoints({ x, y }: Points, keep: (value: number) => boolean): Points {
  return { x: x.filter((_, index) => keep(y[index])), y: y.filter(keep) };
}

/** The least span that holds all the given ones. */
export function unionOf(spans: readonly (Span | undefined)[]): Span | undefined {
  const given = spans.filter((span) => span !== undefined);
  if (given.length === 0) return undefined;
  return given.reduce((all, span) => [Math.min(all[0], span[0]), Math.max(all[1], span[1])]);
}

/** From the lowest of the finite values to the highest, or `undefined` if there is none. */
export function spanOver(values: Iterable<number>): Span | undefined {
  return unionOf([...values].filter(Number.isFinite).map((value) => [value, value]));
}

/** The buckets that reach into some steps, with some `before` and one after, so that the line reaches both edges. */
export function bucketsAround(buckets: Float64Array, [from, to]: Span, before = 1): Float64Array {
  const length = buckets.length / BUCKET_SIZE;
  const start = firstWhere(length, (index) => buckets[index * BUCKET_SIZE + LAST_STEP] >= from);
  const end = firstWhere(length, (index) => buckets[index * BUCKET_SIZE + FIRST_STEP] > to);
  return buckets.subarray(Math.max(0, start - before) * BUCKET_SIZE, (end + 1) * BUCKET_SIZE);
}

/** The first of equals; 0 for no values. */
export function indexOfLargest(values: ArrayLike<number>): number {
  let largest = 0;
  for (let index = 1; index < values.length; index++) {
    if (values[index] > values[largest]) largest = index;
  }
  return largest;
}
