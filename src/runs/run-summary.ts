import type { Finding } from '../training/finding.js';
import { curveFor, curveFinding, inLightOf, nameCurve, sortCurves, type Curve } from './findings/index.js';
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
  /** What its curves show, as `diagnose` would say it. */
  readonly findings: readonly Finding[];
  readonly diverged: { readonly metric: string; readonly step: number } | null;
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
  readonly curve: Curve | undefined;

  constructor(name: string) {
    this.curve = curveFor(name);
  }

  add(step: number, value: number): void {
    const { summary } = this;
    summary.count++;
    summary.last = value;
    this.curve?.add(step, value);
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

/** One phase of one metric, under the name that it is shown by. */
export interface NamedSeries<Kept> {
  readonly metric: string;
  readonly phase: string | undefined;
  readonly kept: Kept;
}

/**
 * A metric that has several phases in any of the runs is named `phase/name` in all of them, so that a run that ended
 * before its first validation still has the others' `train/loss`.
 */
export function nameSeries<Kept>(runs: readonly ByMetric<Kept>[]): NamedSeries<Kept>[][] {
  const phased = new Set(runs.flatMap((run) => [...run].flatMap(([name, phases]) => (phases.size > 1 ? name : []))));
  return runs.map((run) => {
    function nameOf(name: string, phase: string | undefined): string {
      if (phase === undefined || !phased.has(name)) return name;
      // The log may have a metric of that very name as well.
      return run.has(`${phase}/${name}`) ? `${name} (${phase})` : `${phase}/${name}`;
    }
    return [...run].flatMap(([name, phases]) =>
      Array.from(phases, ([phase, kept]) => ({ metric: nameOf(name, phase), phase, kept })),
    );
  });
}

export function findingsOf(series: readonly NamedSeries<{ curve?: Curve }>[], isRunning: boolean): Finding[] {
  const curves = series.flatMap(({ metric, phase, kept: { curve } }) => (curve ? nameCurve(curve, metric, phase) : []));
  const finding = curveFinding(sortCurves(curves), isRunning ? 'running' : 'ended');
  return finding ? [finding] : [];
}

/** `ofLayers` are the findings inside its model, where that was watched. */
export function summarizeRun(
  series: readonly NamedSeries<MetricSummarizer>[],
  isRunning: boolean,
  ofLayers: readonly Finding[] = [],
): RunValues {
  const findings = [
    ...ofLayers,
    ...findingsOf(series, isRunning).flatMap((finding) => inLightOf(ofLayers[0], finding)),
  ];
  const divergence = findings.find(({ problem }) => problem === 'diverged');
  return {
    diverged: divergence ? { metric: divergence.metric!, step: divergence.step } : null,
    findings,
    validated: series.flatMap(({ metric, phase = '' }) =>
      splitOf(phase) === 'held out' && !isHeldOut(metric) ? metric : [],
    ),
    metrics: Object.fromEntries(series.map(({ metric, kept }) => [metric, { ...kept.summary }])),
  };
}
