import {
  alignRuns,
  countOf,
  formatStep,
  formatValue,
  metricForm,
  nearestIndex,
  type Points,
} from '../../../../src/charting/index.js';
import type { Source } from '../../recording/updates.js';
import { streamColour, type Context } from '../context.js';
import type { Band, Line } from '../plot/scene.js';
import type { Curves } from './curves.js';

export interface Run extends Curves {
  readonly of: Source;
}

/** One row of a metric's legend, and its shapes. */
export interface Trace {
  readonly label: string;
  readonly colour: string;
  readonly dash: readonly number[];
  readonly runs: readonly Run[];
  readonly main: Line;
  readonly under?: Line;
  readonly band?: Band;
  /** The cells of its row, and where its dot goes. */
  read(position: number | undefined): { cells: string[]; x: number; y: number };
}

// Held-out data is always dashed, and training solid or dotted, so that a pattern means the same in every run.
const TRAINING_DASHES = [[], [2, 3], [2, 8], [2, 2, 2, 8]];
const HELD_OUT_DASHES = [
  [6, 4],
  [10, 3, 2, 3],
  [14, 6],
  [10, 3, 2, 3, 2, 3],
];
const WIDTH = 1.75;
const RAW_OPACITY = 0.22;

const formOf = ({ name, phase }: Source): string => JSON.stringify([name, phase]);
const indexAt = (points: Points, position: number | undefined): number =>
  position === undefined ? points.x.length - 1 : nearestIndex(points, position);

/** The forms of a metric, such as `loss` by batch and `val_loss` by epoch, with those of training first. */
function formsOf(runs: readonly Run[]): string[] {
  const heldOut = ({ of }: Run): number => Number(metricForm(of.name).isHeldOut);
  return [...new Set([...runs].sort((a, b) => heldOut(a) - heldOut(b)).map(({ of }) => formOf(of)))];
}

/** The pattern of a series: by its place among those of `peers` that have its stream and its kind of data. */
function dashOf(run: Run, peers: readonly Run[] = [run]): readonly number[] {
  const { isHeldOut } = metricForm(run.of.name);
  const alike = peers.filter(({ of }) => of.stream === run.of.stream && metricForm(of.name).isHeldOut === isHeldOut);
  const dashes = isHeldOut ? HELD_OUT_DASHES : TRAINING_DASHES;
  return dashes[alike.indexOf(run) % dashes.length];
}

/** Names a series by what sets it apart from the others. */
function labelOf({ stream, name, phase }: Source, all: readonly Run[], namesStream: boolean): string {
  const differs = (field: keyof Source): boolean => all.some(({ of }) => of[field] !== all[0].of[field]);
  const showsStream = namesStream && stream !== name;
  const parts = [showsStream ? stream : undefined, !showsStream || differs('name') ? name : undefined];
  return [...parts, differs('phase') ? phase : undefined].filter((part) => part !== undefined).join(' · ');
}

/** A trace for each series. Colours stand for runs, and dashes for forms; one run alone has a colour for each form. */
export function runTraces(runs: readonly Run[], context: Context): Trace[] {
  const { palette, settings } = context;
  const forms = formsOf(runs);
  const hasManyRuns = context.runs.size > 1;
  return runs.map((run) => {
    const form = forms.indexOf(formOf(run.of));
    const label = labelOf(run.of, runs, hasManyRuns);
    const place = (context.streamIndexes.get(run.of.stream) ?? 0) + form;
    const colour = hasManyRuns ? streamColour(context, run.of.stream) : palette.series[place % palette.series.length];
    const dash = hasManyRuns ? dashOf(run, runs) : dashOf(run);
    const isSmoothed = settings.smoothing > 0;
    const main = { label, colour, dash, width: WIDTH, points: isSmoothed ? run.smoothed : run.raw };
    const under = isSmoothed ? { label, colour, width: 1, opacity: RAW_OPACITY, points: run.raw } : undefined;
    function read(position: number | undefined): ReturnType<Trace['read']> {
      const index = indexAt(run.raw, position);
      const onMain = isSmoothed ? nearestIndex(run.smoothed, run.raw.x[index]) : index;
      const [x, y] = [main.points.x[onMain], main.points.y[onMain]];
      const cells = [
        formatValue(run.raw.y[index]),
        ...(isSmoothed ? [formatValue(y)] : []),
        formatStep(run.raw.x[index]),
      ];
      return { cells, x, y };
    }
    return { label, colour, dash, runs: [run], main, under, read };
  });
}

/** A trace for each form: the mean of its runs, in a band of ±1 standard deviation. */
export function meanTraces(runs: readonly Run[], { palette }: Context): Trace[] {
  return formsOf(runs).map((form, place) => {
    const members = runs.filter(({ of }) => formOf(of) === form);
    const { x, mean, std, count } = alignRuns(members.map(({ smoothed }) => smoothed));
    const label = `${labelOf(members[0].of, runs, false)} · ${countOf(members.length, 'run')}`;
    const colour = palette.series[place % palette.series.length];
    const dash = dashOf(members[0]);
    const edge = (sign: number): Points => ({ x, y: mean.map((value, index) => value + sign * std[index]) });
    const main = { label, colour, dash, width: WIDTH, points: { x, y: mean } };
    function read(position: number | undefined): ReturnType<Trace['read']> {
      const index = indexAt(main.points, position);
      const spread = count[index] > 1 ? ` ± ${formatValue(std[index])}` : '';
      const cells = [formatValue(mean[index]) + spread, formatStep(count[index]), formatStep(x[index])];
      return { cells, x: x[index], y: mean[index] };
    }
    const band = { label, colour, opacity: 0.2, low: edge(-1), high: edge(1) };
    return { label, colour, dash, runs: members, main, band, read };
  });
}
