import { InvalidArgumentError, Option, type Command } from 'commander';
import { describe, formatError, rangeError, typeError } from '../../core/checks/index.js';
import type { Points } from '../../dashboard/series/index.js';
import { foldName } from '../../formats/tables/index.js';
import {
  differingParams,
  metricNames,
  modeOf,
  paramNames,
  rankRuns,
  usualMetric,
  type Ranking,
} from '../../runs/compare-runs.js';
import { summarizeLogs } from '../../runs/disk/read-runs.js';
import { RunFinder } from '../../runs/disk/run-finder.js';
import { groupRuns } from '../../runs/groups.js';
import type { Mode } from '../../runs/metric-names.js';
import { MetricSummarizer, nameSeries, summarizeRun } from '../../runs/run-summary.js';
import { isDataTable } from '../data-table.js';
import { addLogFlags, type LogFlags } from '../log-flags.js';
import { complain, warn } from '../messages.js';
import { plotOption, PlottedSummarizer, pointsIn, sweepPlot, type DrawnRun } from '../plot/run-charts.js';
import { eraseProgress, startProgress } from '../progress.js';
import { chooseRun, shortfalls } from './baseline.js';
import { groupsCsv, groupsJson, runsCsv, runsJson, type ComparedRun } from './exports.js';
import { groupsTable, runsTable } from './tables.js';

const MOST_LISTED = 200;
const FOR_TABLES = 'To see how two tables differ, use rxjs-metrics drift OLD NEW';
/** For output that goes to no terminal. */
const DEFAULT_WIDTH = 120;

interface CompareFlags extends LogFlags {
  readonly best?: string;
  readonly mode?: Mode;
  readonly groupBy?: readonly string[];
  readonly baseline?: string;
  readonly tolerance?: number;
  readonly plot?: boolean;
  readonly json?: boolean;
  readonly csv?: boolean;
}

/** Adds the command `compare`. */
export function addCompare(program: Command): void {
  const addName = (name: string, earlier: readonly string[] = []): string[] => [...earlier, name];
  const command = program
    .command('compare')
    .description('rank runs by a metric, with the parameters that differ')
    .argument('<path...>', 'logs, or folders of runs')
    .option('--best <metric>', "the metric to rank by (default: the one that the trainer's users go by)")
    .addOption(new Option('--mode <mode>', "which is better (default: by the metric's name)").choices(['min', 'max']))
    .option('--group-by <param>', 'print the mean ± std of the runs that agree on it; may be repeated', addName)
    .addOption(
      new Option('--baseline <run>', 'exit with status 2 if another run is worse than this one').conflicts('groupBy'),
    )
    .option('--tolerance <number>', 'by how much a run may be worse than the baseline (default: 0)', parseTolerance)
    .addOption(plotOption("the metric's curves").conflicts('groupBy'))
    .addOption(new Option('--json', 'print JSON, with every metric and parameter').conflicts('csv'))
    .option('--csv', 'print CSV, with every digit')
    .action(compare);
  addLogFlags(command);
}

