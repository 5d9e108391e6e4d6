import { countUpTo, firstWhere } from '../../series/index.js';
import type { FittedScene, Place } from './scene.js';

/** In pixels. */
const REACH = 5;
// In shares of the plot's height: how far a spike stands out at least, and how near a pointer must be to its stem.
const LOWEST_SPIKE = 0.12;
const NEAR = 0.05;

/**
 * The place under a pointer, which is at shares of a plot's width and height. A spike is far thinner than a pixel, so
 * a pointer that is beside one is taken to be on it.
 */
export function placeUnder({ scene, x, y }: FittedScene, across: number, up: number, width: number): Place {
  const [from, to] = [-REACH, REACH].map((pixels) => x.fromUnit(Math.max(0, Math.min(across + pixels / width, 1))));
  /** What has no place is where its mark is. */
  const heightOf = (value: number): number =>
    Number.isNaN(value) ? 1 : Math.max(0, Math.min(y.toUnit(value) || 0, 1));
  let nearest = { x: x.fromUnit(across), distance: Infinity };
  for (const points of scene.spiky ?? []) {
    const start = firstWhere(points.x.length, (index) => points.x[index] >= from);
    const heights = points.y.slice(start, countUpTo(points.x, to)).map(heightOf);
    const sorted = [...heights].sort((a, b) => a - b);
    const base = sorted[sorted.length >> 1];
    const tip = up > base ? sorted.at(-1)! : sorted[0];
    const [length, along] = [Math.abs(tip - base), Math.abs(up - base)];
    const isOnSpike = length >= LOWEST_SPIKE && along >= NEAR && along <= length + NEAR;
    const distance = Math.abs(tip - up);
    if (isOnSpike && distance < nearest.distance) nearest = { x: points.x[start + heights.indexOf(tip)], distance };
  }
  return { x: nearest.x, y: y.fromUnit(up) };
}
