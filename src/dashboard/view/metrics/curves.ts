import { from } from 'rxjs';
import { smoothedMean } from '../../../../operators/smoothed-mean.js';
import {
  BUCKET_SIZE,
  bucketPoints,
  COUNT,
  endsOf,
  filterPoints,
  FIRST_STEP,
  interpolate,
  keptPoints,
  MEAN,
  readClock,
  spacingOf,
  stepsAround,
  totalOf,
  type Points,
  type Span,
  type ThinnedPoints,
} from '../../series/index.js';
import type { MetricSource } from '../../recording/updates.js';
import type { Model, Overview } from '../model.js';
import type { Settings, XAxis } from '../settings.js';

/** The span of a chart that is not zoomed. */
export const EVERYTHING: Span = [-Infinity, Infinity];

/** How the steps of one series lie along the x axis. */
export interface Placing {
  toX(step: number): number;
  toStep(x: number): number;
  /** Steps that enclose a span of the axis. */
  stepsOf(span: Span): Span;
}

/** `knots` are those of the series' clock, unless the axis is of steps. Time is in seconds from the run's start. */
export function placingOf(model: Model, { of, buckets }: Overview, axis: XAxis, knots: Points | undefined): Placing {
  if (axis === 'step' || knots === undefined) return { toX: (step) => step, toStep: (x) => x, stepsOf: (span) => span };
  const start = model.startOf(of.stream);
  const clock = axis === 'time' ? { x: knots.x, y: knots.y.map((time) => (time - start) / 1000) } : knots;
  const lastStep = endsOf(buckets)[1];
  const toX = (step: number): number => readClock(clock, axis, step, lastStep);
  function toStep(x: number): number {
    const beyondKnots = { x: [clock.y.at(-1)!, toX(lastStep)], y: [clock.x.at(-1)!, lastStep] };
    if (x < clock.y[0]) return clock.x[0];
    return interpolate({ x: clock.y, y: clock.x }, x) ?? interpolate(beyondKnots, x) ?? lastStep;
  }
  return { toX, toStep, stepsOf: (span) => stepsAround(clock, span) };
}

/** Whether any bucket stands for several points. */
export const isThinned = (buckets: Float64Array): boolean => totalOf(buckets, COUNT) > buckets.length / BUCKET_SIZE;

/** The smoothing of a chart of these series. */
export const smoothingOf = ({ smoothing }: Settings, series: readonly { of: MetricSource }[]): number =>
  series.some(({ of }) => of.isAlarm) ? 0 : smoothing;

/** The values through `smoothedMean`. */
export function smooth(values: readonly number[], decay: number): number[] {
  if (decay === 0) return [...values];
  const smoothed: number[] = [];
  from(values)
    .pipe(smoothedMean(decay))
    .subscribe((value) => smoothed.push(value));
  return smoothed;
}

/** Smoothing reaches equally many steps back in every line, or val_loss, logged once an epoch, would lag far behind. */
export function decaysOf(spacings: readonly number[], smoothing: number): number[] {
  const closest = Math.min(...spacings.filter((spacing) => spacing > 0));
  return spacings.map((spacing) => smoothing ** Math.max(1, Math.round(spacing / closest)));
}

/** What is drawn of one series, along the x axis. */
export interface Curves {
  readonly overview: Overview;
  readonly of: MetricSource;
  readonly placing: Placing;
  readonly raw: ThinnedPoints;
  /** The step of each raw point. */
  readonly steps: readonly number[];
  /** The mean of each bucket, smoothed. */
  readonly smoothed: Points;
  /** Of the smoothing, from one bucket to the next, which are `spacing` steps apart. */
  readonly decay: number;
  readonly spacing: number;
  readonly nonFinite: Points;
  readonly count: number;
  readonly isThinned: boolean;
  /** Whether it begins where the series does. */
  readonly isFromStart: boolean;
}

/** Takes the series of one chart together, as the smoothing of each depends on the others' spacing. */
export function curvesOf(
  series: readonly { overview: Overview; buckets: Float64Array; placing: Placing }[],
  smoothing: number,
): Curves[] {
  const spacings = series.map(({ buckets }) => spacingOf(buckets));
  const decays = decaysOf(spacings, smoothing);
  return series.map(({ overview, buckets, placing }, index) => {
    const kept = keptPoints(buckets);
    const raw = { ...kept, x: kept.x.map(placing.toX) };
    // The kept extremes are no fair sample of a bucket, so the means are what is smoothed.
    const means = bucketPoints(buckets, MEAN);
    return {
      overview,
      of: overview.of,
      placing,
      raw,
      steps: kept.x,
      smoothed: { x: means.x.map(placing.toX), y: smooth(means.y, decays[index]) },
      decay: decays[index],
      spacing: spacings[index],
      nonFinite: filterPoints(raw, (value) => !Number.isFinite(value)),
      count: totalOf(buckets, COUNT),
      isThinned: isThinned(buckets),
      isFromStart: buckets[FIRST_STEP] === overview.buckets[FIRST_STEP],
    };
  });
}
