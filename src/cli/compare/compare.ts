import { Option, type Command } from 'commander';
import { describe, formatError, rangeError } from '../../core/checks/index.js';
import { foldName } from '../../formats/tables/index.js';
import {
  createRunLog,
  defaultMetric,
  differingParams,
  directionOf,
  groupRuns,
  metricNames,
  paramNames,
  rankRuns,
  summarizeRuns,
  type LoggedRun,
  type Mode,
  type RunSummary,
} from '../../runs/index.js';
import { findRuns } from '../../runs/disk/find-runs.js';
import { reduceLog } from '../../runs/disk/reduce-log.js';
import { maskParams } from '../../runs/secrets.js';
import { addLogFlags, type LogFlags } from '../log-flags.js';
import { eraseProgress, startProgress } from '../progress.js';
import { warn } from '../messages.js';
import { groupsCsv, groupsJson, runsCsv, runsJson } from './exports.js';
import { groupsTable, runsTable } from './tables.js';

const MOST_LISTED = 200;
/** For output that goes to no terminal. */
const DEFAULT_WIDTH = 120;

interface CompareFlags extends LogFlags {
  readonly best?: string;
  readonly mode?: Mode;
  readonly groupBy?: readonly string[];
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
    .option('--best <metric>', 'the metric to rank by (default: a loss, that of validation first)')
    .addOption(new Option('--mode <mode>', "which is better (default: by the metric's name)").choices(['min', 'max']))
    .option('--group-by <param>', 'print the mean ± std of the runs that agree on it; may be repeated', addName)
    .addOption(new Option('--json', 'print JSON, with every metric and parameter').conflicts('csv'))
    .option('--csv', 'print CSV, with every digit')
    .action(compare);
  addLogFlags(command);
}

async function compare(paths: string[], flags: CompareFlags): Promise<void> {
  const { best, mode, groupBy, json, csv, ...options } = flags;
  // Held back, so that a failure is one line.
  const warnings: string[] = [];
  const runs = await readRuns(paths, options, (message) => warnings.push(message));
  const metrics = metricNames(runs);
  const metric =
    best === undefined ? (defaultMetric(metrics) ?? metrics[0]) : choose('--best', 'metric', best, metrics);
  const ranking = { metric, mode: mode ?? directionOf(metric) ?? 'min' };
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
  }
  for (const message of warnings) warn(`warning: ${message}`);
  process.stdout.write(report);
}

/** A run that cannot be read is a warning, as long as another has metrics. */
async function readRuns(paths: string[], flags: LogFlags, onWarning: (message: string) => void): Promise<RunSummary[]> {
  const showProgress = startProgress(undefined);
  let done = 0;
  const options = { ...flags, onWarning, onBytes: (count: number) => showProgress((done += count)) };
  const logs = new Map<string, LoggedRun['log']>();
  const failures: Error[] = [];
  const found = await findRuns(paths, options, async (path, onFacts) => {
    try {
      logs.set(path, await reduceLog(path, { ...options, continuousSteps: true, onFacts }, createRunLog));
    } catch (error) {
      failures.push(error as Error);
      onWarning(`${(error as Error).message}; the run is left out`);
    }
  });
  eraseProgress();
  const read = found.filter(({ path }) => logs.has(path));
  const runs = summarizeRuns(
    read.map(({ name, params, path }) => ({ run: name, params: maskParams(params), log: logs.get(path)! })),
  );
  if (metricNames(runs).length > 0) return runs;
  const got =
    found.length > 0 ? 'only runs without any' : 'no run; name a log by its own path if it has no step or epoch';
  throw failures[0] ?? formatError(`${paths.join(', ')}: expected runs with metrics, got ${got}`);
}

/** The one of `names` that the user means: spelled the same, or else in another letter case. */
function choose(flag: string, kind: string, wanted: string, names: readonly string[]): string {
  const name = names.includes(wanted) ? wanted : names.find((other) => foldName(other) === foldName(wanted));
  if (name !== undefined) return name;
  const rest = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more, which --json prints` : '';
  const listed =
    names
      .slice(0, MOST_LISTED)
      .map((other) => JSON.stringify(other))
      .join(', ') + rest;
  const known = listed || 'none; put a config.json or a config.yaml beside each log';
  throw rangeError(`expected a ${kind} of these runs for ${flag}, got ${describe(wanted)}; they have ${known}`);
}
