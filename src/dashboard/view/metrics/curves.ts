import { from } from 'rxjs';
import { smoothedMean } from '../../../../operators/smoothed-mean.js';
import {
  BUCKET_SIZE,
  bucketPoints,
  COUNT,
  endsOf,
  filterPoints,
  FINITE_COUNT,
  keptPoints,
  MEAN,
  readClock,
  spacingOf,
  stepsAround,
  totalOf,
  type Points,
  type Span,
} from '../../series/index.js';
import type { MetricSource } from '../../recording/updates.js';
import type { Model, Overview } from '../model.js';
import type { Settings, XAxis } from '../settings.js';

/** The span of a chart that is not zoomed. */
export const EVERYTHING: Span = [-Infinity, Infinity];

/** How the steps of one series lie along the x axis. */
export interface Placing {
  toX(step: number): number;
  /** Steps that enclose a span of the axis. */
  stepsOf(span: Span): Span;
}

/** `knots` are those of the series' clock, unless the axis is of steps. Time is in seconds from the run's start. */
export function placingOf(model: Model, { of, buckets }: Overview, axis: XAxis, knots: Points | undefined): Placing {
  if (axis === 'step' || knots === undefined) return { toX: (step) => step, stepsOf: (span) => span };
  const start = model.startOf(of.stream);
  const clock = axis === 'time' ? { x: knots.x, y: knots.y.map((time) => (time - start) / 1000) } : knots;
  const lastStep = endsOf(buckets)[1];
  return { toX: (step) => readClock(clock, axis, step, lastStep), stepsOf: (span) => stepsAround(clock, span) };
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
  readonly of: MetricSource;
  readonly raw: Points;
  /** The step of each raw point. */
  readonly steps: readonly number[];
  /** The mean of each bucket, smoothed. */
  readonly smoothed: Points;
  readonly nonFinite: Points;
  readonly count: number;
  readonly nonFiniteCount: number;
  readonly isThinned: boolean;
}

/** Takes the series of one chart together, as the smoothing of each depends on the others' spacing. */
export function curvesOf(
  series: readonly { of: MetricSource; buckets: Float64Array; placing: Placing }[],
  smoothing: number,
): Curves[] {
  const decays = decaysOf(
    series.map(({ buckets }) => spacingOf(buckets)),
    smoothing,
  );
  return series.map(({ of, buckets, placing }, index) => {
    const kept = keptPoints(buckets);
    const raw = { x: kept.x.map(placing.toX), y: kept.y };
    // The kept extremes are no fair sample of a bucket, so the means are what is smoothed.
    const means = bucketPoints(buckets, MEAN);
    const count = totalOf(buckets, COUNT);
    return {
      of,
      raw,
      steps: kept.x,
      smoothed: { x: means.x.map(placing.toX), y: smooth(means.y, decays[index]) },
      nonFinite: filterPoints(raw, (value) => !Number.isFinite(value)),
      count,
      nonFiniteCount: count - totalOf(buckets, FINITE_COUNT),
      isThinned: isThinned(buckets),
    };
  });
}
