import { divergenceOf, LossWatch, type Divergence } from './divergence.js';
import type { ByMetric } from './log-summary.js';
import type { Params, RunFacts } from './logs/run-details.js';
import { isHeldOut, splitOf } from './metric-names.js';

/** One metric of one run. `count` and `last` take in non-finite values. The rest leave them out, and are NaN if all are. */
export interface MetricSummary {
  readonly count: number;
  readonly last: number;
  readonly min: number;
  /** The step at which `min` was first reached. */
  readonly minStep: number;
  readonly max: number;
  readonly maxStep: number;
}

/** What the values of a run come to. */
export interface RunValues {
  readonly diverged: Divergence | null;
  readonly metrics: Readonly<Record<string, MetricSummary>>;
  /** The metrics that only their phase shows to be of validation, as MMEngine's are. */
  readonly validated: readonly string[];
}

/** All that a ranking knows of a run. */
export interface RunSummary extends RunValues, Pick<RunFacts, 'goal'> {
  readonly run: string;
  readonly params: Params;
}

/** Gathers a `MetricSummary` in constant memory. */
export class MetricSummarizer {
  readonly summary = { count: 0, last: NaN, min: NaN, minStep: NaN, max: NaN, maxStep: NaN };
  readonly watch = new LossWatch();

  add(step: number, value: number): void {
    const { summary } = this;
    summary.count++;
    summary.last = value;
    this.watch.add(step, value);
    if (!Number.isFinite(value)) return;
    // Negated, so that the first finite value replaces the NaN.
    if (!(value >= summary.min)) {
      summary.min = value;
      summary.minStep = step;
    }
    if (!(value <= summary.max)) {
      summary.max = value;
      summary.maxStep = step;
    }
  }
}

/**
 * A metric that has several phases in any of the runs is named `phase/name` in all of them, so that a run that ended
 * before its first validation still has the others' `train/loss`.
 */
export function summarizeRuns(runs: readonly ByMetric<MetricSummarizer>[]): RunValues[] {
  const phased = new Set(runs.flatMap((run) => [...run].flatMap(([name, phases]) => (phases.size > 1 ? name : []))));
  return runs.map((run) => {
    function nameOf(name: string, phase: string | undefined): string {
      if (phase === undefined || !phased.has(name)) return name;
      // The log may have a metric of that very name as well.
      return run.has(`${phase}/${name}`) ? `${name} (${phase})` : `${phase}/${name}`;
    }
    const series = [...run].flatMap(([name, phases]) =>
      Array.from(phases, ([phase, summarizer]) => ({ metric: nameOf(name, phase), phase, ...summarizer })),
    );
    return {
      diverged: divergenceOf(series.map(({ metric, watch }) => [metric, watch])),
      validated: series.flatMap(({ metric, phase = '' }) =>
        splitOf(phase) === 'held out' && !isHeldOut(metric) ? metric : [],
      ),
      metrics: Object.fromEntries(series.map(({ metric, summary }) => [metric, { ...summary }])),
    };
  });
}
