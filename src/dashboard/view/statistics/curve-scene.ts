import { firstWhere, formatValue, linearAxis, nearestIndex, type Points } from '../../series/index.js';
import type { Curve, CurvePanel } from '../../statistics/panels.js';
import type { Palette } from '../palette.js';
import type { Scene } from '../plot/scene.js';

/** Each y holds from the x before it, and the first from 0. */
function stepsOf({ x, y }: Curve): Points {
  const rises = [...x.keys()].filter((at) => x[at] > (x[at - 1] ?? 0));
  return { x: rises.flatMap((at) => [x[at - 1] ?? 0, x[at]]), y: rises.flatMap((at) => [y[at], y[at]]) };
}

/** Curves in the unit square. At rest it reads the number that sums each up, as any one point would look like a result. */
export function curveScene(name: string, panel: CurvePanel, palette: Palette): Scene {
  const { curves, headings, hasDiagonal, isStepped, scoreName } = panel;
  const lines = curves.map((curve, index) => ({
    key: curve.label,
    colour: palette.series[index % palette.series.length],
    points: isStepped ? stepsOf(curve) : { x: Array.from(curve.x), y: Array.from(curve.y) },
    hasDot: !isStepped,
  }));
  function cellsAt({ x, y }: Curve, place: number): string[] {
    const reached = Math.min(
      firstWhere(x.length, (at) => x[at] >= place),
      x.length - 1,
    );
    const index = isStepped ? reached : nearestIndex({ x: Array.from(x) }, place);
    return [x[index], y[index]].map(formatValue);
  }
  const diagonal = {
    colour: palette.page.muted,
    points: { x: [0, 1], y: [0, 1] },
    width: 1,
    dash: [3, 4],
    opacity: 0.6,
  };
  return {
    name: `${name} by ${headings[0].toLowerCase()}`,
    xName: headings[0],
    span: [0, 1],
    stops: lines.flatMap(({ points }) => points.x).sort((a, b) => a - b),
    xAxis: (span) => linearAxis(span, { margin: 0.02 }),
    yAxis: linearAxis([0, 1], { margin: 0.03 }),
    lines: hasDiagonal ? [diagonal, ...lines] : lines,
    read: (place) => ({
      headings: place ? ['', ...headings] : ['', scoreName],
      rows: lines.map(({ key, colour }, at) => ({
        key,
        colour,
        cells: [key, ...(place ? cellsAt(curves[at], place.x) : [formatValue(curves[at].score)])],
      })),
    }),
  };
}
