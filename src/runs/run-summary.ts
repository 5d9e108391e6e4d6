import type { Params, ParamValue } from './logs/run-details.js';
import { LogSummary } from './log-summary.js';
import { isLoss } from './metric-names.js';
import { MetricSummarizer, type MetricSummary } from './metric-summary.js';

export type { Params, ParamValue };

/** The loss that diverged first, and where. */
interface Divergence {
  readonly metric: string;
  readonly step: number;
}

/** All that a comparison knows of a run. */
export interface RunSummary {
  readonly run: string;
  readonly params: Params;
  /** The first step at which any loss diverged. */
  readonly diverged: Divergence | null;
  readonly metrics: Readonly<Record<string, MetricSummary>>;
}

/** A run whose entries have all been added to its `log`. */
export interface LoggedRun {
  readonly run: string;
  readonly params: Params;
  readonly log: LogSummary<MetricSummarizer>;
}

/** Add the entries of a run to it, and give it to `summarizeRuns`. */
export const createRunLog = (): LogSummary<MetricSummarizer> => new LogSummary(() => new MetricSummarizer());

/**
 * A metric that has several phases in any of the runs is named `phase/name` in all of them, so that a run that ended
 * before its first validation still has the others' `train/loss`.
 */
export function summarizeRuns(runs: readonly LoggedRun[]): RunSummary[] {
  const phasedNames = new Set<string>();
  for (const { log } of runs) {
    for (const [name, phases] of log.metrics) if (phases.size > 1) phasedNames.add(name);
  }
  return runs.map((run) => summarizeRun(run, phasedNames));
}

function summarizeRun({ run, params, log }: LoggedRun, phasedNames: ReadonlySet<string>): RunSummary {
  const metrics: [string, MetricSummary][] = [];
  let diverged: Divergence | null = null;
  let divergedResult: Divergence | null = null;
  for (const [name, phases] of log.metrics) {
    for (const [phase, summarizer] of phases) {
      let metric = phase !== undefined && phasedNames.has(name) ? `${phase}/${name}` : name;
      // The log may have a metric of that very name as well.
      if (metric !== name && log.metrics.has(metric)) metric = `${name} (${phase})`;
      const summary = summarizer.summary();
      metrics.push([metric, summary]);
      const step = isLoss(name) ? summarizer.divergedAt : undefined;
      if (step === undefined) continue;
      // PyTorch's `add_hparams` logs a final result at step 0, which does not say when the run went wrong.
      if (step === 0 && summary.count === 1) divergedResult = earlierOf({ metric, step }, divergedResult);
      else diverged = earlierOf({ metric, step }, diverged);
    }
  }
  return { run, params, diverged: diverged ?? divergedResult, metrics: Object.fromEntries(metrics) };
}

/** The name settles a tie, as writers keep their metrics in different orders. */
function earlierOf(one: Divergence, other: Divergence | null): Divergence {
  if (other === null) return one;
  const isEarlier = one.step === other.step ? one.metric < other.metric : one.step < other.step;
  return isEarlier ? one : other;
}
