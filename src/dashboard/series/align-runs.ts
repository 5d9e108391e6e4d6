import { between, type Points } from './buckets.js';
import { interpolate } from './points.js';

/** Several runs as one line. */
interface AlignedRuns {
  readonly x: readonly number[];
  readonly mean: readonly number[];
  /** The sample standard deviation, as runs are a sample of all seeds: NaN for one run. */
  readonly std: readonly number[];
  /** The runs that have a finite value there. */
  readonly count: readonly number[];
}

/** The steps that any run has, or about `most` of them. The ends of each run stay, as the count changes there. */
function stepsOf(runs: readonly Points[], most: number): number[] {
  const all = new Set<number>();
  for (const { x } of runs) for (const step of x) all.add(step);
  const ends = new Set(runs.flatMap(({ x }) => [x[0], x.at(-1)]));
  const stride = Math.max(1, Math.ceil(all.size / most));
  return [...all].sort((a, b) => a - b).filter((step, index) => index % stride === 0 || ends.has(step));
}

/** The mean of the runs at each step that any has. A run is interpolated between its points, never beyond its ends. */
export function alignRuns(runs: readonly Points[], most = Infinity): AlignedRuns {
  const aligned = { x: stepsOf(runs, most), mean: [] as number[], std: [] as number[], count: [] as number[] };
  for (const step of aligned.x) {
    // Plain arrays, as making an ndarray is reported as a violation under the served page's Content-Security-Policy.
    const values = runs.map((run) => interpolate(run, step) ?? NaN).filter(Number.isFinite);
    const count = values.length;
    const mean = count === 0 ? NaN : values.reduce((soFar, value, index) => between(soFar, value, 1 / (index + 1)));
    aligned.mean.push(mean);
    aligned.std.push(count < 2 ? NaN : Math.hypot(...values.map((value) => value - mean)) / Math.sqrt(count - 1));
    aligned.count.push(count);
  }
  return aligned;
}
