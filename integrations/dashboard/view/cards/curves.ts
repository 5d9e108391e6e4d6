import { from } from 'rxjs';
import { smoothedMean } from '../../../../operators/smoothed-mean.js';
import {
  BUCKET_SIZE,
  bucketPoints,
  COUNT,
  filterPoints,
  FINITE_COUNT,
  keptPoints,
  MEAN,
  totalOf,
  type Points,
} from '../../../../src/charting/index.js';

/** What is drawn of one series. */
export interface Curves {
  readonly raw: Points;
  /** The mean of each bucket, smoothed. */
  readonly smoothed: Points;
  readonly nonFinite: Points;
  readonly count: number;
  readonly nonFiniteCount: number;
  readonly isThinned: boolean;
}

const cache = /* @__PURE__ */ new WeakMap<Float64Array, { smoothing: number; curves: Curves }>();

export function curvesOf(buckets: Float64Array, smoothing: number): Curves {
  const cached = cache.get(buckets);
  if (cached?.smoothing === smoothing) return cached.curves;
  const raw = cached?.curves.raw ?? keptPoints(buckets);
  // The kept extremes are no fair sample of a bucket, so the means are what is smoothed.
  const means = bucketPoints(buckets, MEAN);
  const y: number[] = [];
  from(means.y)
    .pipe(smoothedMean(smoothing))
    .subscribe((value) => y.push(value));
  const count = totalOf(buckets, COUNT);
  const curves = {
    raw,
    smoothed: { x: means.x, y },
    nonFinite: filterPoints(raw, (value) => !Number.isFinite(value)),
    count,
    nonFiniteCount: count - totalOf(buckets, FINITE_COUNT),
    isThinned: count > buckets.length / BUCKET_SIZE,
  };
  cache.set(buckets, { smoothing, curves });
  return curves;
}
