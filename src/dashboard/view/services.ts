// A stream with no step is a service: its values belong to the time at which they came.
import { keptPoints, type Points } from '../series/index.js';
import type { MetricSource, Source } from '../recording/updates.js';
import type { Board } from './board.js';
import type { Model, Overview } from './model.js';

export const areServices = (model: Model, sources: readonly Pick<Source, 'stream'>[]): boolean =>
  sources.every(({ stream }) => model.streams.get(stream)?.service);

/** The time of each index of a source, where it is drawn by that. */
export function timeClockOf({ model, settings }: Board, { stream }: Source): Overview<unknown> | undefined {
  const service = model.streams.get(stream)?.service;
  return service?.isTimed && settings.text('x') !== 'index' ? model.clockOf(service, 'time') : undefined;
}

/** In seconds since 1970. */
export function timesOf({ buckets }: Overview<unknown>): Points {
  const { x, y } = keptPoints(buckets);
  return { x, y: y.map((time) => time / 1000) };
}

/** The board with the settings that suit a chart: services are never averaged, and quantiles or groups never smoothed. */
export function boardFor(board: Board, sources: readonly MetricSource[]): Board {
  const x = sources.some((source) => timeClockOf(board, source)) ? 'time' : undefined;
  const changes = {
    ...(areServices(board.model, sources) && { x, mean: undefined, group: undefined }),
    ...(sources.some(({ shares }) => shares) && { smoothing: 0 }),
  };
  return Object.keys(changes).length > 0 ? { ...board, settings: board.settings.with(changes) } : board;
}
