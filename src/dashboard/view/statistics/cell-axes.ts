// Axes whose unit is one bin or one cell.
import { linearAxis, type Axis } from '../../series/axis.js';
import { formatWithin } from '../../series/format.js';
import type { Span } from '../../series/points.js';

/** Whether the bins are equally wide, but for rounding. */
export function areEven(edges: Float64Array): boolean {
  const width = (edges[edges.length - 1] - edges[0]) / (edges.length - 1);
  return Number.isFinite(width) && edges.every((edge, bin) => Math.abs(edge - edges[0] - bin * width) <= width / 100);
}

/** An edge, with digits enough to tell it from its neighbours. What rounding has left of 0, such as 1.11e-16, is 0. */
export function formatEdge(edges: Float64Array, index: number): string {
  const gaps = [edges[index] - edges[index - 1], edges[index + 1] - edges[index]].filter(Number.isFinite);
  const gap = gaps.length > 0 ? Math.min(...gaps) : NaN;
  return Math.abs(edges[index]) < gap * 1e-12 ? '0' : formatWithin(edges[index], gap);
}

/** Labelled with round values where the edges are evenly spaced, and otherwise with edges. */
export function binAxis(edges: Float64Array, span: Span): Axis {
  const axis = linearAxis(span, { whole: true });
  const bins = edges.length - 1;
  const width = (edges[bins] - edges[0]) / bins;
  const valueAt = (bin: number): number => edges[0] + Math.max(0, Math.min(bin, bins)) * width;
  function ticks(count: number): ReturnType<Axis['ticks']> {
    if (areEven(edges)) {
      const values = linearAxis([valueAt(span[0]), valueAt(span[1])]).ticks(count);
      return values.map(({ value, label }) => ({ value: (value - edges[0]) / width, label }));
    }
    const atEdges = axis.ticks(count).filter(({ value }) => edges[value] !== undefined);
    return atEdges.map(({ value }) => ({ value, label: formatEdge(edges, value) }));
  }
  return { ...axis, ticks };
}

const LONGEST_LABEL = 14;
const SHORTEST_LABEL = 5;
/** About what one of an axis's `count` ticks has room for. */
const CHARACTERS_A_TICK = 6;

function shorten(label: string, most: number): string {
  const tail = Math.floor((most - 1) / 2);
  return label.length <= most ? label : `${label.slice(0, most - 1 - tail)}…${label.slice(-tail)}`;
}

/** Labels the middles of cells. Rows go `downward`, as those of a matrix do. */
export function cellAxis(labels: readonly string[], span: Span, downward: boolean): Axis {
  const [from, to] = span;
  const flip = (unit: number): number => (downward ? 1 - unit : unit);
  return {
    span,
    toUnit: (value) => flip((value - from) / (to - from)),
    fromUnit: (unit) => from + flip(unit) * (to - from),
    ticks(count) {
      const every = Math.ceil((to - from) / (2 * count));
      const room = Math.floor((count * CHARACTERS_A_TICK) / (to - from));
      const most = downward || room < SHORTEST_LABEL ? LONGEST_LABEL : Math.min(room + 1, 2 * LONGEST_LABEL);
      const ticks = labels.map((label, cell) => ({ value: cell + 0.5, label: shorten(label, most) }));
      return ticks.filter(({ value }, cell) => cell % every === 0 && value >= from && value <= to);
    },
  };
}
