import { compareValues, paramOf, rankRuns, resultOf, type Ranking, type RunResult } from './compare-runs.js';
import type { Params } from './logs/run-details.js';
import type { RunSummary } from './run-summary.js';

/** Of the finite values only. `std` divides by `count` − 1, as the runs are a sample of seeds: it is NaN for one. */
export interface MeanAndStd {
  readonly count: number;
  readonly mean: number;
  readonly std: number;
}

/** Runs that agree on some parameters, with each field of their `RunResult`s taken together. */
export interface RunGroup extends Readonly<Record<keyof RunResult, MeanAndStd>> {
  /** The parameters that were grouped by, less any that these runs lack. */
  readonly params: Params;
  /** Best first. */
  readonly runs: readonly RunSummary[];
}

/** The groups of runs that have the same values of the parameters `by`, best mean first. */
export function groupRuns(runs: readonly RunSummary[], by: readonly string[], ranking: Ranking): RunGroup[] {
  const members = new Map<string, RunSummary[]>();
  for (const run of rankRuns(runs, ranking)) {
    const key = JSON.stringify(by.map((name) => paramOf(run, name)?.toString()));
    if (!members.has(key)) members.set(key, []);
    members.get(key)!.push(run);
  }
  const groups = [...members.values()].map((runs): RunGroup => {
    const across = (field: keyof RunResult): MeanAndStd =>
      meanAndStd(runs.map((run) => resultOf(run, ranking)?.[field] ?? NaN));
    const params = Object.fromEntries(Object.entries(runs[0].params).filter(([name]) => by.includes(name)));
    return { params, runs, best: across('best'), step: across('step'), last: across('last') };
  });
  return groups.sort((a, b) => compareValues(a.best.mean, b.best.mean, ranking.mode));
}

// Not `moments`, which would bring the engine and its kernels into the dashboard's page for a handful of numbers.
function meanAndStd(values: readonly number[]): MeanAndStd {
  const finite = values.filter(Number.isFinite);
  const count = finite.length;
  // Summed as distances from the first, so that equal values give that very value and a std of 0.
  const mean = finite.reduce((sum, value) => sum + (value - finite[0]) / count, finite[0] ?? NaN);
  const squares = finite.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { count, mean, std: count > 1 ? Math.sqrt(squares / (count - 1)) : NaN };
}
