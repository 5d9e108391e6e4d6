import type { Observable } from 'rxjs';
import { aBoolean, aName, checkOptions, isListOfText, within } from '../../core/checks/index.js';
import type { HistogramLogEntry, LogEntry } from '../log-entry.js';
import { logRules, type LogOptions } from '../logs/options.js';
import { logStream } from './log-stream.js';
import { toPath } from '../../formats/files/path.js';

/** The options of {@link readLog}. */
export interface ReadLogOptions extends LogOptions {
  /** Go on emitting as the log grows, until unsubscribed. Default false. */
  readonly follow?: boolean;
  /** The name or the id of the run to read, where `path` is MLflow's SQLite store and holds several. */
  readonly run?: string;
  /**
   * The columns that tell the runs of a table apart, such as `['fold']`: each entry then has a `run`, such as `'fold=2'`.
   * Without it, rows of several runs are an error. `[]` gives the rows as they are.
   */
  readonly runColumns?: readonly string[];
}

/** With `histograms: true`, an entry also carries the histograms of its row or event, by name. */
export function readLog(
  path: string | URL,
  options: ReadLogOptions & { readonly histograms: true },
): Observable<HistogramLogEntry>;
/**
 * Emits an entry for each row or event of a training log: CSV, JSON Lines, JSON, console text, a TensorBoard event file,
 * a run file of Weights & Biases or MLflow's SQLite store, told apart by content. `path` may also be the folder of one
 * run of TensorBoard, MLflow, Weights & Biases, DVCLive, Sacred or a Hugging Face trainer. The metrics of MLflow and
 * DVCLive come one after another, each with an entry for each value.
 *
 * The step is the first there is of `step`, `global_step`, `iteration`, `iter`, a trainer's own name for it, and
 * `epoch`, in any letter case, or else the row's index. The trainers' names, which stay among the metrics, are
 * `current_steps`, `global_steps`, `trainer/global_step`, `train/global_step`, `_step`, `time/total_timesteps`,
 * `total_timesteps`, `training_iteration`, `num_updates`, `NumIters`, `Iters` and `itr`.
 *
 * All other numbers are metrics, `nan` and `inf` included; text, `NA` and empty cells are not. An
 * empty file gives nothing. A damaged or ambiguous one ends in a `FormatError` that names the place and what to do.
 *
 * With `follow` it starts from the top, waits for a missing file or an unfinished line, and goes on through rewrites,
 * rotation and restarts without emitting an entry twice. A table that goes on without a header keeps its column names.
 * A rewrite is noticed by the first and the last 4 KiB that were read, so an edit of only the middle that keeps the
 * length goes unseen, and a restart that repeats the old rows exactly is taken for a rewrite. That takes 8 bytes an entry.
 *
 * Paths are polled ten times a second, as change events do not cross network file systems. All followed logs share a
 * budget of time and about 32 open files, so among thousands a quiet one is polled less often; on Linux, change events
 * make up for that.
 *
 * After a crash, `onWarning` is told of what is left out: an unfinished last line or record (a table's last row, if it has
 * no line end and is shorter than the one before); a cut-off row that a resumed writer appended to (a cut inside the
 * first cell shows only in evenly spaced steps); NUL bytes; and a lone number between rows, as two writers leave it.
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
export function readLog(path: string | URL, options?: ReadLogOptions): Observable<LogEntry>;
export function readLog(path: string | URL, options: ReadLogOptions = {}): Observable<HistogramLogEntry> {
  return within('readLog', () => {
    const runColumns = { expected: 'a list of names', hasType: isListOfText };
    checkOptions(options, { follow: aBoolean, run: aName, runColumns, ...logRules });
    return logStream(toPath(path), { ...options, refusesMixedRuns: options.runColumns?.length !== 0 });
  });
}
