import { stat } from 'node:fs/promises';
import type { Command } from 'commander';
import { countOf } from '../../dashboard/series/index.js';
import { formatError } from '../../core/checks/index.js';
import { createRunLog } from '../../runs/index.js';
import type { HistogramLogEntry } from '../../runs/log-entry.js';
import { findRuns, type FoundRun } from '../../runs/disk/find-runs.js';
import { recordingOnDisk } from '../../dashboard/server/disk-slots.js';
import { reduceLog } from '../../runs/disk/reduce-log.js';
import { reportPage } from '../../dashboard/server/report-page.js';
import { withInput } from '../../formats/files/input-file.js';
import { writeAtomically } from '../../formats/files/write-atomically.js';
import type { StreamRecorder } from '../../dashboard/recording/stream-recorder.js';
import { totalBytes } from '../input.js';
import { addLogFlags, type LogFlags } from '../log-flags.js';
import { note, warn } from '../messages.js';
import { stateOf } from '../watch/record-run.js';
import { relativeNames, withoutPaths } from './without-paths.js';

const DOCTYPE = '<!doctype html';

interface ReportFlags extends LogFlags {
  readonly output: string;
  readonly title?: string;
}

/** Adds the command `report`. */
export function addReport(program: Command): void {
  const command = program
    .command('report')
    .description('write the dashboard of some runs as one HTML file that opens offline')
    .argument('<path...>', 'logs, or folders of runs')
    .requiredOption('-o, --output <file>', 'the HTML file to write')
    .option('--title <text>', "the page's title")
    .action(report);
  addLogFlags(command);
}

const onWarning = (message: string): void => warn(`warning: ${message}`);

/** Gives the error of a run that could not be read to its end. It is shown as far as it goes. */
async function record(run: FoundRun, recorder: StreamRecorder, options: LogFlags): Promise<Error | undefined> {
  const params = Object.fromEntries(
    Object.entries(run.params).map(([name, value]) => [
      withoutPaths(name),
      typeof value === 'string' ? withoutPaths(value) : value,
    ]),
  );
  let lastTime: number | undefined;
  // A log may be read twice, each time from its index 0.
  function begin(): { log: ReturnType<typeof createRunLog>; add(entry: HistogramLogEntry): void } {
    const log = createRunLog();
    function add(entry: HistogramLogEntry): void {
      recorder.add(entry, log.entries);
      log.add(entry);
      lastTime = entry.time ?? lastTime;
    }
    return { log, add };
  }

  recorder.setDetails({ params });
  try {
    const { log } = await reduceLog(
      run.path,
      { ...options, histograms: true, continuousSteps: true, onWarning },
      begin,
    );
    recorder.setLog(log);
    recorder.setDetails({
      params,
      changedAt: lastTime ?? (await stat(run.path)).mtimeMs,
      state: stateOf(run.status),
    });
    return undefined;
  } catch (error) {
    recorder.setState('failed', withoutPaths((error as Error).message.replaceAll(run.path, 'the log')));
    return error as Error;
  }
}

/** `report -o runs/*.csv`, with the output's name forgotten, would otherwise write over the first of the logs. */
async function refuseToReplaceData(output: string): Promise<void> {
  if (/\.html?$/i.test(output) || !totalBytes([output]) || output === '/dev/stdout') return;
  const head = await withInput(output, (input) => input.peek(DOCTYPE.length));
  if (Buffer.from(head).toString().toLowerCase().startsWith(DOCTYPE)) return;
  throw formatError(
    `${output}: expected a new file or an HTML page for -o, got a file with other content, which it would replace; ` +
      'name a file such as report.html',
  );
}

async function report(paths: string[], { output, title, ...options }: ReportFlags): Promise<void> {
  await refuseToReplaceData(output);
  const runs = await findRuns(paths, { ...options, onWarning });
  if (runs.length === 0) {
    throw formatError(`expected runs in ${paths.join(', ')}, got none; name a log, or a folder that has logs below it`);
  }
  const recording = recordingOnDisk(title, onWarning);
  const names = relativeNames(runs.map(({ name }) => name));
  const failures: Error[] = [];
  for (const [index, run] of runs.entries()) {
    const failure = await record(run, recording.stream(names[index]), options);
    if (failure) failures.push(failure);
  }
  if (failures.length === runs.length) throw failures[0];
  for (const { message } of failures) onWarning(`${message}; the run is shown as failed`);
  const page = Buffer.from(reportPage(recording));
  writeAtomically([[output, page]]);
  note(`wrote ${countOf(runs.length, 'run')} to ${output} (${(page.length / 1e6).toFixed(1)} MB)`);
}
