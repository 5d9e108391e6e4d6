// One run that has exploded must not flatten the others.
import { extentOf, unionOf, type Span } from '../../series/index.js';
import { directionOf, isLearningRate } from '../../../runs/metric-names.js';
import type { Board } from '../board.js';
import type { Curves } from './curves.js';
import type { Trace } from './trace.js';

/** A run that has not diverged is left off the scale only if it is this many times as large as most. */
const EXPLOSION = 1000;
/** The axis may be this many times as long as the healthy runs need. */
const MOST_STRETCH = 10;

/** The values that the y axis takes in, and the rows that go beyond them, each with its furthest value. */
export interface Scale {
  readonly extent: Span;
  readonly beyond: ReadonlyMap<Trace, number>;
}

const sizeOf = ([low, high]: Span): number => Math.max(-low, high);

/** How far a line may go before the healthy ones, which cover `healthy`, become flat. */
function roomAround(healthy: Span, isLog: boolean): Span {
  const [low, high] = healthy;
  const factor = Math.max(high / low, 10) ** MOST_STRETCH;
  if (isLog) return [low / factor, high * factor];
  const room = MOST_STRETCH * Math.max(high - low, sizeOf(healthy) / 10) || 1;
  return [low - room, high + room];
}

/** `undefined` if every line fits. */
export function scaleOf(
  { model }: Board,
  traces: readonly Trace[],
  curves: readonly Curves[],
  view: Span,
  isLog: boolean,
): Scale | undefined {
  const rows = traces.flatMap((trace) => {
    const { lines, band, entry } = trace;
    const drawn = [...lines.map(({ points }) => points), ...(band ? [band.low, band.high] : [])];
    const extent = extentOf(drawn, view, isLog ? 0 : -Infinity);
    return extent ? { trace, extent, sources: entry.members.map((index) => curves[index].of) } : [];
  });
  const usualSize = rows.map(({ extent }) => sizeOf(extent)).sort((a, b) => a - b)[(rows.length - 1) >> 1];
  const isSuspect = ({ extent, sources }: (typeof rows)[number]): boolean => {
    if (sources.some(({ stream }) => model.summaries.get(stream)?.diverged)) return true;
    const [{ name }] = sources;
    // A score that is far above the others is the one that the reader looks for.
    return (
      usualSize > 0 && sizeOf(extent) > EXPLOSION * usualSize && directionOf(name) !== 'max' && !isLearningRate(name)
    );
  };
  const healthy = unionOf(rows.filter((row) => !isSuspect(row)).map(({ extent }) => extent));
  if (healthy === undefined) return undefined;
  const [floor, ceiling] = roomAround(healthy, isLog);
  const beyond = new Map<Trace, number>();
  for (const { trace, extent } of rows) {
    if (extent[0] >= floor && extent[1] <= ceiling) continue;
    const [low, high] = extentOf([trace.raw], view, isLog ? 0 : -Infinity) ?? extent;
    beyond.set(trace, high - ceiling > floor - low ? high : low);
  }
  if (beyond.size === 0) return undefined;
  return { extent: unionOf(rows.map(({ trace, extent }) => (beyond.has(trace) ? undefined : extent)))!, beyond };
}
