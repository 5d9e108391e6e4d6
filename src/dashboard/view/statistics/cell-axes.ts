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

/** Labelled with round values where the edges are evenly spaced, and otherwise with edges. Only `within` has labels. */
export function binAxis(
  edges: Float64Array,
  span: Span,
  { within = [0, edges.length - 1] as Span, whole = false } = {},
): Axis {
  const axis = linearAxis(span, { whole: true });
  const bins = edges.length - 1;
  const width = (edges[bins] - edges[0]) / bins;
  const valueAt = (bin: number): number => edges[0] + Math.max(within[0], Math.min(bin, within[1])) * width;
  function ticks(count: number): ReturnType<Axis['ticks']> {
    if (areEven(edges)) {
      const values = linearAxis([valueAt(span[0]), valueAt(span[1])], { whole }).ticks(count);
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

function sharedLength(one: string, other = ''): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

/** Names lose their middles. Those that would then look alike keep the part where they begin to differ. */
export function shortenAll(labels: readonly string[], most: number): string[] {
  const short = labels.map((label) => shorten(label, most));
  const sorted = [...labels].sort();
  return labels.map((label, at) => {
    if (short.indexOf(short[at]) === short.lastIndexOf(short[at])) return short[at];
    const place = sorted.indexOf(label);
    const shared = Math.max(sharedLength(label, sorted[place - 1]), sharedLength(label, sorted[place + 1]));
    // From the start of that word, if it is near.
    const wordStart = label.slice(0, shared).search(/[\p{L}\p{N}]*$/u);
    const from = Math.max(wordStart, shared - (most >> 1) + 1, 0);
    const rest = label.slice(from);
    return `…${rest.length < most ? rest : `${rest.slice(0, most - 2)}…`}`;
  });
}

/** Labels the middles of cells. Rows go `downward`, as those of a matrix do. The `marked` one always has its label. */
export function cellAxis(labels: readonly string[], span: Span, downward: boolean, marked = 0): Axis {
  const [from, to] = span;
  const flip = (unit: number): number => (downward ? 1 - unit : unit);
  return {
    span,
    toUnit: (value) => flip((value - from) / (to - from)),
    fromUnit: (unit) => from + flip(unit) * (to - from),
    ticks(count) {
      const every = Math.ceil((to - from) / (2 * count));
      const room = Math.floor((count * CHARACTERS_A_TICK) / (to - from));
      const across = room < SHORTEST_LABEL ? 2 * SHORTEST_LABEL : Math.min(room + 1, 2 * LONGEST_LABEL);
      const most = downward ? LONGEST_LABEL : across;
      const ticks = shortenAll(labels, most).map((label, cell) => ({ value: cell + 0.5, label }));
      return ticks.filter(({ value }, cell) => (cell - marked) % every === 0 && value >= from && value <= to);
    },
  };
}
