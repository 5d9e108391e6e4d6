import { between, firstWhere, nearestIndex, type Span } from '../../series/index.js';
import type { FittedScene, Place } from './scene.js';

/** With Shift, an arrow goes this share of the way across. */
const LONG_STRIDE = 0.1;

function stepAlong(stops: readonly number[], from: number, by: number): number {
  const index = nearestIndex({ x: stops }, from) + by;
  return stops[Math.max(0, Math.min(index, stops.length - 1))];
}

/** Where a key moves the cursor, if it does. */
export function placeAfter(
  { key, shiftKey }: KeyboardEvent,
  { scene, x, y }: FittedScene,
  place: Place | undefined,
): Place | undefined {
  const all = scene.stops;
  const inView = all.slice(
    firstWhere(all.length, (at) => all[at] >= x.span[0]),
    firstWhere(all.length, (at) => all[at] > x.span[1]),
  );
  const stops = [...new Set(inView)];
  if (stops.length === 0) return undefined;
  const stride = (along: readonly number[]): number => (shiftKey ? Math.ceil(along.length * LONG_STRIDE) : 1);
  const from = { x: place?.x ?? stops.at(-1)!, y: place?.y ?? scene.yStops?.[0] };
  if (key === 'Home' || key === 'End') return { ...from, x: stops.at(key === 'Home' ? 0 : -1)! };
  if (key === 'ArrowLeft' || key === 'ArrowRight') {
    return { ...from, x: stepAlong(stops, from.x, (key === 'ArrowLeft' ? -1 : 1) * stride(stops)) };
  }
  if (scene.yStops === undefined || (key !== 'ArrowUp' && key !== 'ArrowDown')) return undefined;
  const rises = y.toUnit(y.span[1]) > y.toUnit(y.span[0]) === (key === 'ArrowUp');
  return { ...from, y: stepAlong(scene.yStops, from.y!, (rises ? 1 : -1) * stride(scene.yStops)) };
}

/** The span in view, scaled around the cursor. It is `undefined` once it takes in everything. */
export function scaledSpan({ scene, x }: FittedScene, place: Place | undefined, factor: number): Span | undefined {
  const [from, to] = x.span;
  const centre = place !== undefined && place.x >= from && place.x <= to ? place.x : between(from, to, 0.5);
  const span = [
    Math.max(scene.span[0], between(centre, from, factor)),
    Math.min(scene.span[1], between(centre, to, factor)),
  ] as const;
  return span[0] < span[1] && (span[0] > scene.span[0] || span[1] < scene.span[1]) ? span : undefined;
}

/** A span that is widened to hold three stops, as a narrower one shows nothing more. `undefined` if that is everything. */
export function wideEnough({ scene, x }: FittedScene, [from, to]: Span): Span | undefined {
  const { stops, span: all } = scene;
  const closest = stops.reduce((least, stop, index) => Math.min(least, stop - stops[index - 1] || Infinity), Infinity);
  const width = 2 * closest;
  if (to - from >= width) return [from, to];
  if (width >= all[1] - all[0]) return undefined;
  // Rounding would move a view that is this narrow already a little further each time.
  if (x.span[1] - x.span[0] <= 1.1 * width && from >= x.span[0] && to <= x.span[1]) return x.span;
  const start = Math.max(all[0], Math.min(between(from, to, 0.5) - width / 2, all[1] - width));
  return [start, start + width];
}
