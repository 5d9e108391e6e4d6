import { RunningMoments, sampleVariance, type Moments } from '../stats/index.js';
import type { Points } from './buckets.js';
import { interpolate } from './points.js';
import { valuesOf } from './values-of.js';

/** Several runs as one line. */
export interface AlignedRuns {
  readonly x: readonly number[];
  readonly mean: readonly number[];
  /** The sample standard deviation, as runs are a sample of all seeds: NaN for one run. */
  readonly std: readonly number[];
  /** The runs that have a finite value there. */
  readonly count: readonly number[];
}

const MOST_STEPS = 2048;

/** The mean of the runs at each step that any has. A run is interpolated between its points, never beyond its ends. */
export function alignRuns(runs: readonly Points[]): AlignedRuns {
  const steps = [...new Set(runs.flatMap(({ x }) => x))].sort((a, b) => a - b);
  const stride = Math.ceil(steps.length / MOST_STEPS);
  const x = steps.filter((_, index) => index % stride === 0 || index === steps.length - 1);

  const data = new Float64Array(runs.length * x.length);
  runs.forEach((run, row) =>
    x.forEach((step, column) => (data[row * x.length + column] = interpolate(run, step) ?? NaN)),
  );
  if (!data.some(Number.isFinite)) return { x, mean: x.map(() => NaN), std: x.map(() => NaN), count: x.map(() => 0) };
  const table = { data, shape: [runs.length, x.length] };
  const stats = new RunningMoments({ nonFinite: 'skip' }).add(table).build() as Moments;
  return {
    x,
    mean: Array.from(valuesOf(stats.mean)),
    std: Array.from(valuesOf(sampleVariance(stats)), Math.sqrt),
    count: Array.from(valuesOf(stats.counts)),
  };
}
