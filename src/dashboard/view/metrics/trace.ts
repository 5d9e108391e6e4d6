import { countUpTo, nearestIndex, type Points, type Span, type ThinnedPoints } from '../../series/index.js';
import type { Band, Line } from '../plot/scene.js';
import type { LegendEntry } from './legend.js';

/** Of the line that is behind a smoothed one. */
export const RAW_OPACITY = 0.22;

/** The values of a row of the legend. */
export interface Reading {
  readonly cells: readonly string[];
  /** Set if thinning has left only a range at `x`. `cellsBy` gives the values, by the real points of each member there. */
  readonly inexact?: { readonly x: number; cellsBy(members: readonly ThinnedPoints[]): readonly string[] };
}

/** The shapes of a row of the legend, and its values at a place. */
export interface Trace {
  readonly entry: LegendEntry;
  /** Before smoothing. */
  readonly raw: Points;
  readonly lines: readonly Line[];
  readonly band?: Band;
  readonly stops: readonly number[];
  readonly isInterpolated?: boolean;
  read(x: number | undefined): Reading;
}

/** The one of the ascending `places` that is read. With no cursor it is the last in view. */
export function indexAt(places: readonly number[], x: number | undefined, zoom: Span | undefined): number {
  if (x !== undefined) return nearestIndex({ x: places }, x);
  return zoom ? Math.max(0, countUpTo(places, zoom[1]) - 1) : places.length - 1;
}
