import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Observable } from 'rxjs';
import { formatError } from '../../../src/checks/index.js';
import { LogParser, type LogOptions, type RunContext } from '../../../src/logs/index.js';
import type { LogEntry } from '../../../src/training/log-entry.js';
import { withinFile } from '../files/file-error.js';
import { withInput, type Input } from '../files/input.js';
import { filesOfRun, ifPresent, type LogFile } from './log-files.js';
import { LogTail } from './log-tail.js';

/** Files are polled, as change events do not cross network file systems, where training logs often are. */
const POLL_MS = 100;

interface LogStreamOptions extends LogOptions {
  readonly follow?: boolean;
  /** See `RunContext`. */
  readonly continuousSteps?: boolean;
  /** Told the length of each chunk that has been read, unless a file is being followed. */
  readonly onBytes?: (count: number) => void;
}

/** The state of one subscription. */
interface Reading {
  readonly emit: (entry: LogEntry) => void;
  readonly options: LogStreamOptions;
  readonly run: RunContext;
  readonly signal: AbortSignal;
}

/**
 * The entries of a file, of the folder of one run, or of an input that is already open, which is left open. Errors
 * name the file, but for an open input.
 */
export function logStream(source: string | Input, options: LogStreamOptions): Observable<LogEntry> {
  return new Observable((subscriber) => {
    const stop = new AbortController();
    const run = { scalarTags: new Set<string>(), continuousSteps: options.continuousSteps };
    const reading: Reading = { emit: (entry) => subscriber.next(entry), options, run, signal: stop.signal };
    const work =
      typeof source !== 'string' ? readInput(source, reading) : (options.follow ? follow : readOnce)(source, reading);
    work.then(
      () => subscriber.complete(),
      (error: unknown) => subscriber.error(error),
    );
    return () => stop.abort();
  });
}

async function readInput(input: Input, { emit, options, run, signal }: Reading): Promise<void> {
  const parser = new LogParser(emit, options, run);
  for await (const chunk of input.chunks()) {
    if (signal.aborted) return;
    parser.push(chunk);
    if (options.follow) parser.pause();
    options.onBytes?.(chunk.length);
  }
  parser.end();
}

function readFile(path: string, reading: Reading): Promise<void> {
  return withinFile(path, () => withInput(path, (input) => readInput(input, naming(path, reading))));
}

async function readOnce(path: string, reading: Reading): Promise<void> {
  const files = await withinFile(path, async () => {
    const found = (await stat(path)).isDirectory() ? await filesOfRun(path) : [{ path }];
    if (found.length > 0) return found;
    throw formatError('expected a file, or a folder with event files or a trainer state, got a folder with neither');
  });
  for (const file of files) {
    if (!reading.signal.aborted) await readFile(file.path, reading);
  }
}

async function follow(path: string, reading: Reading): Promise<void> {
  const tails = new Map<string, LogTail>();
  try {
    for (; !reading.signal.aborted; await sleep(POLL_MS, undefined, { signal: reading.signal }).catch(() => {})) {
      const status = await withinFile(path, () => ifPresent(stat(path)));
      // A pipe cannot be read twice, and ends when its writer closes it.
      if (status && !status.isFile() && !status.isDirectory()) return await readFile(path, reading);
      const files: LogFile[] = status?.isDirectory()
        ? await withinFile(path, () => filesOfRun(path))
        : [{ path, role: '' }];
      for (const file of files) {
        const { emit, options, run, signal } = naming(file.path, reading);
        const tail = tails.get(file.role) ?? new LogTail(emit, options, run, signal);
        tails.set(file.role, tail);
        await withinFile(file.path, () => tail.poll(file.path));
      }
    }
  } finally {
    for (const tail of tails.values()) await tail.close();
  }
}

/** The same reading, with the file's name before its warnings. */
function naming(path: string, reading: Reading): Reading {
  const { onWarning } = reading.options;
  return { ...reading, options: { ...reading.options, onWarning: (message) => onWarning?.(`${path}: ${message}`) } };
}
