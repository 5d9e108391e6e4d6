import {
  formatStep,
  formatWithin,
  runsAt,
  stepsToDraw,
  type Points,
  type RunsAtStep,
  type Span,
} from '../../series/index.js';
import { formatMeanAndStd } from '../runs/group-table.js';
import { EVERYTHING, type Curves } from './curves.js';
import type { LegendEntry } from './legend.js';
import { indexAt, RAW_OPACITY, type Reading, type Trace } from './trace.js';

const MOST_STEPS = 1536;
/** A step whose mean is known is read in place of a nearer one that has only a range, within this share of the line. */
const PULL_OF_KNOWN = 0.01;
/** The arrow keys go by the steps whose mean is known, if there are this many. */
const ENOUGH_STOPS = 48;

/** Marks a mean in which a run is interpolated. */
export const INTERPOLATED = '≈';

function meanText(at: RunsAtStep): string {
  if (at.bounds === undefined) return (at.interpolated > 0 ? `${INTERPOLATED} ` : '') + formatMeanAndStd(at);
  const [low, high] = at.bounds.mean;
  return `${formatWithin(low, high - low)} to ${formatWithin(high, high - low)}`;
}

function countText({ runs, count, bounds }: RunsAtStep): string {
  if (bounds && bounds.count[0] < count) return bounds.count.map(formatStep).join(' to ');
  return count < runs ? `${formatStep(count)} of ${formatStep(runs)}` : formatStep(count);
}

function meanOf(runs: readonly Points[], zoom = EVERYTHING): { line: Points; means: RunsAtStep[] } {
  const x = stepsToDraw(runs, zoom, MOST_STEPS);
  const means = x.map((step) => runsAt(runs, step));
  return { line: { x, y: means.map(({ mean }) => mean) }, means };
}

/** The mean of some series in its band. What is read is their raw mean at that very step, or else a range around it. */
export function groupTrace(
  entry: LegendEntry,
  members: readonly Curves[],
  isSmoothed: boolean,
  zoom: Span | undefined,
): Trace {
  const { key, colour, dash } = entry;
  const raw = meanOf(
    members.map((member) => member.raw),
    zoom,
  );
  const front = isSmoothed
    ? meanOf(
        members.map(({ smoothed }) => smoothed),
        zoom,
      )
    : raw;
  const edge = (sign: number): Points => ({
    x: front.line.x,
    y: front.means.map(({ mean, std }) => mean + sign * std),
  });
  const steps = raw.line.x;
  const known = steps.filter((_, index) => raw.means[index].bounds === undefined);
  const pull = PULL_OF_KNOWN * (steps.at(-1)! - steps[0]);

  function stepNear(x: number | undefined): number {
    const nearest = steps[indexAt(steps, x, zoom)];
    const nearestKnown = known[indexAt(known, x, zoom)];
    // The cursor is on a step itself only where it has been put there, as on a spike.
    return nearest !== x && Math.abs(nearestKnown - nearest) <= pull ? nearestKnown : nearest;
  }

  function read(x: number | undefined): Reading {
    const step = stepNear(x);
    const at = raw.means[indexAt(steps, step, zoom)];
    const cellsOf = (group: RunsAtStep): string[] => [
      meanText(group),
      countText(group),
      formatStep(Number(step.toFixed(3))),
    ];
    function cellsBy(finer: readonly Points[]): string[] {
      const exact = runsAt(finer, step);
      return cellsOf(exact.runs === at.runs ? exact : at);
    }
    return { cells: cellsOf(at), inexact: at.bounds && { x: step, cellsBy } };
  }

  const behind = isSmoothed ? [{ key, colour, width: 1, opacity: RAW_OPACITY, points: raw.line }] : [];
  return {
    entry,
    raw: raw.line,
    lines: [...behind, { key, colour, dash, hasDot: true, points: front.line }],
    band: { key, colour, opacity: 0.2, low: edge(-1), high: edge(1) },
    stops: known.length >= ENOUGH_STOPS ? known : steps,
    isInterpolated: raw.means.some(({ interpolated }) => interpolated > 0),
    read,
  };
}
