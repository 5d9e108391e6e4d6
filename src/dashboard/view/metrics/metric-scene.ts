import {
  capitalized,
  filterPoints,
  formatStep,
  formatValue,
  linearAxis,
  spanOf,
  TIME_OF_DAY,
  type Points,
  type Span,
} from '../../series/index.js';
import type { MetricSource } from '../../recording/updates.js';
import type { Board } from '../board.js';
import type { Readout, Scene } from '../plot/scene.js';
import { isAveraged } from '../runs/grouping.js';
import { areServices } from '../services.js';
import { EVERYTHING, smoothingOf, type Curves } from './curves.js';
import { askPointsAt } from './detail.js';
import { groupTrace } from './group-trace.js';
import { inOrder, legendOf } from './legend.js';
import { scaleOf } from './off-scale.js';
import { runTrace } from './run-trace.js';
import type { Trace } from './trace.js';

const MOST_DOTS = 24;
/** Smoothing that lacks less than this share of its weight is right in every digit that is shown. */
const NEGLIGIBLE_WEIGHT = 1e-5;

/** What the chart of a metric is made from. */
interface MetricView {
  readonly title: string;
  readonly curves: readonly Curves[];
  /** All of the x axis, of which the curves may cover only a part. */
  readonly span: Span | undefined;
  readonly zoom: Span | undefined;
  readonly isLog: boolean;
}

/** A scene with what its card has to remark on. */
export interface MetricScene extends Scene {
  /** The rows that go beyond the y axis, and how far. */
  readonly offScale: readonly string[];
  readonly isInterpolated: boolean;
}

/** What the steps of some series are called. */
export const stepNameOf = (series: readonly { of: { isIndexed?: boolean } }[]): string =>
  series.every(({ of }) => of.isIndexed) ? 'index' : 'step';

/** What the x axis of their chart is called. */
export function xNameOf({ model, settings: { xAxis } }: Board, series: readonly { of: MetricSource }[]): string {
  if (xAxis !== 'time') return xAxis === 'step' ? stepNameOf(series) : xAxis;
  return areServices(
    model,
    series.map(({ of }) => of),
  )
    ? TIME_OF_DAY
    : 'seconds';
}

/** Without every earlier point there is no `smoothedMean` at a step, so the heading then says what the mean is of. */
function smoothedHeading(curves: readonly Curves[], [from]: Span): string {
  const isInFull = ({ isThinned, isFromStart, decay, raw }: Curves): boolean =>
    !isThinned && (isFromStart || decay ** raw.x.filter((x) => x < from).length < NEGLIGIBLE_WEIGHT);
  if (curves.every(isInFull)) return 'Smoothed';
  const steps = Math.max(...curves.map((one) => (isInFull(one) ? 0 : one.spacing / (1 - one.decay) || one.count)));
  return `~${formatStep(Number(steps.toPrecision(2)))}-step mean`;
}

/** The legend. Where it has only a range, the values are looked up. */
function readoutAt(
  board: Board,
  headings: readonly string[],
  traces: readonly Trace[],
  curves: readonly Curves[],
  x: number | undefined,
): Readout {
  const readings = traces.map((trace) => ({ ...trace.entry, ...trace.read(x) }));
  const readoutOf = (some: typeof readings): Readout => ({
    headings,
    rows: inOrder(board, some).map(({ key, colour, dash, label, cells }) => ({
      key,
      colour,
      dash,
      cells: [label, ...cells],
    })),
  });
  const wanted = readings.flatMap(({ members, inexact }) =>
    inexact ? members.map((index) => [curves[index], inexact.x] as const) : [],
  );
  if (wanted.length === 0) return readoutOf(readings);
  async function refine(): Promise<Readout> {
    const finer = await askPointsAt(board.ask, wanted);
    return readoutOf(
      readings.map((reading) => ({
        ...reading,
        cells: reading.inexact?.cellsBy(reading.members.map((index) => finer.get(curves[index])!)) ?? reading.cells,
      })),
    );
  }
  return { ...readoutOf(readings), refine };
}

/** A line for each run, or a mean in its band for each group. */
export function metricScene(board: Board, view: MetricView): MetricScene {
  const { title, curves, span, zoom, isLog } = view;
  const { xAxis } = board.settings;
  const isSmoothed = smoothingOf(board.settings, curves) > 0;
  const xName = xNameOf(board, curves);
  const isTimeOfDay = xName === TIME_OF_DAY;
  const legend = legendOf(
    board,
    curves.map(({ of }) => of),
  );
  const traces = legend.map((entry) => {
    const members = entry.members.map((index) => curves[index]);
    return isAveraged(board)
      ? groupTrace(entry, members, isSmoothed, zoom)
      : runTrace(entry, members[0], isSmoothed, zoom, isTimeOfDay);
  });
  const smoothed = isSmoothed ? [smoothedHeading(curves, zoom ?? EVERYTHING)] : [];
  const headings = isAveraged(board)
    ? ['', 'Mean ± std', 'Runs', capitalized(xName)]
    : ['', 'Value', ...smoothed, isTimeOfDay ? 'Time' : capitalized(stepNameOf(curves))];
  const scale = scaleOf(board, traces, curves, zoom ?? EVERYTHING, isLog);
  const beyond = [...(scale?.beyond ?? [])];
  const placeless = ({ raw, nonFinite }: Curves): Points =>
    isLog ? filterPoints(raw, (y) => !(y > 0 && y < Infinity)) : nonFinite;
  const lines = traces.flatMap((trace) => trace.lines);
  return {
    name: `${title} by ${xName}`,
    xName,
    sharesCursor: true,
    span: span ?? spanOf(curves.map(({ raw }) => raw)) ?? [0, 1],
    stops: traces.reduce((most: readonly number[], { stops }) => (stops.length > most.length ? stops : most), []),
    xAxis: (shown) => linearAxis(shown, { whole: xAxis === 'step' }),
    yExtent: scale?.extent,
    isLog,
    lines: [
      ...lines.filter(({ hasDot }) => !hasDot),
      ...lines.filter(({ hasDot }) => hasDot).map((line) => ({ ...line, hasDot: traces.length <= MOST_DOTS })),
    ],
    // That of a group which has exploded would fill the plot.
    bands: traces.flatMap((trace) => (trace.band && !scale?.beyond.has(trace) ? trace.band : [])),
    marks: [
      ...legend.flatMap(({ colour, members }) =>
        members.map((index) => ({ colour, points: placeless(curves[index]) })),
      ),
      ...beyond.map(([{ entry, raw }]) => ({ colour: entry.colour, points: filterPoints(raw, Number.isFinite) })),
    ],
    spiky: traces.map(({ raw }) => raw),
    offScale: beyond.map(([{ entry }, furthest]) => `${entry.label} (to ${formatValue(furthest)})`),
    isInterpolated: traces.some(({ isInterpolated }) => isInterpolated),
    atRest: zoom ? 'Last values in view' : 'Last values',
    read: (place) => readoutAt(board, headings, traces, curves, place?.x),
  };
}
