import { formatValue, linearAxis, nearestIndex } from '../../series/index.js';
import type { CurvePanel } from '../../statistics/panels.js';
import type { Palette } from '../palette.js';
import type { Scene } from '../plot/scene.js';

/** Curves in the unit square. */
export function curveScene(name: string, { curves, headings, hasDiagonal }: CurvePanel, palette: Palette): Scene {
  const lines = curves.map(({ label, x, y }, index) => ({
    key: label,
    colour: palette.series[index % palette.series.length],
    points: { x: Array.from(x), y: Array.from(y) },
    hasDot: true,
  }));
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
      headings: ['', ...headings],
      rows: lines.map(({ key, colour, points }) => {
        const index = nearestIndex(points, place?.x ?? 0.5);
        return { key, colour, cells: [key, formatValue(points.x[index]), formatValue(points.y[index])] };
      }),
    }),
  };
}
