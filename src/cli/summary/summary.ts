import type { Command } from 'commander';
import { formatError, within } from '../../core/checks/index.js';
import { looksLikeStats, STATS_HEAD } from '../../formats/stats/decode-stats.js';
import { listNames } from '../../formats/list-names.js';
import { LogSummary } from '../../runs/index.js';
import { MetricProfile } from './metric-profile.js';
import { readStats } from '../../node/stats/load-stats.js';
import { reduceLog } from '../../runs/disk/reduce-log.js';
import { searchRuns } from '../../runs/disk/run-finder.js';
import type { InputFile } from '../../formats/files/input-file.js';
import { inputName, isFolder, totalBytes, withArgument } from '../input.js';
import { addLogFlags, type LogFlags } from '../log-flags.js';
import { eraseProgress, startProgress } from '../progress.js';
import { warn } from '../messages.js';
import { logJson, logTable } from './log-report.js';
import { statsJson, statsTable } from './stats-report.js';

interface SummaryFlags extends LogFlags {
  readonly json?: boolean;
}

export function addSummary(program: Command): void {
  const command = program
    .command('summary')
    .description("print a table of a log's metrics, or of a file of statistics")
    .argument('<file>', 'a log, the folder of one run, a file of statistics, or - for standard input')
    .option('--json', 'print JSON, with every digit')
    .action(summary);
  addLogFlags(command);
}

async function summary(file: string, { json = false, ...table }: SummaryFlags): Promise<void> {
  // Held back, so that a failure is one line.
  const warnings: string[] = [];
  const showProgress = startProgress(totalBytes([file]));
  let done = 0;

  /** `prefix` names an open input in warnings, as the files of a folder name themselves. */
  function summarize(source: string | InputFile, prefix = ''): Promise<LogSummary<MetricProfile>> {
    const onWarning = (message: string): unknown => warnings.push(prefix + message);
    const onBytes = (count: number): void => showProgress((done += count));
    return reduceLog(source, { ...table, onWarning, onBytes }, () => new LogSummary(() => new MetricProfile()));
  }

  /** `undefined` for a log in a file, which is read by its path, as it may take two readings. */
  async function reportOnInput(input: InputFile): Promise<string | undefined> {
    if (looksLikeStats(await input.peek(STATS_HEAD))) return (json ? statsJson : statsTable)(await readStats(input));
    if (input.size !== undefined) return undefined;
    return logReport(await summarize(input, `${inputName(file)}: `), json);
  }

  async function reportOnRun(path: string): Promise<string> {
    const log = await summarize(path);
    return within(file, () => logReport(log, json));
  }

  const report = isFolder(file)
    ? await reportOnRun(await onlyRunIn(file, table))
    : ((await withArgument(file, reportOnInput)) ?? (await reportOnRun(file)));
  eraseProgress();
  for (const message of warnings) warn(`warning: ${message}`);
  process.stdout.write(report);
}

/** The folder itself if it is a run or holds none, and otherwise the one run that `watch` would find in it. */
async function onlyRunIn(folder: string, options: LogFlags): Promise<string> {
  const runs: string[] = [];
  for await (const { label } of searchRuns(folder, options)) {
    if (label === folder) return folder;
    runs.push(label);
  }
  if (runs.length <= 1) return runs[0] ?? folder;
  throw formatError(
    `${folder}: expected one run, got ${runs.length}: ${listNames(runs)}; name one of them, or use the command compare`,
  );
}

function logReport(log: LogSummary<MetricProfile>, json: boolean): string {
  if (log.metrics.size === 0)
    throw formatError(`expected a log with metrics, got ${log.entries > 0 ? 'only steps' : 'no entries'}`);
  return json ? logJson(log) : logTable(log);
}
