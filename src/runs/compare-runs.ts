import type { ParamValue } from './logs/run-details.js';
import { defaultMetric, directionOf, type Mode } from './metric-names.js';
import type { RunSummary } from './run-summary.js';

/** What makes one run better than another. */
export interface Ranking {
  readonly metric: string;
  /** `undefined` where nothing tells which is better, so that no run has a best value. */
  readonly mode: Mode | undefined;
}

/** How a run did on the metric of a ranking. `best` and `step` are NaN if it has no finite value. */
export interface RunResult {
  readonly best: number;
  readonly step: number;
  readonly last: number;
}

const collator = /* @__PURE__ */ new Intl.Collator('en', { numeric: true });

/** Orders names as people do: `run-2` before `run-10`. */
export const compareNames = (a: string, b: string): number => collator.compare(a, b);

const sortedKeys = (records: readonly object[]): string[] =>
  [...new Set(records.flatMap((record) => Object.keys(record)))].sort(compareNames);

/** The metrics of any of the runs, sorted. */
export const metricNames = (runs: readonly RunSummary[]): string[] => sortedKeys(runs.map(({ metrics }) => metrics));

/** The parameters of any of the runs, sorted. */
export const paramNames = (runs: readonly Pick<RunSummary, 'params'>[]): string[] =>
  sortedKeys(runs.map(({ params }) => params));

/** `undefined` if the run lacks it, also for a name such as `constructor`. */
export const paramOf = ({ params }: Pick<RunSummary, 'params'>, name: string): ParamValue | undefined =>
  Object.hasOwn(params, name) ? params[name] : undefined;

/**
 * The parameters that are not the same in all runs, by name. They are compared as text, as some trackers keep no types.
 * A run with no parameters at all is passed over, as it would make every one differ.
 */
export function differingParams(runs: readonly Pick<RunSummary, 'params'>[]): string[] {
  const known = runs.filter(({ params }) => Object.keys(params).length > 0);
  return paramNames(known).filter((name) => new Set(known.map((run) => paramOf(run, name)?.toString())).size > 1);
}

/** Hugging Face logs `eval_loss` to TensorBoard as `eval/loss`. */
const isSameMetric = (one: string, other: string | undefined): boolean =>
  one.replace('/', '_') === other?.replace('/', '_');

/** The metric that the runs' trainer went by, or else the one that its users go by, if there is any. */
export function usualMetric(runs: readonly RunSummary[]): string | undefined {
  const tallies = new Map(metricNames(runs).map((name) => [name, { name, runs: 0, values: 0 }]));
  for (const [name, { count }] of runs.flatMap(({ metrics }) => Object.entries(metrics))) {
    tallies.get(name)!.runs++;
    tallies.get(name)!.values += count;
  }
  // Of two loggers of one metric, one may have missed the last values.
  const fullest = [...tallies.values()].sort((a, b) => b.runs - a.runs || b.values - a.values);
  const goals = [...new Set(runs.flatMap(({ goal }) => goal?.metric ?? []))];
  const validated = new Set(runs.flatMap((run) => run.validated));
  function preferredOf(some: typeof fullest): string | undefined {
    const byMeaning = new Map(some.map(({ name }) => [validated.has(name) ? `val ${name}` : name, name]));
    return byMeaning.get(defaultMetric([...byMeaning.keys()]) ?? '');
  }
  // What only one run of a sweep has would rank nothing.
  const shared = fullest[0]?.runs > 2 ? fullest.filter((tally) => tally.runs > 1 && directionOf(tally.name)) : [];
  const goal = goals.length === 1 ? fullest.find(({ name }) => isSameMetric(name, goals[0])) : undefined;
  return goal?.name ?? preferredOf(shared) ?? preferredOf(fullest);
}

/** Which is better, by the runs' trainer or else by the metric's name. */
export const modeOf = (runs: readonly RunSummary[], metric: string): Mode | undefined =>
  runs.find(({ goal }) => goal?.mode && isSameMetric(metric, goal.metric))?.goal!.mode ?? directionOf(metric);

/** `undefined` if the run never logged the metric. */
export function resultOf({ metrics }: RunSummary, { metric, mode }: Ranking): RunResult | undefined {
  if (!Object.hasOwn(metrics, metric)) return undefined;
  const { min, minStep, max, maxStep, last } = metrics[metric];
  if (mode === undefined) return { best: NaN, step: NaN, last };
  return mode === 'min' ? { best: min, step: minStep, last } : { best: max, step: maxStep, last };
}

/** For `sort`: the better value first, and NaN last. */
export function compareValues(a: number, b: number, mode: Mode | undefined): number {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  return mode === 'min' ? a - b : b - a;
}

/** Best first, and equals by name. A run that diverged keeps the place that its best value earned. */
export function rankRuns<T extends RunSummary>(runs: readonly T[], ranking: Ranking): T[] {
  const bestOf = (run: RunSummary): number => resultOf(run, ranking)?.best ?? NaN;
  return [...runs].sort((a, b) => compareValues(bestOf(a), bestOf(b), ranking.mode) || compareNames(a.run, b.run));
}
