// The packages that draw in a terminal either have no axis of steps, or fail at a NaN. So this draws on the dashboard's axes.
import { linearAxis, spanOf, type Axis } from '../../dashboard/series/index.js';
import { cut } from '../compare/fit-table.js';
import { letterOf, type Curve } from './curve.js';
import { drawCurves, END_MARGIN, PlotArea } from './draw-curves.js';
import { legendLines } from './legend.js';
import type { Screen } from './screen.js';
import { valueAxis } from './value-axis.js';

const NON_FINITE = 'NaN/∞';
const COLUMNS_PER_TICK = 9;

/** A title, `rows` lines of curves with their axes, and a legend. No line is wider than the screen. */
export function chartLines(metric: string, curves: readonly Curve[], screen: Screen, rows: number): string[] {
  const y = valueAxis(curves);
  const x = stepAxis(curves);
  const hasFaults = curves.some(({ points }) => !points.y.every(Number.isFinite));
  const hasValues = curves.some(({ points }) => points.y.some(Number.isFinite));
  const ticks = hasValues ? valueTicks(y, rows) : [];
  const longest = Math.max(hasFaults ? NON_FINITE.length : 0, ...ticks.map(({ label }) => label.length));
  const margin = Math.min(longest, Math.floor(screen.width / 2));
  const area = new PlotArea(x, y, screen.width - margin - ' ┤'.length - END_MARGIN, rows);

  const labels = new Map(ticks.map(({ value, label }) => [area.rowOf(value), label]));
  const labelled = (label: string | undefined, line: string): string =>
    `${cut(label ?? '', margin).padStart(margin)} ${label ? '┤' : '│'}${line}`;
  const lines = drawCurves(curves, area).lines(screen.paint);
  const scale = y.isLog ? ' by step, log scale' : ' by step';
  return [
    cut(metric, screen.width - scale.length) + scale,
    ...(hasFaults ? [labelled(NON_FINITE, faultLine(curves, area, screen))] : []),
    ...lines.map((line, row) => labelled(labels.get(row), line)),
    ...stepAxisLines(area, margin, screen.width),
    ...legendLines(curves, area, screen),
  ];
}

function stepAxis(curves: readonly Curve[]): Axis {
  const [first, last] = spanOf(curves.map(({ points }) => points)) ?? [0, 1];
  const whole = curves.every(({ points }) => points.x.every(Number.isInteger));
  // Steps that count from 0 or from 1 stop just short of a round number at one end.
  const isLong = whole && last - first >= 50;
  return linearAxis(isLong ? [first === 1 ? 0 : first, last + 1] : [first, last], { whole });
}

/** At least two, or the scale could not be read. */
function valueTicks(axis: Axis, rows: number): ReturnType<Axis['ticks']> {
  const ticks = axis.ticks(rows / 2);
  return ticks.length > 2 ? ticks : axis.ticks(rows);
}

/** Above the chart: a cross wherever a value is not finite, and each curve's letter where that first happens. */
function faultLine(curves: readonly Curve[], area: PlotArea, { paint }: Screen): string {
  const cells = new Array<string>(area.columns + END_MARGIN).fill(' ');
  const faults = curves.map(({ points: { x, y } }) =>
    x.filter((_, at) => !Number.isFinite(y[at])).map((step) => area.columnOf(step)),
  );
  faults.forEach((columns, curve) => columns.forEach((column) => (cells[column] = paint('×', curve))));
  const taken = new Set<number>();
  for (const [curve, [first]] of curves.length > 1 ? faults.entries() : []) {
    const column = cells.findIndex((_, at) => at >= first && !taken.has(at));
    if (column >= 0) cells[column] = paint(letterOf(curve), curve);
    taken.add(column);
  }
  return cells.join('').trimEnd();
}

function stepAxisLines(area: PlotArea, margin: number, width: number): string[] {
  const rule = new Array<string>(area.columns).fill('─');
  let labels = '';
  for (const { value, label } of area.x.ticks(area.columns / COLUMNS_PER_TICK)) {
    const column = area.columnOf(value);
    const start = Math.min(margin + ' └'.length + column - (label.length >> 1), width - label.length);
    if (start <= labels.length) continue;
    rule[column] = '┬';
    labels = labels.padEnd(start) + label;
  }
  return [`${' '.repeat(margin)} └${rule.join('')}`, labels];
}
