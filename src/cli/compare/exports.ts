import Papa from 'papaparse';
import { mapFields } from '../../core/checks/index.js';
import { againstBest } from '../../runs/against-best.js';
import { differingParams, paramOf, resultOf, type Ranking } from '../../runs/compare-runs.js';
import type { MeanAndStd, RunGroup } from '../../runs/groups.js';
import type { MetricSummary, RunSummary } from '../../runs/run-summary.js';
import type { RunState } from '../../runs/logged-run.js';
import { printable } from '../messages.js';
import { jsonText } from '../summary/text-table.js';

/** A row of `compare`. */
export interface ComparedRun extends RunSummary {
  readonly state: RunState;
  /** What its writer has to tell of it, such as the error that it failed with. */
  readonly message?: string;
  /** Why it has no metric, if it has none. */
  readonly reason: string | undefined;
}

type Cell = string | number | boolean | null | undefined;

const RESULTS = ['best', 'step', 'last'] as const;
/** What a spreadsheet would run. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

/** A value that there are no finite values for. */
const orNull = (value: number | undefined): number | null =>
  value === undefined || Number.isNaN(value) ? null : value;

/** Every metric and parameter of each run. */
export function runsJson(runs: readonly ComparedRun[]): string {
  const withNulls = ({ count, last, ...extremes }: MetricSummary): object => ({
    count,
    last,
    ...mapFields(extremes, orNull),
  });
  return jsonText(
    runs.map((run) => ({ ...run, goal: undefined, validated: undefined, metrics: mapFields(run.metrics, withNulls) })),
  );
}

/** Each group with the names of its runs, and of those that diverged. */
export function groupsJson(groups: readonly RunGroup[]): string {
  const namesOf = (runs: readonly RunSummary[]): string[] => runs.map(({ run }) => run);
  const withNulls = ({ count, mean, std }: MeanAndStd): object => ({ count, mean: orNull(mean), std: orNull(std) });
  const tests = againstBest(groups);
  return jsonText(
    groups.map(({ params, runs, ...results }, place) => ({
      params,
      runs: namesOf(runs),
      diverged: namesOf(runs.filter(({ diverged }) => diverged)),
      ...mapFields(results, withNulls),
      againstBest: tests[place],
    })),
  );
}

/** A row for each run, with the parameters that differ and every digit. */
export function runsCsv(runs: readonly RunSummary[], ranking: Ranking): string {
  const params = differingParams(runs);
  const own = ['metric', 'mode', ...RESULTS, 'diverged_metric', 'diverged_step'];
  const rows = runs.map((run): Cell[] => {
    const result = resultOf(run, ranking);
    const results = [orNull(result?.best), orNull(result?.step), result?.last];
    const values = params.map((name) => paramOf(run, name));
    return [run.run, ...values, ranking.metric, ranking.mode, ...results, run.diverged?.metric, run.diverged?.step];
  });
  return csvText([['run', ...paramHeadings(params, ['run', ...own]), ...own], ...rows]);
}

/** A row for each group, with a mean and a std in columns of their own. */
export function groupsCsv(groups: readonly RunGroup[], by: readonly string[], { metric, mode }: Ranking): string {
  const own = ['runs', 'metric', 'mode', ...RESULTS.flatMap((name) => [`${name}_mean`, `${name}_std`]), 'diverged'];
  own.push('difference', 'difference_low', 'difference_high', 'p_value');
  const tests = againstBest(groups);
  const rows = groups.map((group, place): Cell[] => {
    const { difference, low, high, pValue } = tests[place] ?? {};
    const results = RESULTS.flatMap((name) => [orNull(group[name].mean), orNull(group[name].std)]);
    const diverged = group.runs.filter((run) => run.diverged).length;
    return [
      ...by.map((name) => paramOf(group, name)),
      group.runs.length,
      metric,
      mode,
      ...results,
      diverged,
      difference,
      low,
      high,
      pValue,
    ];
  });
  return csvText([[...paramHeadings(by, own), ...own], ...rows]);
}

/** A parameter may have the name of one of our own columns. */
export const paramHeadings = (params: readonly string[], own: readonly string[]): string[] =>
  params.map((name) => (own.includes(name) ? `params/${name}` : name));

function csvText(rows: readonly Cell[][]): string {
  const safe = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? printable(cell) : cell)));
  // Some spreadsheets also part cells at a semicolon, and would find a formula after it.
  const quotes = (cell: unknown): boolean => typeof cell === 'string' && cell.includes(';');
  return `${Papa.unparse(safe, { escapeFormulae: FORMULA, quotes, newline: '\n' })}\n`;
}
