// A clock is a series of knots: the steps at which a run's epoch or time changed, with the new value.
import type { Points } from './buckets.js';
import { firstWhere, interpolate, type Span } from './points.js';

/** What can replace the step on the x axis. */
export type ClockKind = 'epoch' | 'time';

/** Where a step is on the clock's axis. The steps of an epoch are spread over it, so 3.5 is halfway through epoch 3. */
export function readClock(knots: Points, kind: ClockKind, step: number, lastStep: number): number {
  const { x, y } = knots;
  const last = x.length - 1;
  if (step <= x[last]) return interpolate(knots, step) ?? y[0];
  if (kind === 'time' || !Number.isInteger(y[last])) return y[last];
  // The length of the epoch under way is not known yet.
  const usualLength = last > 0 ? (x[last] - x[last - 1]) / (y[last] - y[last - 1]) : 0;
  return y[last] + (step - x[last]) / Math.max(usualLength, lastStep + 1 - x[last]);
}

/** Steps that enclose a span of the clock's axis. */
export function stepsAround({ x, y }: Points, [from, to]: Span): Span {
  const before = firstWhere(y.length, (index) => y[index] >= from) - 1;
  const after = firstWhere(y.length, (index) => y[index] > to);
  return [x[before] ?? -Infinity, x[after] ?? Infinity];
}
