import { stat } from 'node:fs/promises';
import type { Command } from 'commander';
import type { Observable } from 'rxjs';
import { formatError, within } from '../../../src/checks/index.js';
import { looksLikeStats, STATS_HEAD } from '../../../src/formats/index.js';
import type { TableOptions } from '../../../src/formats/table/index.js';
import type { LogEntry } from '../../../src/training/log-entry.js';
import { LogSummary } from '../../../src/log-summary/log-summary.js';
import { logStream, readStats } from '../../node/index.js';
import { inputName, withArgument } from '../input.js';
import { logJson, logTable } from './log-report.js';
import { eraseProgress, startProgress } from '../progress.js';
import { warn } from '../report.js';
import { statsJson, statsTable } from './stats-report.js';
import { addTableFlags } from '../table-flags.js';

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

async function summary(file: string, { json = false, ...options }: SummaryFlags): Promise<void> {
  // Held back, so that a failure is one line.
  const warnings: string[] = [];
  const isFolder =
    file !== '-' &&
    (await stat(file).then(
      (status) => status.isDirectory(),
      () => false,
    ));
  let report: string;
  if (isFolder) {
    const log = await summarize(logStream(file, { ...options, onWarning: (message) => warnings.push(message) }));
    report = within(file, () => logReport(log, json));
  } else {
    report = await withArgument(file, async (input) => {
      if (looksLikeStats(await input.peek(STATS_HEAD))) return (json ? statsJson : statsTable)(await readStats(input));
      const showProgress = startProgress(input.size);
      const onWarning = (message: string): unknown => warnings.push(`${inputName(file)}: ${message}`);
      return logReport(
        await summarize(logStream(input, { ...options, onWarning }), () => showProgress(input.position)),
        json,
      );
    });
  }
  eraseProgress();
  for (const message of warnings) warn(`warning: ${message}`);
  process.stdout.write(report);
}

async function summarize(entries$: Observable<LogEntry>, onProgress?: () => void): Promise<LogSummary> {
  const log = new LogSummary();
  await entries$.forEach((entry) => {
    log.add(entry);
    if (log.entries % 64 === 0) onProgress?.();
  });
  return log;
}

function logReport(log: LogSummary, json: boolean): string {
  if (log.metrics.size === 0)
    throw formatError(`expected a log with metrics, got ${log.entries > 0 ? 'only steps' : 'no entries'}`);
  return json ? logJson(log) : logTable(log);
}
