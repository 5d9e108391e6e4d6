// A terminal has a dozen rows and no zoom, so one value of 1e30 would press every curve onto the bottom one.
import { linearAxis, logAxis, spanOver, unionOf, type Axis, type Span } from '../../dashboard/series/index.js';
import type { Curve } from './curve.js';

/** The share of a curve's points, at either end, that may be spikes. */
const TAIL = 0.03;
/** How far the axis goes out for a spike, in heights of the usual values. */
const REACH = 2;
/** Positive values that span this ratio get a log scale. */
const LOG_RATIO = 100;

/** Where a curve begins, and what it does apart from spikes. One that diverged may have been on its way up for long. */
function usualSpan({ points: { x, y }, divergedAt = Infinity }: Curve): Span | undefined {
  const values = y.filter((value, at) => Number.isFinite(value) && x[at] < divergedAt);
  if (values.length === 0) return undefined;
  const sorted = [...values].sort((a, b) => a - b);
  if (divergedAt < Infinity) return spanOver([values[0], sorted[0], sorted[sorted.length >> 1]]);
  const tail = values.length < 8 ? 0 : Math.ceil(TAIL * values.length);
  return spanOver([values[0], values.at(-1)!, sorted[tail], sorted.at(-1 - tail)!]);
}

/** An axis that shows the course of the curves. Values far beyond that are off it. */
export function valueAxis(curves: readonly Curve[]): Axis & { readonly isLog: boolean } {
  const finiteOf = (some: readonly Curve[]): number[] => some.flatMap(({ points }) => points.y.filter(Number.isFinite));
  const all = spanOver(finiteOf(curves)) ?? [0, 1];
  const usual = unionOf(curves.map(usualSpan));
  const hasCourse = usual !== undefined && usual[0] < usual[1];
  const [low, high] = hasCourse ? usual : all;
  const isLog = all[0] > 0 && high >= LOG_RATIO * low;
  const axisOver = (span: Span): Axis => (isLog ? logAxis(span, 0) : linearAxis(span));

  const inner = axisOver([low, high]);
  const isNear = (value: number): boolean => Math.abs(inner.toUnit(value) - 0.5) <= 0.5 + REACH;
  // An explosion leaves the chart whatever room it is given.
  const staying = curves.filter((curve) => curve.divergedAt === undefined || finiteOf([curve]).every(isNear));
  const near = finiteOf(staying).filter(isNear);
  return { ...axisOver(spanOver([low, high, ...near])!), isLog };
}
