import { RunContext, type LogOptions, type RunFacts } from '../logs/index.js';
import { Purges, RepeatDetector } from '../index.js';
import type { HistogramLogEntry } from '../log-entry.js';
import type { InputFile } from '../../formats/files/input-file.js';
import { targetOf } from './disk-folder.js';
import { readRun, type RunReading } from './read-run.js';

interface ReduceLogOptions extends LogOptions {
  /** Make steps that start over in each epoch run on instead. */
  readonly continuousSteps?: boolean;
  /** Told the length of each chunk that has been read. */
  readonly onBytes?: (count: number) => void;
  readonly onFacts?: (facts: RunFacts) => void;
}

/**
 * Adds each entry of a log to a summary that `create` makes, and gives that summary. Entries that a restart has taken
 * back, as with TensorBoard's `purge_step`, are left out, for which the log is read again into a new summary.
 */
export async function reduceLog<Summary extends { add(entry: HistogramLogEntry): void }>(
  source: string | InputFile,
  options: ReduceLogOptions,
  create: () => Summary,
): Promise<Summary> {
  const warn = (message: string): void =>
    options.onWarning?.(typeof source === 'string' ? `${source}: ${message}` : message);
  const { signal } = new AbortController();
  const read = (asked: RunReading['options'], emit: RunReading['emit']): Promise<void> =>
    readRun(source, {
      emit,
      options: { ...asked, mayBlock: true },
      run: new RunContext(options.continuousSteps),
      signal,
    });
  const purges = new Purges();
  const repeats = new RepeatDetector();
  const summary = create();
  await read({ ...options, onPurge: (step) => purges.notePurge(step) }, (entry) => {
    purges.noteEntry(entry.step);
    repeats.add(entry);
    summary.add(entry);
  });
  if (repeats.repeatedStep !== undefined) {
    warn(
      `the row of step ${repeats.repeatedStep} is repeated, as when a log is appended to itself; all rows are counted`,
    );
  }
  if (purges.firstStep === undefined) return summary;
  if (!canBeReadAgain(source)) {
    warn(
      `a restart took back the entries from step ${purges.firstStep} on, but they are counted; name the file to leave them out`,
    );
    return summary;
  }
  const survives = purges.survivors();
  const purged = create();
  await read({ ...options, onWarning: undefined, onBytes: undefined, onFacts: undefined }, (entry) => {
    if (survives(entry.step)) purged.add(entry);
  });
  return purged;
}

/** A file or a folder can, and a pipe cannot. */
export function canBeReadAgain(source: string | InputFile): boolean {
  const status = typeof source === 'string' ? targetOf(source) : undefined;
  return status !== undefined && (status.isFile() || status.isDirectory());
}
