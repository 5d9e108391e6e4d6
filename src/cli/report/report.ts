import type { Command } from 'commander';
import { countOf } from '../../dashboard/series/index.js';
import { formatError } from '../../core/checks/index.js';
import { recordingOnDisk } from '../../dashboard/server/disk-slots.js';
import { reportPage } from '../../dashboard/server/report-page.js';
import { withInput } from '../../formats/files/input-file.js';
import { writeAtomically } from '../../formats/files/write-atomically.js';
import { readRuns } from '../../runs/disk/read-runs.js';
import { RunFinder } from '../../runs/disk/run-finder.js';
import type { LoggedRun } from '../../runs/logged-run.js';
import { Sweep } from '../../runs/sweep.js';
import { totalBytes } from '../input.js';
import { addLogFlags, type LogFlags } from '../log-flags.js';
import { note, warn } from '../messages.js';
import { RecordedRun } from '../recorded-run.js';
import { paramsWithoutPaths, relativeNames, withoutPaths } from './without-paths.js';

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
    .requiredOption('-o, --output <file>', 'the HTML file to write, or - for standard output')
    .option('--title <text>', "the page's title")
    .action(report);
  addLogFlags(command);
}

const onWarning = (message: string): void => warn(`warning: ${message}`);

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
  const places = await new RunFinder(paths, options).find();
  const labels = [...new Set(places.flatMap(({ label, runLabel }) => [label, runLabel]))];
  const shortLabels = new Map(relativeNames(labels).map((short, index) => [labels[index], short]));
  const relative = places.map((place) => ({
    ...place,
    label: shortLabels.get(place.label)!,
    runLabel: shortLabels.get(place.runLabel)!,
  }));
  const recording = recordingOnDisk(title, onWarning);
  const sweep = new Sweep((name) => new RecordedRun(recording.stream(name)), withoutPaths);
  await readRuns(sweep, relative, { ...options, histograms: true, onWarning });
  const runs = [...sweep.runs.values()];
  if (runs.length === 0) {
    throw formatError(`expected runs in ${paths.join(', ')}, got none; name a log, or a folder that has logs below it`);
  }
  if (runs.every(({ error }) => error)) throw runs[0].error;
  for (const { message } of new Set(runs.flatMap(({ error }) => error ?? [])))
    onWarning(`${message}; the run counts only up to there`);
  describeRuns(runs);
  const page = Buffer.from(reportPage(recording));
  if (output === '-') process.stdout.write(page);
  else await writeAtomically([[output, page]]);
  note(
    `wrote ${countOf(runs.length, 'run')} to ${output === '-' ? 'standard output' : output} (${(page.length / 1e6).toFixed(1)} MB)`,
  );
}
