import { areEven, binAxis } from './cell-axes.js';
import {
  between,
  capitalized,
  firstWhere,
  formatShare,
  formatAlong,
  placeAlong,
  formatValue,
  indexOfLargest,
  linearAxis,
  nearestIndex,
  type Axis,
  type Span,
} from '../../series/index.js';
import type { HeatPanel } from '../../statistics/panels.js';
import type { Palette } from '../palette.js';
import type { Paint, Scene } from '../plot/scene.js';
import { describeNan, describeOverflow, sharesOf, slotName } from './slots.js';

const OVERFLOW_PIXELS = 7;
/** The share of the height that is left to the values where NaN has a lane above them, and where that lane starts. */
const [VALUES_END, LANE_START] = [0.8, 0.85];

const hasNan = (slots: Float64Array): boolean => slots.at(-1)! > 0;

/** The warnings under a heat map, each with the step at which it holds. */
export function describeHeat({ edges, counts, steps, nanName }: HeatPanel, stepName: string): (string | undefined)[] {
  const at = (column: number, words: string | undefined): string | undefined =>
    words && `${words} at ${placeAlong(stepName, steps[column])}`;
  const [last, lastWithNan] = [counts.length - 1, counts.map(hasNan).lastIndexOf(true)];
  const nan = lastWithNan < 0 ? undefined : at(lastWithNan, describeNan(counts[lastWithNan], nanName));
  return [nan, at(last, describeOverflow(edges, counts[last]))];
}

function withLane(axis: Axis, label: string, hasValues: boolean): Axis {
  const fromUnit = (unit: number): number => axis.fromUnit(unit / VALUES_END);
  return {
    span: [axis.span[0], fromUnit(1)],
    toUnit: (value) => axis.toUnit(value) * VALUES_END,
    fromUnit,
    ticks: (count) => [
      ...(hasValues ? axis.ticks(count * VALUES_END) : []),
      { value: fromUnit((1 + LANE_START) / 2), label },
    ],
  };
}

/**
 * A column for each step, shaded against its own fullest bin. The share of NaN fills a lane above it. `common` is a scale
 * that it shares with other maps.
 */
export function heatScene(name: string, xName: string, panel: HeatPanel, palette: Palette, common?: Span): Scene {
  const { edges, counts, nanName } = panel;
  const x = Array.from(panel.steps);
  const bins = edges.length - 1;
  const byValue = common !== undefined || areEven(edges);
  const valueAxis = byValue ? linearAxis(common ?? [edges[0], edges[bins]]) : binAxis(edges, [0, bins]);
  const [bottom, top] = valueAxis.span;
  const hasLane = counts.some(hasNan);
  const hasValues = counts.some((slots) => slots.subarray(0, -1).some((count) => count > 0));
  const yAxis = hasLane
    ? withLane(valueAxis, nanName === 'NaN' ? nanName : 'skipped', hasValues || !!common)
    : valueAxis;
  const [laneBottom, laneTop] = [LANE_START, 1].map(yAxis.fromUnit);
  const levels = Array.from(edges, (edge, index) => (byValue ? Math.max(bottom, Math.min(edge, top)) : index));
  const half = (x.at(-1)! - x[0]) / (2 * (x.length - 1)) || 0.5;
  const borders = [x[0] - half, ...x.slice(1).map((step, index) => between(x[index], step, 0.5)), x.at(-1)! + half];

  const paint: Paint = (canvas, toX, toY) => {
    const { accent, bad, grid } = palette.page;
    const strip = OVERFLOW_PIXELS * devicePixelRatio;
    counts.forEach((slots, column) => {
      const left = Math.round(toX(borders[column]));
      const width = Math.round(toX(borders[column + 1])) - left;
      const most = Math.max(...slots.subarray(0, -1));
      const nanShare = sharesOf(slots).at(-1)!;
      function fill(alpha: number, colour: string, from: number, to: number): void {
        canvas.globalAlpha = alpha;
        canvas.fillStyle = colour;
        canvas.fillRect(left, Math.round(from), width, Math.max(1, Math.round(to) - Math.round(from)));
      }
      function shade(count: number, colour: string, from: number, to: number): void {
        // The few finite values of a column of NaN must not look like all of it.
        if (count > most * 1e-9) fill(0.06 + 0.94 * (1 - 0.75 * nanShare) * (count / most) ** 0.8, colour, from, to);
      }
      for (let bin = 0; bin < bins; bin++) shade(slots[bin + 1], accent, toY(levels[bin + 1]), toY(levels[bin]));
      shade(slots[0], bad, toY(bottom) - strip, toY(bottom));
      shade(slots[bins + 1], bad, toY(top), toY(top) + strip);
      if (hasLane) fill(1, grid, toY(laneTop), toY(laneBottom));
      if (nanShare > 0) fill(1, bad, toY(between(laneBottom, laneTop, Math.max(0.08, nanShare))), toY(laneBottom));
    });
  };
  const range = [bottom, top].map(formatValue).join(' to ');
  const middles = levels.slice(1).map((level, bin) => between(levels[bin], level, 0.5));
  return {
    name: byValue ? `${name}, of values from ${range}, by ${xName}` : `${name} by ${xName}`,
    xName,
    sharesCursor: true,
    span: [borders[0], borders.at(-1)!],
    stops: x,
    atRest: 'Last values',
    yStops: hasLane ? [...middles, between(laneBottom, laneTop, 0.5)] : middles,
    yAxis,
    paint,
    read(place) {
      const column = place ? nearestIndex({ x }, place.x) : x.length - 1;
      const shares = sharesOf(counts[column]);
      const y = place?.y;
      const pointed = (at: number): number =>
        hasLane && at >= laneBottom ? bins + 2 : firstWhere(levels.length, (edge) => levels[edge] > at);
      const slot = y === undefined ? indexOfLargest(shares.slice(0, -1)) : pointed(y);
      const bin = y !== undefined || shares[slot] > 0 ? slotName(edges, slot, nanName) : 'none';
      return {
        facts: [
          [capitalized(xName), formatAlong(xName, x[column])],
          [y === undefined ? 'Fullest bin' : 'Bin', bin],
          ['Share', formatShare(shares[slot])],
          ...(hasLane ? [[capitalized(nanName), formatShare(shares.at(-1)!)] as const] : []),
        ],
      };
    },
  };
}
