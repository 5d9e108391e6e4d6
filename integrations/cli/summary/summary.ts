import type { Command } from 'commander';
import { formatError, within } from '../../../src/checks/index.js';
import { looksLikeStats, STATS_HEAD } from '../../../src/formats/index.js';
import { listNames } from '../../../src/formats/list-names.js';
import type { TableOptions } from '../../../src/formats/table/index.js';
import { LogSummary, MetricProfile } from '../../../src/runs/index.js';
import { logStream, RunFinder, readStats, type Input } from '../../node/index.js';
import { inputName, isFolder, totalBytes, withArgument } from '../input.js';
import { eraseProgress, startProgress } from '../progress.js';
import { warn } from '../report.js';
import { addTableFlags } from '../table-flags.js';
import { logJson, logTable } from './log-report.js';
import { statsJson, statsTable } from './stats-report.js';

interface SummaryFlags extends TableOptions {
  readonly json?: boolean;
}

export function addSummary(program: Command): void {
  const command = program
    .command('summary')
    .description("print a table of a log's metrics, or of a file of statistics")
    .argument('<file>', 'a log, the folder of one run, a file of statistics, or - for standard input')
    .option('--json', 'print JSON, with every digit')
    .action(summary);
  addTableFlags(command);
}

async function summary(file: string, { json = false, ...table }: SummaryFlags): Promise<void> {
  // Held back, so that a failure is one line.
  const warnings: string[] = [];
  const showProgress = startProgress(totalBytes([file]));
  let done = 0;

  /** `prefix` names an open input in warnings, as the files of a folder name themselves. */
  async function summarize(source: string | Input, prefix = ''): Promise<LogSummary<MetricProfile>> {
    const log = new LogSummary(() => new MetricProfile());
    const onWarning = (message: string): unknown => warnings.push(prefix + message);
    const onBytes = (count: number): void => showProgress((done += count));
    await logStream(source, { ...table, onWarning, onBytes }).forEach((entry) => log.add(entry));
    return log;
  }

  async function reportOnFile(input: Input): Promise<string> {
    if (looksLikeStats(await input.peek(STATS_HEAD))) return (json ? statsJson : statsTable)(await readStats(input));
    return logReport(await summarize(input, `${inputName(file)}: `), json);
  }

  async function reportOnFolder(): Promise<string> {
    const log = await summarize(await onlyRunIn(file, table));
    return within(file, () => logReport(log, json));
  }

  const report = await (isFolder(file) ? reportOnFolder() : withArgument(file, reportOnFile));
  eraseProgress();
  for (const message of warnings) warn(`warning: ${message}`);
  process.stdout.write(report);
}

/** The folder itself if it is a run or holds none, and otherwise the one run that `watch` would find in it. */
async function onlyRunIn(folder: string, options: TableOptions): Promise<string> {
  const runs: string[] = [];
  for await (const run of new RunFinder(folder, options).search()) {
    if (run === folder) return folder;
    runs.push(run);
  }
  if (runs.length <= 1) return runs[0] ?? folder;
  throw formatError(`${folder}: expected one run, got ${runs.length}: ${listNames(runs)}; name one of them`);
}

function logReport(log: LogSummary<MetricProfile>, json: boolean): string {
  if (log.metrics.size === 0)
    throw formatError(`expected a log with metrics, got ${log.entries > 0 ? 'only steps' : 'no entries'}`);
  return json ? logJson(log) : logTable(log);
}
