import { between, type Points } from './buckets.js';
import { interpolate } from './points.js';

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

  // Plain arrays, as making an ndarray is reported as a violation under the served page's Content-Security-Policy.
  const columns = x.map((step) => runs.map((run) => interpolate(run, step) ?? NaN).filter(Number.isFinite));
  const mean = columns.map((values) =>
    values.length === 0 ? NaN : values.reduce((soFar, value, index) => between(soFar, value, 1 / (index + 1))),
  );
  const std = columns.map((values, index) =>
    values.length < 2 ? NaN : Math.hypot(...values.map((value) => value - mean[index])) / Math.sqrt(values.length - 1),
  );
  return { x, mean, std, count: columns.map(({ length }) => length) };
}
