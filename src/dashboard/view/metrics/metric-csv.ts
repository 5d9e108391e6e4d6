import { alignRuns, keptPoints, toCsv, type CsvRows, type Points, type Span } from '../../series/index.js';
import type { Board } from '../board.js';
import type { CsvFile } from '../card.js';
import type { Overview } from '../model.js';
import { isAveraged } from '../runs/grouping.js';
import { decaysOf, EVERYTHING, isThinned, placingOf, smooth, smoothingOf } from './curves.js';
import { placingIn } from './detail.js';
import { inOrder, legendOf } from './legend.js';
import { stepNameOf } from './metric-scene.js';

type Gathered = Points & { readonly isPartial: boolean };
/** `x` is along the chart's axis. */
type Placed = Gathered & { readonly steps: readonly number[] };

const ROWS_A_PART = 100_000;

/** Every point of a span that the recording has, or else those of the overview. */
async function gather({ ask }: Board, { id, buckets }: Overview<unknown>, span: Span): Promise<Gathered> {
  const overview = (): Gathered => ({ ...keptPoints(buckets), isPartial: isThinned(buckets) });
  if (ask === undefined || !isThinned(buckets)) return overview();
  const all = { x: [] as number[], y: [] as number[], isPartial: false };
  try {
    for (let total = Infinity; all.x.length < total;) {
      const part = await ask({ type: 'points', id, span, skip: all.x.length });
      part.x.forEach((step, index) => {
        all.x.push(step);
        all.y.push(part.y[index]);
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
  const { toX } = placingOf(model, series, settings.xAxis, clock && (await gather(board, clock, steps)));
  const { x, y, isPartial } = await gather(board, series, steps);
  return { steps: x, x: x.map(toX), y, isPartial };
}

/** Every point in view, or with groups their mean at every step. Thinned rows have a column that says so. */
export async function metricCsv(board: Board, series: readonly Overview[], zoom = EVERYTHING): Promise<CsvFile> {
  const { xAxis } = board.settings;
  const smoothing = smoothingOf(board.settings, series);
  const all: Placed[] = [];
  // Smoothing and interpolation need the points around the zoom too.
  for (const one of series) all.push(await place(board, one, isAveraged(board) ? EVERYTHING : zoom));
  const isPartial = all.some((points) => points.isPartial);
  const axisHeading = { step: [], epoch: ['epoch'], time: ['seconds'] }[xAxis];
  const parts: Blob[] = [];
  const addHeadings = (headings: string[]): number =>
    parts.push(new Blob([toCsv([[...headings, ...(isPartial ? ['thinned'] : [])]])]));
  function addRows(x: readonly number[], isThin: boolean, rowAt: (index: number) => CsvRows[number]): void {
    const inView = [...x.keys()].filter((index) => x[index] >= zoom[0] && x[index] <= zoom[1]);
    for (let start = 0; start < inView.length; start += ROWS_A_PART) {
      const rows = inView.slice(start, start + ROWS_A_PART).map(rowAt);
      parts.push(new Blob([toCsv(isPartial ? rows.map((row) => [...row, isThin ? 'yes' : 'no']) : rows)]));
    }
  }

  if (!isAveraged(board)) {
    addHeadings(['stream', 'phase', 'metric', stepNameOf(series), 'value', ...axisHeading]);
    all.forEach(({ x, y, steps, isPartial }, place) => {
      const { stream, phase = '', name } = series[place].of;
      addRows(x, isPartial, (at) => [stream, phase, name, steps[at], y[at], ...axisHeading.map(() => x[at])]);
    });
    return { parts, isPartial };
  }

  const smoothedHeadings = smoothing > 0 ? ['smoothed mean', 'smoothed std'] : [];
  addHeadings([
    'group',
    'phase',
    'metric',
    axisHeading[0] ?? stepNameOf(series),
    'mean',
    'std',
    'runs',
    ...smoothedHeadings,
  ]);
  const decays = decaysOf(
    all.map(({ steps }) => (steps.at(-1)! - steps[0]) / (steps.length - 1) || 0),
    smoothing,
  );
  for (const { owner, members } of inOrder(
    board,
    legendOf(
      board,
      series.map(({ of }) => of),
    ),
  )) {
    const { phase = '', name } = series[members[0]].of;
    const { x, mean, std, count } = alignRuns(members.map((at) => all[at]));
    const smoothed =
      smoothing > 0 ? alignRuns(members.map((at) => ({ x: all[at].x, y: smooth(all[at].y, decays[at]) }))) : undefined;
    const smoothedAt = (at: number): number[] => (smoothed ? [smoothed.mean[at], smoothed.std[at]] : []);
    addRows(
      x,
      members.some((at) => all[at].isPartial),
      (at) => [owner, phase, name, x[at], mean[at], std[at], count[at], ...smoothedAt(at)],
    );
  }
  return { parts, isPartial };
}
