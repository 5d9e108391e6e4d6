import { capitalized, filterPoints, formatAlong, nearestIndex, type Points } from '../../series/index.js';
import type { Column, Rows } from '../../statistics/panels.js';
import type { Palette } from '../palette.js';
import type { Band, Scene } from '../plot/scene.js';
import { formatRow } from './row-values.js';

interface RowsView {
  readonly name: string;
  readonly xName: string;
  readonly columns: readonly Column[];
  readonly rows: Rows;
  /** What each row is called, if not by its `x`. */
  readonly labels?: readonly string[];
  /** The row that is read with no cursor. By default the last. */
  readonly notable?: number;
  /** A value that is marked by a line. */
  readonly baseline?: number;
}

/** A centre in its bands, or a line for each value. */
export function rowsScene(view: RowsView, palette: Palette): Scene {
  const { name, xName, columns, rows, labels, notable, baseline } = view;
  const x = Array.from(rows.x);
  const pointsAt = (index: number): Points => ({ x, y: Array.from(rows.values[index]) });
  function pointsOf(role: Column['role']): Points | undefined {
    const index = columns.findIndex((column) => column.role === role);
    return index < 0 ? undefined : pointsAt(index);
  }
  const [centre, std] = [pointsOf('centre'), pointsOf('std')];
  const beside = (sign: number): Points | undefined =>
    std && { x, y: centre!.y.map((mean, at) => mean + sign * std.y[at]) };
  const colour = palette.page.accent;
  const band = (low: Points | undefined, high: Points | undefined, opacity: number): Band[] =>
    low && high ? [{ low, high, colour, opacity }] : [];
  const lines = columns.flatMap(({ heading, role }, index) => (role === 'line' ? { key: heading, index } : []));
  const lineColour = (place: number): string => palette.series[place];
  const isBad = (value: number): boolean => !Number.isFinite(value);
  const level = { colour: palette.page.muted, width: 1, dash: [3, 4] };
  const baselines = baseline === undefined ? [] : [{ ...level, points: { x, y: x.map(() => baseline) } }];

  return {
    name,
    xName,
    sharesCursor: labels === undefined,
    span: [x[0] ?? 0, x.at(-1) ?? 1],
    stops: x,
    atRest: labels ? undefined : 'Last values',
    bands: [
      ...band(pointsOf('low'), pointsOf('high'), 0.14),
      ...band(beside(-1) ?? pointsOf('innerLow'), beside(1) ?? pointsOf('innerHigh'), 0.26),
    ],
    lines: centre
      ? [...baselines, { points: centre, colour, hasDot: true }]
      : lines.map(({ key, index }, place) => ({
          key,
          points: pointsAt(index),
          colour: lineColour(place),
          hasDot: true,
        })),
    marks: centre && [{ colour: palette.page.bad, points: filterPoints(centre, isBad) }],
    read(place) {
      const index = place ? nearestIndex({ x }, place.x) : (notable ?? x.length - 1);
      if (index < 0) return { facts: [] };
      const texts = formatRow(
        columns,
        rows.values.map((column) => column[index]),
        centre !== undefined && isBad(centre.y[index]),
      );
      const at = labels?.[index] ?? formatAlong(xName, x[index]);
      if (centre)
        return {
          facts: [
            [labels && !place ? `Most extreme ${xName}` : capitalized(xName), at],
            ...columns.map(({ heading }, column) => [heading, texts[column]] as const),
          ],
        };
      const readings = lines.map(({ key, index }, place) => ({
        key,
        colour: lineColour(place),
        cells: [key, texts[index], at],
      }));
      return { headings: ['', 'Value', capitalized(xName)], rows: readings };
    },
  };
}
