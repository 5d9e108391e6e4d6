import { Option, type Command } from 'commander';
import { typeError, within } from '../core/checks/index.js';
import { STATS_FORMATS, statsWriter, type StatsFormat } from '../formats/stats/encode-stats.js';
import { randomOrigin, startRun, type Stamp } from '../core/engine/index.js';
import type { AnyStats } from '../statistics/index.js';
import { formatOfName } from '../node/stats/save-stats.js';
import { readStats } from '../node/stats/load-stats.js';
import { withInput } from '../formats/files/input-file.js';
import { writeAtomically } from '../formats/files/write-atomically.js';
import { totalBytes } from './input.js';
import { note, printable } from './messages.js';
import { isStandardOutput } from './page-output.js';

export interface OutputFlags {
  readonly output: string;
  readonly format?: StatsFormat;
  readonly origin?: string;
}

export function addOutputFlags(command: Command, { isRequired = true } = {}): void {
  command
    .addOption(
      new Option(
        '-o, --output <file>',
        'the file of statistics to write, or - for standard output',
      ).makeOptionMandatory(isRequired),
    )
    .addOption(
      new Option('--format <format>', 'by default npz for .npz, dl4j for .bin, else json').choices(STATS_FORMATS),
    )
    .option('--origin <name>', 'names the data, so that a later result for it replaces this one in a merge');
}

export const outputName = ({ output }: OutputFlags): string => (output === '-' ? 'standard output' : output);

/** Checks the flags before any long work, and gives the function that writes its result. */
export async function prepareOutput(flags: OutputFlags): Promise<(stats: AnyStats) => void> {
  const { output, format = formatOfName(output), origin } = flags;
  if (output === '' || origin === '')
    throw typeError(`expected a name after --${output ? 'origin' : 'output'}, got none`);
  if (output === '-' && format !== 'json' && process.stdout.isTTY) {
    throw typeError(`expected a file or a pipe for the format ${format}, got a terminal`);
  }
  await refuseToReplaceData(output);
  return (stats) => {
    const bytes = within(outputName(flags), () => statsWriter(format)(stats));
    if (output === '-') process.stdout.write(bytes);
    else writeAtomically([[output, bytes]]);
  };
}

/** As `prepareOutput`, for a command that prints a report and may also save its statistics. */
export async function prepareReport(
  flags: Partial<OutputFlags>,
): Promise<(report: string, stats: () => AnyStats) => void> {
  const { output } = flags;
  if (output === undefined && (flags.format ?? flags.origin) !== undefined) {
    throw typeError(`expected --output for --${flags.format ? 'format' : 'origin'}, got none`);
  }
  const write = output === undefined ? undefined : await prepareOutput({ ...flags, output });
  return (report, stats) => {
    write?.(stats());
    (isStandardOutput(output) ? process.stderr : process.stdout).write(report);
  };
}

/** `fit -o *.csv`, with the output's name forgotten, would otherwise write over the first of the files. */
async function refuseToReplaceData(output: string): Promise<void> {
  // Standard output may be a file that is being appended to.
  if (!totalBytes([output]) || output === '/dev/stdout') return;
  await withInput(output, readStats).catch((cause: unknown) => {
    throw typeError(
      `${output}: expected a new file or one of statistics as the output, got one with other content, which it would ` +
        'replace; choose another name, or delete it first',
      { cause },
    );
  });
}

/** Says what was done: on standard output, unless the statistics themselves went there. */
export function tell({ output }: OutputFlags, line: string): void {
  if (isStandardOutput(output)) note(line);
  else process.stdout.write(`${printable(line)}\n`);
}

/** A result has an origin, so that a merge that is given it twice counts it once. */
export function newStamp({ origin }: Partial<OutputFlags>): Stamp {
  return { origin: origin ?? randomOrigin(), run: startRun(), position: 0 };
}
