import {
  extentOf,
  formatTimeOfDay,
  formatWithin,
  linearAxis,
  logAxis,
  TIME_OF_DAY,
  timeOfDayAxis,
  type Axis,
  type Points,
  type Span,
} from '../../series/index.js';

/** A line of a scene. Its `key` ties it to a row of the readout. */
export interface Line {
  /** The row of the readout that it belongs to. */
  readonly key?: string;
  readonly points: Points;
  readonly colour: string;
  readonly width?: number;
  readonly opacity?: number;
  readonly dash?: readonly number[];
  /** The cursor puts a dot on it. */
  readonly hasDot?: boolean;
  /** Each of its points is drawn. */
  readonly showsPoints?: boolean;
}

/** The filled area between two lines. */
export interface Band {
  readonly key?: string;
  readonly low: Points;
  readonly high: Points;
  readonly colour: string;
  readonly opacity: number;
}

interface ColouredPoints {
  readonly points: Points;
  readonly colour: string;
}

/** A place in a chart. From the keyboard or another chart it may have no `y`. */
export interface Place {
  readonly x: number;
  readonly y?: number;
}

/** A row of a legend. */
interface ReadoutRow {
  readonly key: string;
  readonly cells: readonly string[];
  readonly colour?: string;
  readonly dash?: readonly number[];
}

/** The values at a place, as text. Without `rows` it has one value for each heading. */
export type Readout = (
  | { readonly headings: readonly string[]; readonly rows: readonly ReadoutRow[] }
  | { readonly facts: readonly (readonly [heading: string, text: string])[] }
) & {
  /** Asks for the values of which it has only a range. */
  readonly refine?: () => Promise<Readout>;
};

/** Draws what is no line, band or bar, in the pixels of the canvas. */
export type Paint = (canvas: CanvasRenderingContext2D, toX: (x: number) => number, toY: (y: number) => number) => void;

/** What a chart shows. */
export interface Scene {
  /** For a screen reader, such as "loss by step". */
  readonly name: string;
  /** What x is. Charts that have the same share their cursor if `sharesCursor`. */
  readonly xName: string;
  readonly sharesCursor?: boolean;
  readonly span: Span;
  /** Where the arrow keys stop, in rising order. */
  readonly stops: readonly number[];
  readonly yStops?: readonly number[];
  /** By default it is linear, with ticks on whole numbers. The time of day has an axis of its own. */
  readonly xAxis?: (span: Span) => Axis;
  /** By default it fits what is in view. */
  readonly yAxis?: Axis;
  /** The values that the y axis takes in, if lines are to go beyond it. */
  readonly yExtent?: Span;
  readonly isLog?: boolean;
  readonly lines?: readonly Line[];
  readonly bands?: readonly Band[];
  /** From each `x` to `x + 1`. */
  readonly bars?: readonly ColouredPoints[];
  /** Those of these values that have no place on the y axis are marked on its edge. */
  readonly marks?: readonly ColouredPoints[];
  /** Lines whose spikes a pointer can pick. */
  readonly spiky?: readonly Points[];
  readonly paint?: Paint;
  /** What is read with no place, such as "Last values". */
  readonly atRest?: string;
  /** With no place, it gives what matters most, such as the latest values. */
  read(place: Place | undefined): Readout;
}

/** A scene with its axes worked out. */
export interface FittedScene {
  readonly scene: Scene;
  readonly x: Axis;
  readonly y: Axis;
  /** What a screen reader is told. */
  readonly summary: string;
}

const MARGIN = 0.06;

const describeSpan = ([from, to]: Span): string =>
  `from ${formatWithin(from, to - from)} to ${formatWithin(to, to - from)}`;

/** Fits the axes to a scene, or to the part of it that is zoomed to. */
export function fitAxes(scene: Scene, zoom: Span | undefined): FittedScene {
  const { lines = [], bands = [], bars = [], isLog = false } = scene;
  const span = zoom ?? scene.span;
  const x =
    scene.xName === TIME_OF_DAY ? timeOfDayAxis(span) : (scene.xAxis?.(span) ?? linearAxis(span, { whole: true }));
  const drawn = [...[...lines, ...bars].map(({ points }) => points), ...bands.flatMap(({ low, high }) => [low, high])];
  const extent = extentOf(drawn, span, isLog ? 0 : -Infinity);
  const [low, high] = scene.yExtent ?? extent ?? (isLog ? [1, 10] : [0, 1]);
  const fitted = (): FittedScene['y'] => {
    if (bars.length === 0) return isLog ? logAxis([low, high], MARGIN) : linearAxis([low, high], { margin: MARGIN });
    return isLog ? logAxis([low / 2, high], MARGIN) : linearAxis([0, high * (1 + MARGIN) || 1]);
  };
  const values = extent && `, values ${describeSpan(extent)}`;
  const cut = scene.yExtent && `, drawn ${describeSpan(scene.yExtent)}`;
  const along = scene.xName === TIME_OF_DAY ? `from ${span.map(formatTimeOfDay).join(' to ')}` : describeSpan(span);
  const summary = `${scene.name} ${along}${values ?? ''}${cut ?? ''}${isLog ? ', log scale' : ''}`;
  return { scene, x, y: scene.yAxis ?? fitted(), summary };
}
