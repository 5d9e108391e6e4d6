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
