import type { Points } from '../../dashboard/series/index.js';

/** One line of a chart. Its points are real ones, with the extremes and the first NaN of each stretch among them. */
export interface Curve {
  readonly label: string;
  readonly points: Points;
  /** The step at which its run diverged, whichever metric showed that. */
  readonly divergedAt?: number;
  /** Stands after its label, and is never cut. */
  readonly detail?: string;
}

/** More could not be told apart. */
export const MOST_CURVES = 12;

/** Stands for a curve on the chart and in its legend, so that neither needs colour. */
export const letterOf = (curve: number): string => String.fromCharCode('a'.charCodeAt(0) + curve);
