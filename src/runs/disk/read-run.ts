import { stat } from 'node:fs/promises';
import { formatError, within } from '../../core/checks/index.js';
import type { HistogramLogEntry } from '../log-entry.js';
import { withinFile } from '../../formats/files/file-error.js';
import { withInput, type InputFile } from '../../formats/files/input-file.js';
import { checkColumns } from '../logs/entry-builder.js';
import { LogParser } from '../logs/log-parser.js';
import type { ParserOptions, RunContext } from '../logs/options.js';
import { lookOnce } from './disk-folder.js';
import { checkHasNoRuns, MlflowStore } from './mlflow-store.js';
import { filesAt, forFile, type LogFile } from './run-files.js';
import { isDatabase } from './sqlite.js';

/** How to get a log's bytes to its parser. */
export interface RunReadingOptions extends ParserOptions {
  /** Emit what a pipe has given so far, without waiting for enough of a table to be sure of its layout. */
  readonly follow?: boolean;
  /** Told the length of each chunk that has been read. */
  readonly onBytes?: (count: number) => void;
}

/** The state of one subscription. */
export interface RunReading<Options = RunReadingOptions> {
  readonly emit: (entry: HistogramLogEntry) => void;
  readonly options: Options;
  readonly run: RunContext;
  readonly signal: AbortSignal;
}

/** Reads a file, the folder of one run, or an input that is already open, to its end. */
export async function readRun(source: string | InputFile, reading: RunReading): Promise<void> {
  const check = (): unknown => reading.signal.aborted || checkColumns(reading.options, reading.run);
  if (typeof source !== 'string') {
    await readInput(source, '', { ...reading, options: forFile(reading.options) });
    check();
    return;
  }
  for (const { path, role } of await withinFile(source, () => filesToRead(source))) {
    if (reading.signal.aborted) return;
    const options = forFile(reading.options, () => path);
    await withinFile(path, () => readFile({ path, role }, { ...reading, options }));
  }
  within(source, check);
}

async function filesToRead(path: string): Promise<LogFile[]> {
  const files = filesAt(path, await stat(path));
  if (files) return files;
  throw formatError(
    'expected a file, or the folder of one run of TensorBoard, MLflow, Weights & Biases, DVCLive, Sacred or a ' +
      'Hugging Face trainer, got another folder; name a log in it, or for the parts of a table use the command profile',
  );
}

async function readFile({ path, role }: LogFile, reading: RunReading): Promise<void> {
  if (role === '' && isDatabase(path, lookOnce(path))) return new MlflowStore(reading).read(path);
  checkHasNoRuns(reading.options);
  return withInput(path, (input) => readInput(input, role, reading));
}

async function readInput(input: InputFile, role: string, { emit, options, run, signal }: RunReading): Promise<void> {
  const parser = new LogParser(emit, options, run, role);
  for await (const chunk of input.chunks()) {
    if (signal.aborted || parser.isDone) return;
    parser.push(chunk);
    if (options.follow) parser.pause();
    options.onBytes?.(chunk.length);
  }
  parser.end();
}
