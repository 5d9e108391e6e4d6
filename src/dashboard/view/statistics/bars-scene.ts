import { areEven, binAxis } from './cell-axes.js';
import {
  formatShare,
  formatValue,
  indexOfLargest,
  linearAxis,
  nearestIndex,
  type Axis,
  type Span,
} from '../../series/index.js';
import { slotsOf, type BarsPanel } from '../../statistics/panels.js';
import type { Palette } from '../palette.js';
import type { Scene } from '../plot/scene.js';
import { describeNan, describeOverflow, sharesOf, slotName, totalOf, wholeSlotName } from './slots.js';

/** The bar of NaN stands off from the others by this share of their width. */
const NAN_GAP = 0.14;

/** The warnings under a histogram. Missing cells are no fault, and its card has their share. */
export function describeBars({ bins, nanName }: BarsPanel): (string | false | undefined)[] {
  const slots = slotsOf(bins);
  return [
    totalOf(slots.slice(0, -1)) === 0 && 'No finite values',
    describeOverflow(bins.edges, slots),
    nanName !== 'missing' && describeNan(slots, nanName),
  ];
}

/** In bins from the first edge. */
function spanInBins(edges: Float64Array, common: Span | undefined): Span {
  const bins = edges.length - 1;
  if (common === undefined || !areEven(edges)) return [0, bins];
  const [from, to] = common.map((value) => (bins * (value - edges[0])) / (edges[bins] - edges[0]));
  return [Math.min(from, 0), Math.max(to, bins)];
}

/**
 * Bins are drawn equally wide, so that edges which grow by a factor read well too. Overflow is a bar at either end, and
 * NaN one that stands apart. `common` is a scale that it shares with other histograms.
 */
export function barsScene(name: string, panel: BarsPanel, palette: Palette, common?: Span): Scene {
  const { bins, reference, nanName, isWhole, sides = ['', ''] } = panel;
  const { edges } = bins;
  // A whole number stands under the middle of its bar.
  const drawnEdges = isWhole ? edges.map((edge) => edge - 0.5) : edges;
  const nameOf = isWhole ? wholeSlotName : slotName;
  const present = reference ? sharesOf(slotsOf(bins)) : slotsOf(bins);
  const before = reference && sharesOf(slotsOf(reference));
  const nanSlot = present.length - 1;
  const isOutside = (slot: number): boolean => slot === 0 || slot >= edges.length;
  const used = [...present.keys()].filter((slot) => !isOutside(slot) || present[slot] > 0 || (before?.[slot] ?? 0) > 0);
  const hasValues = [bins, reference].some((side) => side && totalOf(slotsOf(side).slice(0, -1)) > 0);
  const values = spanInBins(drawnEdges, hasValues ? common : undefined);
  const gap = NAN_GAP * (values[1] - values[0]);
  const x = present.map((_, slot) => (slot === nanSlot ? values[1] + Math.max(2, gap) : slot - 1));
  const end = used.at(-1) === nanSlot ? x[nanSlot] + 1 + gap / 3 : Math.max(values[1], x[used.at(-1)!] + 1);
  const stops = used.map((slot) => x[slot] + 0.5);
  const { accent, bad, muted, text } = palette.page;
  const barsOf = (outside: boolean): number[] =>
    present.map((count, slot) => (isOutside(slot) === outside ? count : 0));

  function xAxis(span: Span): Axis {
    const axis = binAxis(drawnEdges, span, { within: values, whole: isWhole && !common });
    const showsNan = used.at(-1) === nanSlot && stops.at(-1)! <= span[1];
    const nanTick = showsNan ? [{ value: stops.at(-1)!, label: nanName, isNeeded: true }] : [];
    // A number next to that label would touch it.
    const isClear = ({ value }: { value: number }): boolean =>
      hasValues && nanTick.every((tick) => tick.value - value > 1.25 * gap);
    return {
      ...axis,
      ticks: (count) => [...axis.ticks(count).filter(isClear), ...nanTick],
    };
  }
  const outlineOf = (slots: readonly number[]): { x: number[]; y: number[] } => ({
    x: [x[slots[0]], ...slots.flatMap((slot) => [x[slot], x[slot] + 1]), x[slots.at(-1)!] + 1],
    y: [0, ...slots.flatMap((slot) => [before![slot], before![slot]]), 0],
  });
  const outlines = before ? [used.filter((slot) => slot < nanSlot), ...(before[nanSlot] > 0 ? [[nanSlot]] : [])] : [];
  const shareAxis = (): Axis => {
    const axis = linearAxis([0, 1.06 * Math.max(...present, ...before!) || 1]);
    return { ...axis, ticks: (count) => axis.ticks(count).map(({ value }) => ({ value, label: formatShare(value) })) };
  };
  return {
    name: `${name} by bin`,
    xName: 'bin',
    span: [Math.min(values[0], x[used[0]]), end],
    stops,
    xAxis,
    yAxis: before && shareAxis(),
    bars: [
      { colour: accent, points: { x, y: barsOf(false) } },
      { colour: bad, points: { x, y: barsOf(true) } },
    ],
    bands: outlines.map(outlineOf).map((high) => ({
      key: sides[0],
      high,
      low: { x: high.x, y: high.y.map(() => 0) },
      colour: muted,
      opacity: 0.25,
    })),
    lines: outlines.map((slots) => ({ key: sides[0], points: outlineOf(slots), colour: text, width: 1.25 })),
    read(place) {
      const notable = indexOfLargest(present.map((count, slot) => Math.abs(count - (before?.[slot] ?? 0))));
      const slot = place ? used[nearestIndex({ x: stops }, place.x)] : notable;
      const bin = place || present[slot] !== (before?.[slot] ?? 0) ? nameOf(edges, slot, nanName) : 'none';
      if (!before) {
        const share = formatShare(sharesOf(present)[slot]);
        return {
          facts: [
            [place ? 'Bin' : 'Fullest bin', bin],
            ['Count', formatValue(present[slot])],
            ['Share', share],
          ],
        };
      }
      const rows = [before, present].map((shares, side) => ({
        key: sides[side],
        colour: [text, accent][side],
        cells: [sides[side], bin, bin === 'none' ? '' : formatShare(shares[slot])],
      }));
      return { headings: ['', place ? 'Bin' : 'Bin that changed most', 'Share'], rows };
    },
  };
}