function parseTolerance(text: string): number {
  if (text.trim() !== '' && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError("Expected a number of at least 0 in the metric's own units, such as 0.01.");
}

async function compare(paths: string[], flags: CompareFlags): Promise<void> {
  const { best, mode, groupBy, baseline: baselineName, tolerance, plot, json, csv, ...options } = flags;
  if (tolerance !== undefined && baselineName === undefined)
    throw typeError('expected --baseline with --tolerance, got none');
  // Held back, so that a failure is one line.
  const warnings: string[] = [];
  const isChosen = [best, mode, options.step, options.columns].some((flag) => flag !== undefined);
  const runs = await readRuns(paths, { ...options, plot }, isChosen, (message) => warnings.push(message));
  const baseline = baselineName === undefined ? undefined : chooseRun('--baseline', baselineName, runs);
  const ranking = rankingOf(runs, best ?? (baseline && usualMetric([baseline])), mode);
  const failures = baseline ? shortfalls(runs, baseline, ranking, tolerance ?? 0) : [];
  const width = process.stdout.columns || Number(process.env.COLUMNS) || DEFAULT_WIDTH;

  let report: string;
  if (groupBy) {
    const params = [...new Set([...differingParams(runs), ...paramNames(runs)])];
    const wanted = groupBy.flatMap((text) => (params.includes(text) ? [text] : text.split(',')));
    const by = [...new Set(wanted.map((name) => choose('--group-by', 'parameter', name, params)))];
    const groups = groupRuns(runs, by, ranking);
    report = json ? groupsJson(groups) : csv ? groupsCsv(groups, by, ranking) : groupsTable(groups, by, ranking, width);
  } else {
    const ranked = rankRuns(runs, ranking);
    report = json ? runsJson(ranked) : csv ? runsCsv(ranked, ranking) : runsTable(ranked, ranking, width);
    if (plot) report += sweepPlot(ranking.metric, ranked);
  }
  for (const message of warnings) warn(message);
  process.stdout.write(report);
  for (const failure of failures) complain(failure);
  if (failures.length > 0) process.exitCode = 2;
}

function rankingOf(runs: readonly ComparedRun[], best: string | undefined, givenMode: Mode | undefined): Ranking {
  const metrics = metricNames(runs);
  const metric = best === undefined ? usualMetric(runs) : choose('--best', 'metric', best, metrics);
  if (metric === undefined) {
    throw rangeError(`expected a loss or a score to rank by, got none; choose with --best among ${listed(metrics)}`);
  }
  const mode = givenMode ?? modeOf(runs, metric);
  if (mode !== undefined) return { metric, mode };
  const others = best === undefined && metrics.length > 1 ? `, or choose with --best among ${listed(metrics)}` : '';
  throw rangeError(
    `expected a metric whose name tells whether lower or higher is better, got ${describe(metric)}; add --mode min or --mode max${others}`,
  );
}

/** A run that cannot be read to its end is a warning, as long as another has metrics. `isChosen` vouches for the files. */
async function readRuns(
  paths: string[],
  { plot, ...flags }: LogFlags & Pick<CompareFlags, 'plot'>,
  isChosen: boolean,
  onWarning: (message: string) => void,
): Promise<(ComparedRun & DrawnRun)[]> {
  const showProgress = startProgress(undefined);
  let done = 0;
  const options = { ...flags, onWarning, onBytes: (count: number) => showProgress((done += count)) };
  const runs = await summarizeLogs(
    await new RunFinder(paths, flags).find(),
    options,
    (name) => new (plot ? PlottedSummarizer : MetricSummarizer)(name),
  );
  eraseProgress();
  const series = nameSeries(runs.map(({ record }) => record.metrics));
  const values = runs.map(({ state }, at) => summarizeRun(series[at], state === 'running'));
  const errors = new Set(runs.flatMap(({ error }) => error ?? []));
  const compared = runs.map((run, at): ComparedRun & DrawnRun => {
    const reason = Object.keys(values[at].metrics).length === 0 ? run.reason : undefined;
    const { name, params, state, message, goal } = run;
    const pointsOf = (metric: string): Points | undefined => pointsIn(series[at], metric);
    return { run: name, params, state, message, goal, ...values[at], reason, pointsOf };
  });
  const refusal = (got: string): Error => formatError(`${paths.join(', ')}: expected runs with metrics, got ${got}`);
  if (runs.length === 0) throw refusal(`no run; name a log by its own path if it has no step or epoch. ${FOR_TABLES}`);
  if (errors.size > 0 && compared.every(({ reason }, at) => reason ?? runs[at].error)) throw [...errors][0];
  if (compared.every(({ reason }) => reason))
    throw refusal(`only runs without any (${compared[0].run}: ${compared[0].reason})`);
  if (!isChosen && runs.every((run, at) => isDataTable(run, Object.keys(compared[at].metrics)))) {
    throw refusal(
      `tables of data, with no step, loss or accuracy. ${FOR_TABLES}; if they are logs, choose a metric with --best`,
    );
  }
  for (const { message } of errors) onWarning(`${message}; the run counts only up to there`);
  return compared;
}

function listed(names: readonly string[]): string {
  const rest = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more, which --json prints` : '';
  const shown = names.slice(0, MOST_LISTED).map((name) => JSON.stringify(name));
  return shown.join(', ') + rest;
}

/** The one of `names` that the user means: spelled the same, or else in another letter case. */
function choose(flag: string, kind: string, wanted: string, names: readonly string[]): string {
  const name = names.includes(wanted) ? wanted : names.find((other) => foldName(other) === foldName(wanted));
  if (name !== undefined) return name;
  const known = listed(names) || 'none; put a config.json or a config.yaml beside each log';
  throw rangeError(`expected a ${kind} of these runs for ${flag}, got ${describe(wanted)}; they have ${known}`);
}
