// A scene in uPlot's terms. Axes are worked out beforehand, for ranges that uPlot cannot take, so all goes from 0 to 1.
import type uPlot from 'uplot';
import { firstWhere, type Points } from '../../series/index.js';
import type { FittedScene } from './scene.js';

type Units = [x: number[], y: (number | null)[]];

/** A line, a set of bars or one edge of a band. */
export interface PlotSeries {
  readonly key: string | undefined;
  /** Plain data, so that a plot can tell whether its series are still the same. */
  readonly look: {
    colour: string;
    alpha: number;
    width: number;
    dash?: number[];
    isBars?: true;
    showsPoints?: boolean;
  };
  readonly hasDot?: boolean;
  readonly data: Units;
}

const FACETS = [
  { scale: 'x', auto: false },
  { scale: 'y', auto: false },
];
const LINE_WIDTH = 1.75;

/** The points in view, and one more on either side. `otherwise` stands for a finite value that has no place. */
function toUnits({ x, y }: Points, fitted: FittedScene, otherwise: number | null = null): Units {
  const [from, to] = fitted.x.span;
  const start = Math.max(0, firstWhere(x.length, (index) => x[index] >= from) - 1);
  const end = firstWhere(x.length, (index) => x[index] > to) + 1;
  // Far outside the plot, a canvas would overflow its float32 coordinates, and dash a line for ever.
  const near = (unit: number): number => Math.max(-1e3, Math.min(unit, 1e3));
  const toY = (value: number): number | null => {
    const unit = fitted.y.toUnit(value);
    return Number.isFinite(unit) ? near(unit) : Number.isFinite(value) ? otherwise : null;
  };
  return [x.slice(start, end).map((value) => near(fitted.x.toUnit(value))), y.slice(start, end).map(toY)];
}

/** The two edges of each band come first, then the bars and the lines. */
export function seriesOf(fitted: FittedScene): PlotSeries[] {
  const { bands = [], bars = [], lines = [] } = fitted.scene;
  return [
    ...bands.flatMap(({ key, low, high, colour, opacity }) =>
      // On a log scale, a band may reach below 0.
      [high, low].map((edge) => ({ key, look: { colour, alpha: opacity, width: 0 }, data: toUnits(edge, fitted, -1) })),
    ),
    ...bars.map(({ points, colour }): PlotSeries => {
      const [x, y] = toUnits({ x: points.x, y: points.y.map((count) => count || NaN) }, fitted);
      // A rare bin must not look empty.
      const data: Units = [x, y.map((unit) => unit && Math.max(unit, 0.008))];
      return { key: undefined, look: { colour, alpha: 0.85, width: 0, isBars: true }, data };
    }),
    ...lines.map(({ key, points, colour, width = LINE_WIDTH, opacity = 1, dash, hasDot, showsPoints }) => {
      const look = { colour, alpha: opacity, width, dash: dash && [...dash], showsPoints };
      return { key, look, hasDot, data: toUnits(points, fitted) };
    }),
  ];
}

/** Pairs up the edges that `seriesOf` puts first. */
export function bandsOf({ scene }: FittedScene): uPlot.Band[] {
  return (scene.bands ?? []).map(({ colour }, index) => ({ series: [2 * index + 1, 2 * index + 2], fill: colour }));
}

/** The data of a series. uPlot's types lack the mode where each has x values of its own. */
export const unitsOf = (plot: uPlot, index: number): Units => plot.data[index] as unknown as Units;

/** How uPlot is to draw a series. `barWidth` is asked at each drawing, as a zoom changes it. */
export function seriesOptions({ look }: PlotSeries, Plot: typeof uPlot, barWidth: () => number): uPlot.Series {
  const { colour, alpha, width, dash = [], isBars, showsPoints } = look;
  const common = { facets: FACETS, alpha, width, stroke: colour, pxAlign: 0 };
  if (isBars) {
    const disp: uPlot.Series.BarsPathBuilderDisplay = {
      x0: { unit: 1, values: (plot, index) => unitsOf(plot, index)[0] },
      size: { unit: 1, values: () => [barWidth() * 0.92] },
    };
    return { ...common, fill: colour, paths: Plot.paths.bars!({ disp }), points: { show: false } };
  }
  // A point between gaps would have no length.
  function filter(plot: uPlot, index: number): number[] | null {
    const [x, y] = unitsOf(plot, index);
    const isAlone = (at: number): boolean => (y[at - 1] ?? y[at + 1] ?? null) === null || x[0] === x.at(-1);
    const shown: number[] = [];
    for (let at = 0; at < x.length; at++) {
      if (y[at] !== null && x[at] >= 0 && x[at] <= 1 && (showsPoints || isAlone(at))) shown.push(at);
    }
    return width > 0 && shown.length > 0 ? shown : null;
  }
  const points = { show: false, filter, size: 5, width: 0, fill: colour };
  return { ...common, dash: dash.map((length) => length * Plot.pxRatio), paths: Plot.paths.linear!(), points };
}
