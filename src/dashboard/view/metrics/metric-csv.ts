import {
  isKnownAt,
  isoTime,
  keptPoints,
  runsAt,
  stepsOfAny,
  TIME_OF_DAY,
  toCsv,
  type CsvRows,
  type Gap,
  type Span,
  type ThinnedPoints,
} from '../../series/index.js';
import type { Board } from '../board.js';
import type { CsvFile } from '../card.js';
import type { Overview } from '../model.js';
import { isAveraged } from '../runs/grouping.js';
import { decaysOf, EVERYTHING, isThinned, placingOf, smooth, smoothingOf } from './curves.js';
import { placingIn } from './detail.js';
import { inOrder, legendOf } from './legend.js';
import { stepNameOf, xNameOf } from './metric-scene.js';

type Gathered = ThinnedPoints & { readonly isPartial: boolean };
/** `x` is along the chart's axis. */
type Placed = Gathered & { readonly steps: readonly number[] };

const ROWS_A_PART = 100_000;
const LOST: Gap = { low: NaN, high: NaN, mean: NaN, hasNonFinite: true };

/** Every point of a span that the recording has, or else those of the overview. */
async function gather({ ask }: Board, { id, buckets }: Overview<unknown>, span: Span): Promise<Gathered> {
  const overview = (): Gathered => ({ ...keptPoints(buckets), isPartial: isThinned(buckets) });
  if (ask === undefined || !isThinned(buckets)) return overview();
  const all = { x: [] as number[], y: [] as number[], gaps: [] as (Gap | undefined)[], isPartial: false };
  try {
    for (let total = Infinity; all.x.length < total;) {
      const part = await ask({ type: 'points', id, span, skip: all.x.length });
      part.x.forEach((step, index) => {
        all.x.push(step);
        all.y.push(part.y[index]);
        all.gaps.push(step < part.lostUpTo ? LOST : undefined);
      });
      all.isPartial ||= part.isPartial;
      // The first total, as a live run may grow for ever.
      total = Math.min(total, part.total);
    }
    return all;
  } catch {
    return overview();
  }
}

async function place(board: Board, series: Overview, zoom: Span): Promise<Placed> {
  const { model, settings } = board;
  const steps = placingIn(model, series, settings.xAxis).stepsOf(zoom);
  const clock = settings.xAxis === 'step' ? undefined : model.clockOf(series.of, settings.xAxis);
  const knots = clock && (await gather(board, clock, steps));
  const { toX } = placingOf(model, series, settings.xAxis, knots);
  const { x, y, gaps, isPartial } = await gather(board, series, steps);
  return { steps: x, x: x.map(toX), y, gaps, isPartial: isPartial || knots?.isPartial === true };
}

/** The rows of one line, at the ascending `x`. They are made in parts, as there may be millions. */
interface Rows {
  readonly x: readonly number[];
  readonly isPartial: boolean;
  rowAt(index: number): CsvRows[number];
}

interface Sheet {
  readonly headings: readonly string[];
  readonly lines: readonly Rows[];
}

const AXIS_HEADINGS = { step: [], epoch: ['epoch'], time: ['seconds'] };

function runSheet(board: Board, series: readonly Overview[], all: readonly Placed[]): Sheet {
  const isTimeOfDay = xNameOf(board, series) === TIME_OF_DAY;
  const axis = isTimeOfDay ? ['time'] : AXIS_HEADINGS[board.settings.xAxis];
  const cellOf = isTimeOfDay ? isoTime : Number;
  const lines = all.map(({ x, y, steps, isPartial }, place): Rows => {
    const { stream, phase = '', name } = series[place].of;
    return { x, isPartial, rowAt: (at) => [stream, phase, name, steps[at], y[at], ...axis.map(() => cellOf(x[at]))] };
  });
  return { headings: ['stream', 'phase', 'metric', stepNameOf(series), 'value', ...axis], lines };
}

/** Has only the steps at which thinning has left the value of every run, and smooths only if it has left all. */
function groupSheet(board: Board, series: readonly Overview[], all: readonly Placed[], zoom: Span): Sheet {
  const smoothing = all.some(({ isPartial }) => isPartial) ? 0 : smoothingOf(board.settings, series);
  const spacings = all.map(({ steps }) => (steps.at(-1)! - steps[0]) / (steps.length - 1) || 0);
  const decays = decaysOf(spacings, smoothing);
  const sources = series.map(({ of }) => of);
  const groups = inOrder(board, legendOf(board, sources)).map(({ owner, members }) => {
    const runs = members.map((at) => all[at]);
    const x = stepsOfAny(runs, zoom).filter((step) => isKnownAt(runs, step));
    return { owner, members, runs, x, means: x.map((step) => runsAt(runs, step)) };
  });
  const isInterpolated = groups.some(({ means }) => means.some(({ interpolated }) => interpolated > 0));
  const lines = groups.map(({ owner, members, runs, x, means }): Rows => {
    const { phase = '', name } = sources[members[0]];
    const smoothedRuns = smoothing > 0 && members.map((at) => ({ x: all[at].x, y: smooth(all[at].y, decays[at]) }));
    function rowAt(at: number): CsvRows[number] {
      const { mean, std, count, interpolated } = means[at];
      const smoothed = smoothedRuns && runsAt(smoothedRuns, x[at]);
      const more = [...(smoothed ? [smoothed.mean, smoothed.std] : []), ...(isInterpolated ? [interpolated] : [])];
      return [owner, phase, name, x[at], mean, std, count, ...more];
    }
    return { x, isPartial: runs.some(({ isPartial }) => isPartial), rowAt };
  });
  const [xName = stepNameOf(series)] = AXIS_HEADINGS[board.settings.xAxis];
  const more = [
    ...(smoothing > 0 ? ['smoothed mean', 'smoothed std'] : []),
    ...(isInterpolated ? ['runs interpolated'] : []),
  ];
  return { headings: ['group', 'phase', 'metric', xName, 'mean', 'std', 'runs', ...more], lines };
}

/** Every point in view, or with groups their mean at every step. Thinned rows have a column that says so. */
export async function metricCsv(board: Board, series: readonly Overview[], zoom = EVERYTHING): Promise<CsvFile> {
  const all: Placed[] = [];
  // Smoothing and interpolation need the points around the zoom too.
  for (const one of series) all.push(await place(board, one, isAveraged(board) ? EVERYTHING : zoom));
  const { headings, lines } = (isAveraged(board) ? groupSheet : runSheet)(board, series, all, zoom);
  const isPartial = lines.some((line) => line.isPartial);
  const parts = [new Blob([toCsv([isPartial ? [...headings, 'thinned'] : headings])])];
  for (const { x, isPartial: isThin, rowAt } of lines) {
    const inView = [...x.keys()].filter((index) => x[index] >= zoom[0] && x[index] <= zoom[1]);
    for (let start = 0; start < inView.length; start += ROWS_A_PART) {
      const rows = inView.slice(start, start + ROWS_A_PART).map(rowAt);
      parts.push(new Blob([toCsv(isPartial ? rows.map((row) => [...row, isThin ? 'yes' : 'no']) : rows)]));
    }
  }
  return { parts, isPartial };
}
