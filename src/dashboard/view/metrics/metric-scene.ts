import {
  alignRuns,
  countUpTo,
  filterPoints,
  firstWhere,
  formatStep,
  formatValue,
  linearAxis,
  nearestIndex,
  spanOf,
  type Points,
  type Span,
} from '../../series/index.js';
import type { Board } from '../board.js';
import type { Band, Line, Scene } from '../plot/scene.js';
import { formatMeanAndStd } from '../runs/group-table.js';
import { isAveraged } from '../runs/grouping.js';
import { smoothingOf, type Curves } from './curves.js';
import { inOrder, legendOf, type LegendEntry } from './legend.js';

const RAW_OPACITY = 0.22;
const MOST_MEAN_STEPS = 2048;
/** A zoom to this few points shows each of them. */
const FEW_POINTS = 80;
const MOST_DOTS = 24;

/** The shapes of a row of the legend, and its values at a place. */
interface Trace {
  readonly lines: readonly Line[];
  readonly band?: Band;
  readonly stops: readonly number[];
  read(x: number | undefined): string[];
}

/** With no cursor, the last point in view is read. */
function indexAt(points: Pick<Points, 'x'>, x: number | undefined, zoom: Span | undefined): number {
  if (x !== undefined) return nearestIndex(points, x);
  return zoom ? Math.max(0, countUpTo(points.x, zoom[1]) - 1) : points.x.length - 1;
}

function runTrace(
  { key, colour, dash }: LegendEntry,
  curves: Curves,
  isSmoothed: boolean,
  zoom: Span | undefined,
): Trace {
  const { raw, smoothed, steps } = curves;
  const inView = zoom ? countUpTo(raw.x, zoom[1]) - firstWhere(raw.x.length, (at) => raw.x[at] >= zoom[0]) : Infinity;
  const showsPoints = !curves.isThinned && inView <= FEW_POINTS;
  const main = { key, colour, dash, hasDot: true };
  const faint = { key, colour, width: 1, opacity: RAW_OPACITY };
  // Up close, the real points are what matters, and the smoothed line is the faint one.
  const [front, back] = showsPoints || !isSmoothed ? [raw, smoothed] : [smoothed, raw];
  function read(x: number | undefined): string[] {
    const index = indexAt(raw, x, zoom);
    const value = zoom ? String(raw.y[index]) : formatValue(raw.y[index]);
    const mean = isSmoothed ? [formatValue(smoothed.y[nearestIndex(smoothed, raw.x[index])])] : [];
    return [value, ...mean, formatStep(steps[index])];
  }
  return {
    lines: [...(isSmoothed ? [{ ...faint, points: back }] : []), { ...main, points: front, showsPoints }],
    stops: raw.x,
    read,
  };
}

function meanTrace({ key, colour, dash }: LegendEntry, members: readonly Curves[], zoom: Span | undefined): Trace {
  const { x, mean, std, count } = alignRuns(
    members.map(({ smoothed }) => smoothed),
    MOST_MEAN_STEPS,
  );
  const edge = (sign: number): Points => ({ x, y: mean.map((value, index) => value + sign * std[index]) });
  function read(at: number | undefined): string[] {
    const index = indexAt({ x }, at, zoom);
    const group = { count: count[index], mean: mean[index], std: std[index] };
    return [formatMeanAndStd(group), formatStep(count[index]), formatStep(Number(x[index].toFixed(3)))];
  }
  const band = { key, colour, opacity: 0.2, low: edge(-1), high: edge(1) };
  return { lines: [{ key, colour, dash, hasDot: true, points: { x, y: mean } }], band, stops: x, read };
}

/** What the chart of a metric is made from. */
interface MetricView {
  readonly title: string;
  readonly curves: readonly Curves[];
  /** All of the x axis, of which the curves may cover only a part. */
  readonly span: Span | undefined;
  readonly zoom: Span | undefined;
  readonly isLog: boolean;
}

/** What the steps of some series are called. */
export const stepNameOf = (series: readonly { of: { isIndexed?: boolean } }[]): string =>
  series.every(({ of }) => of.isIndexed) ? 'index' : 'step';

/** A word as a heading. */
export const capitalized = (word: string): string => word[0].toUpperCase() + word.slice(1);

/** A line for each run, or a mean in its band for each group. */
export function metricScene(board: Board, { title, curves, span, zoom, isLog }: MetricView): Scene {
  const { xAxis } = board.settings;
  const smoothing = smoothingOf(board.settings, curves);
  const stepName = stepNameOf(curves);
  const xName = xAxis === 'step' ? stepName : xAxis === 'time' ? 'seconds' : xAxis;
  const legend = legendOf(
    board,
    curves.map(({ of }) => of),
  );
  const traces = legend.map((entry) => {
    const members = entry.members.map((index) => curves[index]);
    return isAveraged(board) ? meanTrace(entry, members, zoom) : runTrace(entry, members[0], smoothing > 0, zoom);
  });
  const headings = isAveraged(board)
    ? [smoothing > 0 ? 'Smoothed mean ± std' : 'Mean ± std', 'Runs', capitalized(xName)]
    : ['Value', ...(smoothing > 0 ? ['Smoothed'] : []), capitalized(stepName)];
  const offScale = ({ raw, nonFinite }: Curves): Points =>
    isLog ? filterPoints(raw, (y) => !(y > 0 && y < Infinity)) : nonFinite;
  const lines = traces.flatMap((trace) => trace.lines);
  return {
    name: `${title} by ${xName}`,
    xName,
    sharesCursor: true,
    span: span ?? spanOf(curves.map(({ raw }) => raw)) ?? [0, 1],
    stops: traces.reduce((most: readonly number[], { stops }) => (stops.length > most.length ? stops : most), []),
    xAxis: (shown) => linearAxis(shown, { whole: xAxis === 'step' }),
    isLog,
    lines: [
      ...lines.filter(({ hasDot }) => !hasDot),
      ...lines.filter(({ hasDot }) => hasDot).map((line) => ({ ...line, hasDot: traces.length <= MOST_DOTS })),
    ],
    bands: traces.flatMap(({ band }) => band ?? []),
    marks: legend.flatMap(({ colour, members }) =>
      members.map((index) => ({ colour, points: offScale(curves[index]) })),
    ),
    read: (place) => ({
      headings: ['', ...headings],
      rows: inOrder(
        board,
        legend.map(({ key, owner, label, colour, dash }, index) => ({
          owner,
          key,
          colour,
          dash,
          cells: [label, ...traces[index].read(place?.x)],
        })),
      ),
    }),
  };
}
