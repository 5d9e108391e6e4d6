// A stream with no step is a service: its values belong to the time at which they came.
import { FIRST, keptPoints, LAST, BUCKET_SIZE, type Points } from '../series/index.js';
import type { MetricSource, Source } from '../recording/updates.js';
import type { Board } from './board.js';
import type { Model, Overview } from './model.js';

/** Values that all came at once, as those of a list do, have no time to tell them apart. */
const SHORTEST_SPAN_MS = 1000;

export const areServices = (model: Model, sources: readonly Pick<Source, 'stream'>[]): boolean =>
  sources.every(({ stream }) => model.streams.get(stream)?.serviceClock !== undefined);

function clockOf(model: Model, { stream }: Source): Overview<unknown> | undefined {
  const clock = model.streams.get(stream)?.serviceClock;
  return clock === undefined ? undefined : model.clockOf({ clock }, 'time');
}

/** Whether what comes from these sources is drawn by the time of day, rather than by its index. */
export function isByTimeOfDay({ model, settings }: Board, sources: readonly Source[]): boolean {
  const spans = sources.map((source) => {
    const buckets = clockOf(model, source)?.buckets;
    return buckets ? buckets[buckets.length - BUCKET_SIZE + LAST] - buckets[FIRST] : NaN;
  });
  return settings.text('x') !== 'index' && Math.max(...spans) >= SHORTEST_SPAN_MS;
}

/** The time of each index, in seconds since 1970, where a source is drawn by that. */
export function timesOf(board: Board, source: Source): Points | undefined {
  if (!isByTimeOfDay(board, [source])) return undefined;
  const { x, y } = keptPoints(clockOf(board.model, source)!.buckets);
  return { x, y: y.map((time) => time / 1000) };
}

/** The board with the settings that suit a chart: services are never averaged, and quantiles or groups never smoothed. */
export function boardFor(board: Board, sources: readonly MetricSource[]): Board {
  const x = isByTimeOfDay(board, sources) ? 'time' : undefined;
  const changes = {
    ...(areServices(board.model, sources) && { x, mean: undefined, group: undefined }),
    ...(sources.some(({ shares }) => shares) && { smoothing: 0 }),
  };
  return Object.keys(changes).length > 0 ? { ...board, settings: board.settings.with(changes) } : board;
}
