import stringWidth from 'string-width';
import { formatStep, formatValue, indexOfLargest } from '../../dashboard/series/index.js';
import { cut, withoutFileName, wrap } from '../compare/fit-table.js';
import { letterOf, type Curve } from './curve.js';
import type { PlotArea } from './draw-curves.js';
import type { Screen } from './screen.js';

const GAP = 3;
const SHORTEST_LABEL = 8;

/** What the chart cannot show of a curve. */
function remarksOn({ points: { x, y }, divergedAt }: Curve, area: PlotArea): string[] {
  const remarks = divergedAt === undefined ? [] : [`diverged at step ${formatStep(divergedAt)}`];
  for (const side of [1, -1]) {
    const off = [...y.keys()].filter((at) => area.sideOf(y[at]) === side);
    const at = off[indexOfLargest(off.map((one) => side * y[one]))];
    if (off.length > 0) remarks.push(`${side > 0 ? '▲' : '▼'} ${formatValue(y[at])} at step ${formatStep(x[at])}`);
  }
  const lost = y.findIndex((value) => !Number.isFinite(value));
  if (lost >= 0) remarks.push(`first ${y[lost]} at step ${formatStep(x[lost])}`);
  return remarks;
}

/** The letter and the label of each curve, in as many columns as fit, and then the remarks. */
export function legendLines(curves: readonly Curve[], area: PlotArea, { width, paint }: Screen): string[] {
  const labels = withoutFileName({ heading: '', cells: curves.map(({ label }) => label), isNumeric: false }).cells;
  const keyOf = (index: number): string => (curves.length > 1 ? `${paint(letterOf(index), index)}  ` : '');
  const entries = curves.map(({ detail }, index) => {
    const after = detail ? `  ${detail}` : '';
    const room = width - stringWidth(keyOf(index));
    const label = cut(labels[index], Math.max(SHORTEST_LABEL, room - stringWidth(after)));
    return keyOf(index) + cut((label + after).trimStart(), room);
  });
  const entryWidth = Math.max(...entries.map((entry) => stringWidth(entry))) + GAP;
  const rows = Math.ceil(entries.length / Math.max(1, Math.floor((width + GAP) / entryWidth)));
  const grid = Array.from({ length: rows }, (_, row) =>
    entries
      .filter((_entry, index) => index % rows === row)
      .map((entry) => entry + ' '.repeat(entryWidth - stringWidth(entry)))
      .join('')
      .trimEnd(),
  );
  const remarks = curves.flatMap((curve, index) => {
    const text = remarksOn(curve, area).join(', ');
    return text ? wrap(curves.length > 1 ? `${letterOf(index)}: ${text}` : text, width).split('\n') : [];
  });
  return [...grid, ...remarks].filter(Boolean);
}
