import type { Axis, Points } from '../../../../src/charting/index.js';

interface Painted {
  readonly colour: string;
  readonly opacity?: number;
  /** The row of the legend that it belongs to. */
  readonly label?: string;
}

/** It has a gap at each value that has no place on the axis. */
export interface Line extends Painted {
  readonly points: Points;
  readonly width: number;
  readonly dash?: readonly number[];
}

/** The area between two lines that have the same `x`. */
export interface Band extends Painted {
  readonly low: Points;
  readonly high: Points;
}

/** Bars from 0, each one unit wide from its `x`. */
export interface Bars extends Painted {
  readonly points: Points;
}

/** Signs on the edge of a plot, for values that cannot be drawn: × for NaN, and a triangle to where others left it. */
export interface Marks extends Painted {
  readonly points: Points;
}

export interface Shapes {
  readonly lines?: readonly Line[];
  readonly bands?: readonly Band[];
  readonly bars?: Bars;
  readonly marks?: readonly Marks[];
  /** Draws anything else, given the canvas positions of values. */
  readonly paint?: (canvas: CanvasRenderingContext2D, toX: (x: number) => number, toY: (y: number) => number) => void;
}

/** All that one drawing of a plot needs. */
export interface Scene extends Shapes {
  readonly x: Axis;
  readonly y: Axis;
  /** The label whose shapes stand out. */
  readonly focus?: string;
}
