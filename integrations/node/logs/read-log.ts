import type { Observable } from 'rxjs';
import { aBoolean, checkOptions, within } from '../../../src/checks/index.js';
import { logRules, type LogOptions } from '../../../src/logs/index.js';
import type { LogEntry } from '../../../src/training/log-entry.js';
import { logStream } from './log-stream.js';
import { toPath } from '../files/path.js';

/** The options of {@link readLog}. */
export interface ReadLogOptions extends LogOptions {
  /** Go on emitting as the log grows, until unsubscribed. Default false. */
  readonly follow?: boolean;
}

/**
 * Emits an entry for each row or event of a training log: CSV, JSON Lines, `trainer_state.json` or a TensorBoard event
 * file, told apart by content. `path` may also be the folder of one run, with event files or `checkpoint-N` folders.
 *
 * The step is the first there is of `step`, `global_step`, `iteration`, `iter` and `epoch`, in any letter case, or else
 * the row's index. All other numbers are metrics, `nan` and `inf` included; text, `NA` and empty cells are not. An
 * empty file gives nothing. A damaged or ambiguous one ends in a `FormatError` that names the place and what to do.
 *
 * With `follow` it starts from the top, waits for a missing file or an unfinished line, and goes on through rewrites,
 * rotation and restarts without emitting an entry twice.
 *
 * @example
 * ```ts
 * import { writeFileSync } from 'node:fs';
 * import { readLog } from 'rxjs-metrics/node';
 *
 * writeFileSync('metrics.csv', 'Step;loss\n10;0,5\n20;0,25\n');
 * readLog('metrics.csv').subscribe(({ step, metrics }) => console.log(step, metrics.loss)); // → 10 0.5, 20 0.25
 * ```
 */
export function readLog(path: string | URL, options: ReadLogOptions = {}): Observable<LogEntry> {
  return within('readLog', () => {
    checkOptions(options, { follow: aBoolean, ...logRules });
    return logStream(toPath(path), { ...options });
  });
}
