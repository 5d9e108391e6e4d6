import {
  countUpTo,
  firstWhere,
  formatStep,
  formatTimeOfDay,
  formatValue,
  nearestIndex,
  type Span,
} from '../../series/index.js';
import type { LegendEntry } from './legend.js';
import type { Curves } from './curves.js';
import { indexAt, RAW_OPACITY, type Trace } from './trace.js';

/** A zoom to this few points shows each of them. */
const FEW_POINTS = 80;

/** One series. It is read at the points that thinning has kept, each with its own step or time. */
export function runTrace(
  entry: LegendEntry,
  curves: Curves,
  isSmoothed: boolean,
  zoom: Span | undefined,
  isTimeOfDay: boolean,
): Trace {
  const { key, colour, dash } = entry;
  const { raw, smoothed, steps } = curves;
  const inView = zoom ? countUpTo(raw.x, zoom[1]) - firstWhere(raw.x.length, (at) => raw.x[at] >= zoom[0]) : Infinity;
  const showsPoints = !curves.isThinned && inView <= FEW_POINTS;
  const main = { key, colour, dash, hasDot: true };
  const faint = { key, colour, width: 1, opacity: RAW_OPACITY };
  // Up close, the real points are what matters, and the smoothed line is the faint one.
  const [front, back] = showsPoints || !isSmoothed ? [raw, smoothed] : [smoothed, raw];
  return {
    entry,
    raw,
    lines: [...(isSmoothed ? [{ ...faint, points: back }] : []), { ...main, points: front, showsPoints }],
    stops: raw.x,
    read(x) {
      const index = indexAt(raw.x, x, zoom);
      const value = zoom ? String(raw.y[index]) : formatValue(raw.y[index]);
      const mean = isSmoothed ? [formatValue(smoothed.y[nearestIndex(smoothed, raw.x[index])])] : [];
      // Thinning keeps a spike, but not the time at which it came.
      const time = (): string =>
        `${curves.isThinned && index < steps.length - 1 ? '≈ ' : ''}${formatTimeOfDay(raw.x[index])}`;
      return { cells: [value, ...mean, isTimeOfDay ? time() : formatStep(steps[index])] };
    },
  };
}
