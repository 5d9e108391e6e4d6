import { areEven, binAxis, formatEdge } from './cell-axes.js';
import {
  between,
  firstWhere,
  formatShare,
  formatStep,
  formatValue,
  indexOfLargest,
  linearAxis,
  nearestIndex,
  type Span,
} from '../../series/index.js';
import { slotsOf, type BarsPanel, type HeatPanel } from '../../statistics/panels.js';
import { capitalized } from '../metrics/metric-scene.js';
import type { Palette } from '../palette.js';
import type { Paint, Scene } from '../plot/scene.js';

const OVERFLOW_PIXELS = 7;

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

function shares(slots: readonly number[]): number[] {
  const total = sum(slots) || 1;
  return slots.map((count) => count / total);
}

function slotName(edges: Float64Array, slot: number): string {
  if (slot === 0) return `below ${formatEdge(edges, 0)}`;
  return slot === edges.length
    ? `above ${formatEdge(edges, slot - 1)}`
    : `${formatEdge(edges, slot - 1)} to ${formatEdge(edges, slot)}`;
}

/** The slot that is pointed at, or else the fullest, if any has values. */
const readingName = (edges: Float64Array, slots: readonly number[], slot: number, isPointed: boolean): string =>
  isPointed || slots[slot] > 0 ? slotName(edges, slot) : 'none';

/** The shares that lie outside the edges, if any do. */
export function describeOverflow(edges: Float64Array, slots: readonly number[]): string | undefined {
  const total = sum(slots);
  const outside = [0, edges.length].filter((slot) => slots[slot] > total * 1e-9);
  const parts = outside.map((slot) => `${formatShare(slots[slot] / total)} ${slotName(edges, slot)}`);
  return parts.length > 0 ? `Outside the edges, in red: ${parts.join(' and ')}` : undefined;
}

/** The warnings under a histogram. */
export function describeBars({ bins }: BarsPanel): (string | false | undefined)[] {
  const slots = slotsOf(bins);
  return [
    sum(slots) === 0 && 'No finite values',
    describeOverflow(bins.edges, slots),
    bins.nan > 0 && `${formatValue(bins.nan)} NaN`,
  ];
}

/** Bins are drawn equally wide, so that edges which grow by a factor read well too. Overflow is a bar at either end. */
export function barsScene(name: string, { bins, reference }: BarsPanel, palette: Palette): Scene {
  const { edges } = bins;
  const present = reference ? shares(slotsOf(bins)) : slotsOf(bins);
  const before = reference && shares(slotsOf(reference));
  const x = present.map((_, slot) => slot - 1);
  const isOutside = (slot: number): boolean => slot === 0 || slot === edges.length;
  const isUsed = (slot: number): boolean => !isOutside(slot) || present[slot] > 0 || (before?.[slot] ?? 0) > 0;
  const used = x.filter((_, slot) => isUsed(slot));
  const barsOf = (outside: boolean): number[] =>
    present.map((count, slot) => (isOutside(slot) === outside ? count : 0));
  const outline = before && {
    x: used.flatMap((bin) => [bin, bin + 1]),
    y: used.flatMap((bin) => [before[bin + 1], before[bin + 1]]),
  };
  const { accent, bad, text } = palette.page;
  return {
    name: `${name} by bin`,
    xName: 'bin',
    span: [used[0], used.at(-1)! + 1],
    stops: used.map((bin) => bin + 0.5),
    xAxis: (span) => binAxis(edges, span),
    bars: [
      { colour: accent, points: { x, y: barsOf(false) } },
      { colour: bad, points: { x, y: barsOf(true) } },
    ],
    lines: outline && [{ key: 'Reference', points: outline, colour: text, width: 1.25 }],
    read(place) {
      const slot = place ? Math.max(used[0], Math.min(Math.floor(place.x), used.at(-1)!)) + 1 : indexOfLargest(present);
      const bin = readingName(edges, present, slot, place !== undefined);
      const heading = place ? 'Bin' : 'Fullest bin';
      if (!before)
        return {
          facts: [
            [heading, bin],
            ['Count', formatValue(present[slot])],
            ['Share', formatShare(shares(present)[slot])],
          ],
        };
      const rows = [
        { key: 'Present', colour: accent, cells: ['Present', formatShare(present[slot]), bin] },
        { key: 'Reference', colour: text, cells: ['Reference', formatShare(before[slot]), bin] },
      ];
      return { headings: ['', 'Share', heading], rows };
    },
  };
}

/** From the first finite edge to the last. */
export function valueSpanOf({ edges }: HeatPanel): Span | undefined {
  const finite = edges.filter(Number.isFinite);
  return finite.length > 1 ? [finite[0], finite.at(-1)!] : undefined;
}

/** A column for each step, shaded against its own fullest bin. `common` is a scale that it shares with other maps. */
export function heatScene(name: string, xName: string, panel: HeatPanel, palette: Palette, common?: Span): Scene {
  const { edges } = panel;
  const x = Array.from(panel.steps);
  const bins = edges.length - 1;
  const byValue = common !== undefined || areEven(edges);
  const yAxis = byValue ? linearAxis(common ?? [edges[0], edges[bins]]) : binAxis(edges, [0, bins]);
  const [bottom, top] = yAxis.span;
  const levels = Array.from(edges, (edge, index) => (byValue ? Math.max(bottom, Math.min(edge, top)) : index));
  const half = (x.at(-1)! - x[0]) / (2 * (x.length - 1)) || 0.5;
  const borders = [x[0] - half, ...x.slice(1).map((step, index) => between(x[index], step, 0.5)), x.at(-1)! + half];

  const paint: Paint = (canvas, toX, toY) => {
    const strip = OVERFLOW_PIXELS * devicePixelRatio;
    panel.counts.forEach((slots, column) => {
      const left = Math.round(toX(borders[column]));
      const width = Math.round(toX(borders[column + 1])) - left;
      const most = Math.max(...slots);
      function fill(count: number, colour: string, from: number, to: number): void {
        if (!(count > most * 1e-9)) return;
        canvas.globalAlpha = 0.06 + 0.94 * (count / most) ** 0.8;
        canvas.fillStyle = colour;
        canvas.fillRect(left, Math.round(from), width, Math.max(1, Math.round(to) - Math.round(from)));
      }
      for (let bin = 0; bin < bins; bin++)
        fill(slots[bin + 1], palette.page.accent, toY(levels[bin + 1]), toY(levels[bin]));
      fill(slots[0], palette.page.bad, toY(bottom) - strip, toY(bottom));
      fill(slots[bins + 1], palette.page.bad, toY(top), toY(top) + strip);
    });
  };
  const range = [bottom, top].map(formatValue).join(' to ');
  return {
    name: byValue ? `${name}, of values from ${range}, by ${xName}` : `${name} by ${xName}`,
    xName,
    sharesCursor: true,
    span: [borders[0], borders.at(-1)!],
    stops: x,
    yStops: levels.slice(1).map((level, bin) => between(levels[bin], level, 0.5)),
    yAxis,
    paint,
    read(place) {
      const column = place ? nearestIndex({ x }, place.x) : x.length - 1;
      const slots = Array.from(panel.counts[column]);
      const y = place?.y;
      const slot = y === undefined ? indexOfLargest(slots) : firstWhere(levels.length, (edge) => levels[edge] > y);
      return {
        facts: [
          [capitalized(xName), formatStep(x[column])],
          [y === undefined ? 'Fullest bin' : 'Bin', readingName(edges, slots, slot, y !== undefined)],
          ['Share', formatShare(shares(slots)[slot])],
        ],
      };
    },
  };
}
