import type { Command } from 'commander';
import { countOf } from '../../dashboard/series/index.js';
import { formatError } from '../../core/checks/index.js';
import type { Recording } from '../../dashboard/recording/recording.js';
import { recordingOnDisk } from '../../dashboard/server/disk-slots.js';
import { reportPage } from '../../dashboard/server/report-page.js';
import { readRuns } from '../../runs/disk/read-runs.js';
import { RunFinder } from '../../runs/disk/run-finder.js';
import type { LoggedRun } from '../../runs/logged-run.js';
import { Sweep } from '../../runs/sweep.js';
import { addLogFlags, type LogFlags } from '../log-flags.js';
import { note, warn } from '../messages.js';
import { checkPageOutput, writePage } from '../page-output.js';
import { RecordedRun } from '../recorded-run.js';
import { addStored, readStored } from './stored-statistics.js';
import { paramsWithoutPaths, relativeNames, withoutPaths } from './without-paths.js';

const ANY_PAGE = { start: '<!doctype html', name: 'an HTML page' };

interface ReportFlags extends LogFlags {
  readonly output: string;
  readonly title?: string;
}

/** Adds the command `report`. */
export function addReport(program: Command): void {
  const command = program
    .command('report')
    .description('write the dashboard of some runs or statistics as one HTML file that opens offline')
    .argument('<path...>', 'logs, folders of runs, or files of statistics')
    .requiredOption('-o, --output <file>', 'the HTML file to write, or - for standard output')
    .option('--title <text>', "the page's title")
    .action(report);
  addLogFlags(command);
}

/** Tells the page what is known of the runs beside their values, but not where anything was kept. */
function describeRuns(runs: readonly LoggedRun<RecordedRun>[]): void {
  const allParams = paramsWithoutPaths(runs.map(({ params }) => params));
  for (const [index, run] of runs.entries()) {
    const details = run.record.detailsOf(run);
    const paths = Array.from(run.parts.keys(), ({ source }) => source.place.path);
    const message =
      details.message &&
      withoutPaths(paths.reduce((text, path) => text.replaceAll(`${path}:`, 'the log:'), details.message));
    run.record.setDetails({
      ...details,
      params: allParams[index],
      message,
      changedAt: run.times.lastEntry ?? details.changedAt,
    });
  }
}

/** Gives the number of runs. */
async function addRuns(recording: Recording, paths: string[], options: LogFlags): Promise<number> {
  const places = await new RunFinder(paths, options).find();
  const labels = [...new Set(places.flatMap(({ label, runLabel }) => [label, runLabel]))];
  const shortLabels = new Map(relativeNames(labels).map((short, index) => [labels[index], short]));
  const relative = places.map((place) => ({
    ...place,
    label: shortLabels.get(place.label)!,
    runLabel: shortLabels.get(place.runLabel)!,
  }));
  const sweep = new Sweep((name) => new RecordedRun(recording.stream(name)), withoutPaths);
  await readRuns(sweep, relative, { ...options, histograms: true, onWarning: warn });
  const runs = [...sweep.runs.values()];
  if (runs.length === 0) {
    throw formatError(`expected runs in ${paths.join(', ')}, got none; name a log, or a folder that has logs below it`);
  }
  if (runs.every(({ error }) => error)) throw runs[0].error;
  for (const { message } of new Set(runs.flatMap(({ error }) => error ?? [])))
    warn(`${message}; the run counts only up to there`);
  describeRuns(runs);
  return runs.length;
}

async function report(paths: string[], { output, title, ...options }: ReportFlags): Promise<void> {
  await checkPageOutput(output, paths, ANY_PAGE);
  const stored = await readStored(paths);
  const logs = paths.filter((path) => !stored.has(path));
  const recording = recordingOnDisk(title, warn);
  const runs = logs.length > 0 ? await addRuns(recording, logs, options) : 0;
  addStored(recording, stored);
  const size = writePage(output, reportPage(recording));
  const parts = [runs > 0 && countOf(runs, 'run'), stored.size > 0 && `${countOf(stored.size, 'file')} of statistics`];
  note(`wrote ${parts.filter(Boolean).join(' and ')} to ${output === '-' ? 'standard output' : output} (${size})`);
}
