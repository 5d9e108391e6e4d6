import { Observable } from 'rxjs';
import type { HistogramLogEntry } from '../log-entry.js';
import type { InputFile } from '../../formats/files/input-file.js';
import { RunContext } from '../logs/options.js';
import { RunFollower, type FollowingOptions } from './follow-run.js';
import { readRun } from './read-run.js';

/** `readLog`'s options, and those that only the commands use. */
export interface LogStreamOptions extends FollowingOptions {
  /** For a chart: make steps that start over in each epoch run on instead. */
  readonly continuousSteps?: boolean;
}

/**
 * The entries of a file, of the folder of one run, or of an input that is already open, which is left open. Errors
 * name the file, but for an open input.
 */
export function logStream(source: string | InputFile, options: LogStreamOptions): Observable<HistogramLogEntry> {
  return new Observable((subscriber) => {
    const stop = new AbortController();
    const emit = (entry: HistogramLogEntry): void => subscriber.next(entry);
    const reading = { emit, options, run: new RunContext(options.continuousSteps), signal: stop.signal };
    const isFollowed = options.follow && typeof source === 'string';
    // Never during the call of subscribe, so that a subscriber has its subscription by the first entry.
    Promise.resolve()
      .then(() => (isFollowed ? new RunFollower(source, reading).follow() : readRun(source, reading)))
      .then(
        () => subscriber.complete(),
        (error: unknown) => subscriber.error(error),
      );
    return () => stop.abort();
  });
}
