import type { Command } from 'commander';
import { formatError, listNames } from '../../core/checks/index.js';
import { looksLikeStats, STATS_HEAD } from '../../formats/stats/decode-stats.js';
import { MetricProfile } from './metric-profile.js';
import { readStats } from '../../node/stats/load-stats.js';
import { summarizeLogs } from '../../runs/disk/read-runs.js';
import { namedPlace, RunFinder } from '../../runs/disk/run-finder.js';
import { chooseRun } from '../compare/baseline.js';
import type { InputFile } from '../../formats/files/input-file.js';
import { isDataTable } from '../data-table.js';
import { inputName, isFolder, totalBytes, withArgument } from '../input.js';
import { addLogFlags, type LogFlags } from '../log-flags.js';
import { plotOption, PlottedProfile, runPlot } from '../plot/run-charts.js';
import { eraseProgress, startProgress } from '../progress.js';
import { warn } from '../messages.js';
import { logJson, logTable } from './log-report.js';
import { statsJson, statsTable } from './stats-report.js';

const FOR_TABLES = 'for a table of data, use rxjs-metrics profile';

interface SummaryFlags extends LogFlags {
  readonly plot?: boolean;
  readonly json?: boolean;
  readonly run?: string;
}

export function addSummary(program: Command): void {
  const command = program
    .command('summary')
    .description("print a table of a log's metrics, or of a file of statistics")
    .argument('<file>', 'a log, the folder of one run, a file of statistics, or - for standard input')
    .option('--run <name>', 'the run to print, where the file or folder holds several')
    .addOption(plotOption("the curves of a log's metrics"))
    .option('--json', 'print JSON, with every digit')
    .action(summary);
  addLogFlags(command);
}

async function summary(file: string, { json = false, plot, run: wanted, ...table }: SummaryFlags): Promise<void> {
  // Held back, so that a failure is one line.
  const warnings: string[] = [];
  const showProgress = startProgress(totalBytes([file]));
  let done = 0;
  let isData = false;

  const onBytes = (count: number): void => showProgress((done += count));

  /** `input` is the log, where that is a pipe. */
  async function reportOnLog(input?: InputFile): Promise<string> {
    const name = inputName(file);
    const places = isFolder(file) ? await new RunFinder([file], table, undefined, false).find() : [];
    // Parameters are not printed, and a folder with no runs is read for the error that says so.
    if (places.length === 0) places.push({ ...namedPlace(file, name), folder: undefined });
    const options = { ...table, input, onBytes, onWarning: (message: string) => warnings.push(message) };
    const runs = await summarizeLogs(places, options, (name) => new (plot ? PlottedProfile : MetricProfile)(name));
    // A folder that is a run stands for that one, whatever is below it.
    const only =
      runs.length === 1
        ? runs[0]
        : runs.find((run) => isFolder(file) && [...run.parts.keys()].some(({ source }) => source.place.isNamed));
    if (wanted === undefined && !only) {
      const got = `${runs.length}: ${listNames(runs.map((run) => run.name))}`;
      throw formatError(
        `${name}: expected one run, got ${got}; name one of them with --run, or use the command compare`,
      );
    }
    const named = runs.map((found) => ({ run: found.name, found }));
    const run = wanted === undefined ? only! : chooseRun('--run', wanted, named).found;
    const { error, record, hasEntries, state } = run;
    if (error) throw error;
    isData = isDataTable(run, [...record.metrics.keys()]);
    if (record.metrics.size > 0) {
      const isRunning = state === 'running';
      return (json ? logJson : logTable)(record, isRunning) + (plot ? runPlot(record.metrics, isRunning) : '');
    }
    const got = hasEntries ? 'only steps' : `no entries; ${FOR_TABLES}`;
    throw formatError(`${name}: expected a log with metrics, got ${got}`);
  }

  /** A log in a file is read by its path, and a log's errors name it themselves. */
  async function reportOnInput(input: InputFile): Promise<string | Error | undefined> {
    const isStats = looksLikeStats(await input.peek(STATS_HEAD));
    if (isStats && plot)
      throw formatError('expected a log for --plot, got statistics, which have no steps; leave it out');
    if (isStats) return (json ? statsJson : statsTable)(await readStats(input));
    return input.size === undefined ? reportOnLog(input).catch((error: Error) => error) : undefined;
  }

  const report = (isFolder(file) ? undefined : await withArgument(file, reportOnInput)) ?? (await reportOnLog());
  if (report instanceof Error) throw report;
  eraseProgress();
  for (const message of warnings) warn(message);
  process.stdout.write(report);
  if (isData && !json) process.stdout.write(`\nThis was read as a log; ${FOR_TABLES}.\n`);
}
