// Several runs as one line. Thinning keeps other steps of each run, so their mean is known at some steps alone.
import { between, type Points, type ThinnedPoints } from './buckets.js';
import { countUpTo, firstWhere, type Span } from './points.js';

/** Some runs at one step. A run is interpolated between two points that it logged in turn, never beyond its ends. */
export interface RunsAtStep {
  /** The runs that reach the step, and those of them that have a finite value there. */
  readonly runs: number;
  readonly count: number;
  readonly mean: number;
  /** The sample standard deviation, as runs are a sample of all seeds: NaN for one run. */
  readonly std: number;
  /** How many of `count` logged no value at this very step. */
  readonly interpolated: number;
  /** Set if thinning has left out a run's value. `count`, `mean` and `std` are then estimates, fit only for drawing. */
  readonly bounds?: { readonly mean: Span; readonly count: Span };
}

const meanOf = (values: readonly number[]): number =>
  values.length === 0 ? NaN : values.reduce((soFar, value, index) => between(soFar, value, 1 / (index + 1)));

/** The mean of the runs at a step, or the range that it lies in. */
export function runsAt(all: readonly ThinnedPoints[], step: number): RunsAtStep {
  // Plain arrays, as making an ndarray is reported as a violation under the served page's Content-Security-Policy.
  const values: number[] = [];
  const lows: number[] = [];
  const highs: number[] = [];
  let [runs, interpolated, thinned, unsure] = [0, 0, 0, 0];
  for (const { x, y, gaps } of all) {
    const before = countUpTo(x, step) - 1;
    const isLogged = x[before] === step;
    if (!isLogged && (before < 0 || before === x.length - 1)) continue;
    runs++;
    const gap = isLogged ? undefined : gaps?.[before];
    const share = (step - x[before]) / (x[before + 1] - x[before]);
    const value = isLogged ? y[before] : gap ? gap.mean : between(y[before], y[before + 1], share);
    if (!Number.isFinite(value)) continue;
    values.push(value);
    lows.push(gap?.low ?? value);
    highs.push(gap?.high ?? value);
    if (gap) thinned++;
    else if (!isLogged) interpolated++;
    if (gap?.hasNonFinite) unsure++;
  }
  const count = values.length;
  const mean = meanOf(values);
  const std = count < 2 ? NaN : Math.hypot(...values.map((value) => value - mean)) / Math.sqrt(count - 1);
  if (thinned === 0) return { runs, count, mean, std, interpolated };
  const range: Span = unsure > 0 ? [Math.min(...lows), Math.max(...highs)] : [meanOf(lows), meanOf(highs)];
  return { runs, count, mean, std, interpolated, bounds: { mean: range, count: [count - unsure, count] } };
}

/** Whether thinning has left every run's value at a step. */
export const isKnownAt = (runs: readonly ThinnedPoints[], step: number): boolean =>
  runs.every(({ x, gaps }) => {
    const before = countUpTo(x, step) - 1;
    return x[before] === step || gaps?.[before] === undefined;
  });

/** The indexes of the ascending values in a span, and of one more on either side, so that a line reaches both edges. */
function around(values: readonly number[], [from, to]: Span): [start: number, end: number] {
  const start = firstWhere(values.length, (index) => values[index] >= from);
  return [Math.max(0, start - 1), Math.min(values.length, countUpTo(values, to) + 1)];
}

/** The steps that any run has in a span, and the next on either side. */
export function stepsOfAny(runs: readonly Points[], span: Span): number[] {
  const steps = new Set<number>();
  for (const { x } of runs) for (const step of x.slice(...around(x, span))) steps.add(step);
  const all = [...Float64Array.from(steps).sort()];
  // Further out, the points of some runs may not be at hand.
  return all.slice(...around(all, span));
}

/**
 * About `most` of those steps. Of each stretch there stay one at which the mean is known, and those at which a run
 * stands out most above and below its neighbours. The ends of each run stay too, as the count changes there.
 */
export function stepsToDraw(runs: readonly ThinnedPoints[], span: Span, most: number): number[] {
  const all = stepsOfAny(runs, span);
  if (all.length <= most) return all;
  const stride = Math.ceil((3 * all.length) / most);
  const starts = all.filter((_, index) => index % stride === 0);
  const kept = new Set([all.at(-1)!, all[0], ...runs.flatMap(({ x }) => [x[0], x.at(-1)!])]);
  const stretches = starts.map((step, place) => {
    const steps = all.slice(place * stride, (place + 1) * stride);
    kept.add(steps.find((one) => isKnownAt(runs, one)) ?? step);
    return { rise: 0, riseAt: step, fall: 0, fallAt: step };
  });
  for (const { x, y } of runs) {
    for (let index = countUpTo(x, all.at(-1)!) - 1; x[index] >= all[0]; index--) {
      const stretch = stretches[countUpTo(starts, x[index]) - 1];
      const rise = y[index] - between(y[index - 1], y[index + 1], 0.5);
      if (rise > stretch.rise) [stretch.rise, stretch.riseAt] = [rise, x[index]];
      if (rise < stretch.fall) [stretch.fall, stretch.fallAt] = [rise, x[index]];
    }
  }
  for (const { riseAt, fallAt } of stretches) kept.add(riseAt).add(fallAt);
  return all.filter((step) => kept.has(step));
}
