import { indexOfLargest, type Axis } from '../../dashboard/series/index.js';
import { Canvas, DOTS_ACROSS, DOTS_DOWN, type Dot } from './canvas.js';
import { letterOf, type Curve } from './curve.js';

/** Columns on the right, for the letters at the ends of the curves. */
export const END_MARGIN = 3;
/** Columns from one letter on a curve to its next. */
const LETTER_SPACING = 14;
/** In points, on either side of its top. */
const SPIKE_WIDTH = 4;

/** Where steps and values lie in a chart of some columns and rows. */
export class PlotArea {
  constructor(
    readonly x: Axis,
    readonly y: Axis,
    readonly columns: number,
    readonly rows: number,
  ) {}

  /** A value that is off the axis lies on its edge. */
  dotOf(step: number, value: number): Dot {
    const share = Math.min(Math.max(this.y.toUnit(value), 0), 1);
    const across = this.columns * DOTS_ACROSS - 1;
    return [Math.round(this.x.toUnit(step) * across), Math.round((1 - share) * (this.rows * DOTS_DOWN - 1))];
  }

  columnOf(step: number): number {
    return Math.floor(this.dotOf(step, this.y.span[0])[0] / DOTS_ACROSS);
  }

  rowOf(value: number): number {
    return Math.floor(this.dotOf(this.x.span[0], value)[1] / DOTS_DOWN);
  }

  /** 1 for a finite value above the axis, -1 for one below it, and else 0. */
  sideOf(value: number): number {
    const share = Number.isFinite(value) ? this.y.toUnit(value) : 0;
    return share > 1 + 1e-9 ? 1 : share < -1e-9 ? -1 : 0;
  }
}

/** The curves as lines of dots, the first on top. Where there are several, each has its letter along it. */
export function drawCurves(curves: readonly Curve[], area: PlotArea): Canvas {
  const canvas = new Canvas(area.columns + END_MARGIN, area.rows);
  for (const [index, curve] of [...curves.entries()].reverse()) drawLine(canvas, curve, index, area);
  if (curves.length === 1) return canvas;
  curves.forEach((curve, index) => letterEnds(canvas, curve, index, area));
  for (const index of curves.keys()) {
    // Staggered, as curves that run close together have no room for their letters in one column.
    const first = 2 + ((5 * index) % LETTER_SPACING);
    for (let from = first; from < area.columns; from += LETTER_SPACING) letterStretch(canvas, index, from);
  }
  return canvas;
}

function drawLine(canvas: Canvas, { points: { x, y } }: Curve, curve: number, area: PlotArea): void {
  let last: { dot: Dot; side: number } | undefined;
  for (const [at, value] of y.entries()) {
    if (!Number.isFinite(value)) {
      last = undefined;
      continue;
    }
    const dot = area.dotOf(x[at], value);
    const side = area.sideOf(value);
    // A line along the edge would pass for values on it.
    if (side === 0 || side !== last?.side) canvas.line(last?.dot ?? dot, dot, curve);
    if (side !== 0 && side !== last?.side) canvas.cellAt(dot).mark = { text: side > 0 ? '▲' : '▼', curve };
    const isAlone = !last && !Number.isFinite(y[at + 1]);
    if (isAlone) canvas.cellAt(dot).mark ??= { text: '•', curve };
    last = { dot, side };
  }
}

/** Of the finite points of a curve, the one that stands furthest above those around it, if that is two rows or more. */
function spikeAmong(shown: readonly number[], values: readonly number[], area: PlotArea): number | undefined {
  const rows = shown.map((at) => area.rowOf(values[at]));
  const rises = rows.map(
    (row, index) => Math.min(rows[index - SPIKE_WIDTH] ?? row, rows[index + SPIKE_WIDTH] ?? row) - row,
  );
  const highest = indexOfLargest(rises);
  return rises[highest] >= 2 ? shown[highest] : undefined;
}

/** Beside a curve's last point, and beside the place where it leaves the chart, or else its highest spike. */
function letterEnds(canvas: Canvas, { points: { x, y } }: Curve, curve: number, area: PlotArea): void {
  const shown = [...y.keys()].filter((at) => Number.isFinite(y[at]));
  const peak = shown.find((at) => area.sideOf(y[at]) !== 0) ?? spikeAmong(shown, y, area);
  const end = shown.slice(-1).find((at) => area.sideOf(y[at]) === 0);
  for (const at of [peak, end].filter((one) => one !== undefined)) {
    const column = area.columnOf(x[at]) + 1;
    const free = canvas.rows[area.rowOf(y[at])].slice(column, column + END_MARGIN).find(({ mark }) => !mark);
    if (free) free.mark = { text: letterOf(curve), curve };
  }
}

/** In the first cell from a column on that no other curve shares, and that has no letter beside it. */
function letterStretch(canvas: Canvas, curve: number, from: number): void {
  for (let column = from; column < from + LETTER_SPACING / 2; column++) {
    const rows = canvas.rows.filter(
      (row) =>
        row[column]?.curves.length === 1 &&
        row[column].curves[0] === curve &&
        row.slice(column - 2, column + 3).every(({ mark }) => !mark),
    );
    if (rows.length === 0) continue;
    rows[rows.length >> 1][column].mark = { text: letterOf(curve), curve };
    return;
  }
}
