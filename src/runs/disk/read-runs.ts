import { withinFile } from '../../formats/files/file-error.js';
import { InputFile, type SeekableFile } from '../../formats/files/input-file.js';
import { LogSource, type LogPlace } from '../log-source.js';
import { LogSummary, type Summarizer } from '../log-summary.js';
import { RunContext } from '../logs/options.js';
import { factsInFolder } from '../logs/params/param-files.js';
import type { LoggedRun, RunRecord } from '../logged-run.js';
import { Sweep, type SourceReading } from '../sweep.js';
import { DiskFolder, targetOf } from './disk-folder.js';
import { readRun, type RunReadingOptions } from './read-run.js';

/** A log that keeps changing as it is read could otherwise be read for ever. */
const MOST_READINGS = 4;
const CHUNK_BYTES = 2 ** 16;

/** `input` is the log itself, where there is only one and it is open already, as standard input is. */
type ReadRunsOptions = RunReadingOptions & { readonly input?: InputFile };

async function* chunksOf(file: SeekableFile): AsyncGenerator<Uint8Array, void> {
  for (let at = 0; at < file.size; at += CHUNK_BYTES) yield file.read(at, Math.min(CHUNK_BYTES, file.size - at));
}

/** Reads logs to their ends, as often as it takes. */
class LogReader {
  private readonly pipes = new Map<string, InputFile>();
  private readonly warned = new Set<string>();

  constructor(private readonly options: ReadRunsOptions) {}

  /** Reads them into a sweep. One that fails has its `error`, and counts as far as it goes. */
  async fill(sweep: Sweep<RunRecord>, places: readonly LogPlace[]): Promise<void> {
    for (const place of places) {
      const queue = [this.sourceAt(place)];
      for (let readings = 1; queue.length > 0;) {
        const source = queue.shift()!;
        const reading = sweep.read(source);
        source.error = await this.read(source, reading);
        if (!reading.settle() && readings++ < MOST_READINGS) queue.unshift(...sweep.withdraw(source));
      }
    }
  }

  /** Gives the error that ends the reading, if one does. */
  async read({ place }: LogSource, reading: Omit<SourceReading, 'settle'>): Promise<Error | undefined> {
    const { path, label } = place;
    const readFrom = (log: string | InputFile, prefix = ''): Promise<void> => {
      const onWarning = (message: string): void => this.warn(prefix + message);
      const options = { ...this.options, ...reading.options, onWarning };
      return readRun(log, {
        emit: reading.add,
        options,
        run: new RunContext(true),
        signal: new AbortController().signal,
      });
    };
    try {
      const status = this.options.input ? undefined : targetOf(path);
      if (status?.isFile() || status?.isDirectory()) await readFrom(path);
      else await withinFile(label, async () => readFrom(await this.copyOf(path), `${label}: `));
      return undefined;
    } catch (error) {
      return error as Error;
    }
  }

  async close(): Promise<void> {
    for (const pipe of this.pipes.values()) if (pipe !== this.options.input) await pipe.close();
  }

  private sourceAt(place: LogPlace): LogSource {
    const source = new LogSource(place);
    source.changedAt = targetOf(place.path)?.mtimeMs;
    try {
      if (place.folder !== undefined) source.beside = factsInFolder(new DiskFolder(place.folder));
    } catch (error) {
      this.warn((error as Error).message);
    }
    return source;
  }

  /** A pipe can be read only once, so it is copied to disk. */
  private async copyOf(path: string): Promise<InputFile> {
    const pipe = this.pipes.get(path) ?? this.options.input ?? (await InputFile.open(path));
    this.pipes.set(path, pipe);
    return InputFile.of(chunksOf(await pipe.seekable()));
  }

  private warn(message: string): void {
    if (!this.warned.has(message)) this.options.onWarning?.(message);
    this.warned.add(message);
  }
}

/** Reads logs into a sweep whose records can be cut. */
export async function readRuns(
  sweep: Sweep<RunRecord>,
  places: readonly LogPlace[],
  options: ReadRunsOptions,
): Promise<void> {
  const reader = new LogReader(options);
  await reader.fill(sweep, places).finally(() => reader.close());
}

/** The runs of some logs, each with a summarizer for each series, in memory that does not follow their length. */
export async function summarizeLogs<Kept extends Summarizer>(
  places: readonly LogPlace[],
  options: ReadRunsOptions,
  createSummarizer: (name: string) => Kept,
): Promise<LoggedRun<LogSummary<Kept>>[]> {
  const sweep = new Sweep(() => new LogSummary(createSummarizer));
  const reader = new LogReader({ ...options, onlyNumbers: true });
  try {
    await reader.fill(sweep, places);
    const restarted = new Map(
      [...sweep.runs.values()].flatMap((run) => (run.record.hasCuts ? [[run, run.record.entries]] : [])),
    );
    for (const { record, loggers } of restarted.keys()) {
      record.startAgain();
      loggers.clear();
    }
    const runs = new Set(restarted.keys());
    for (const source of sweep.sources) {
      if (sweep.runsOf(source).some((run) => runs.has(run))) await reader.read(source, sweep.readAgain(source, runs));
    }
    for (const [run, entries] of restarted) warnOfDisorder(run, entries - run.record.entries, options);
    return [...sweep.runs.values()];
  } finally {
    await reader.close();
  }
}

/** Restarts are few, so a log that loses most of its entries to many of them has more likely been misread. */
function warnOfDisorder(
  { name, record, loggers }: LoggedRun<LogSummary<Summarizer>>,
  lost: number,
  { onWarning }: ReadRunsOptions,
): void {
  const restarts = Math.max(...Array.from(loggers.values(), (logger) => logger.restarts));
  if (restarts < 3 || lost <= record.entries) return;
  onWarning?.(
    `${name}: its step goes back ${restarts} times, and these restarts replace ${lost} entries; if they are none, ` +
      'sort the rows by step, name the right column with --step, or tell the runs apart by a column "run"',
  );
}
