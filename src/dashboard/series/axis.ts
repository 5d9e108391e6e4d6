// A diverging loss reaches 1e38, and a converged one varies in its last bits. Axes are worked out here for any such
// range, so that the plot only ever sees positions from 0 to 1.
import { between } from './buckets.js';
import { formatTick } from './format.js';
import type { Span } from './points.js';

export interface Axis {
  readonly span: Span;
  /** 0 at the start and 1 at the end. Not finite for a value that has no place on the axis. */
  toUnit(value: number): number;
  fromUnit(unit: number): number;
  /** About `count` round values and their labels. Where labels are crowded, the one that `isNeeded` stays. */
  ticks(count: number): { value: number; label: string; isNeeded?: boolean }[];
}

/** The least of 1, 2 and 5 times a power of ten that is at least `rough`. */
function roundInterval(rough: number): number {
  const exponent = Math.floor(Math.log10(rough));
  return [1, 2, 5, 10].map((digit) => Number(`${digit}e${exponent}`)).find((size) => size >= rough) ?? rough;
}

function multiplesIn([from, to]: Span, interval: number): number[] {
  const first = Math.ceil(from / interval);
  return Array.from({ length: Math.floor(to / interval) - first + 1 }, (_, index) => (first + index) * interval);
}

/** `margin` is a share of the span, added at both ends. With `whole`, ticks fall on whole numbers. */
export function linearAxis([lowest, highest]: Span, { margin = 0, whole = false } = {}): Axis {
  const size = Math.max(Math.abs(lowest), Math.abs(highest));
  const isFlat = highest - lowest <= Math.max(size * 1e-14, 1e-300);
  const flatRoom = whole ? Math.max(1, size * 1e-12) : size > 1e-290 ? size / 10 : 1;
  const room = isFlat ? flatRoom : highest * margin - lowest * margin;
  const from = Math.max(lowest - room, -Number.MAX_VALUE);
  const to = Math.min(highest + room, Number.MAX_VALUE);
  // Halves keep a span from overflowing.
  const half = to / 2 - from / 2;
  return {
    span: [from, to],
    toUnit: (value) => (value / 2 - from / 2) / half,
    fromUnit: (unit) => between(from, to, unit),
    ticks(count) {
      const interval = Math.max(roundInterval(half / (Math.max(count, 3) / 2)), whole && half >= 0.5 ? 1 : 0);
      return multiplesIn([from, to], interval).map((value) => ({
        value,
        label: formatTick(value, interval, size || to),
      }));
    },
  };
}

/** For a span above 0. */
export function logAxis([lowest, highest]: Span, margin: number): Axis {
  const exponents = linearAxis([Math.log10(lowest), Math.log10(highest)], { margin });
  const [start, end] = exponents.span;
  const span: Span = [Math.max(10 ** start, Number.MIN_VALUE), Math.min(10 ** end, Number.MAX_VALUE)];
  return {
    span,
    toUnit: (value) => exponents.toUnit(Math.log10(value)),
    fromUnit: (unit) => 10 ** exponents.fromUnit(unit),
    ticks(count) {
      const decades = end - start;
      if (decades < 1) return linearAxis(span).ticks(count);
      const digits = decades * 3 <= count + 1 ? [1, 2, 5] : decades * 2 <= count + 1 ? [1, 3] : [1];
      return multiplesIn([Math.floor(start), end], Math.max(1, roundInterval(decades / count)))
        .flatMap((exponent) => digits.map((digit) => Number(`${digit}e${exponent}`)))
        .filter((value) => value >= span[0] && value <= span[1])
        .map((value) => ({ value, label: formatTick(value, value, value) }));
    },
  };
}
