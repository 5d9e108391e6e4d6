import { concat, from, Observable, Subject } from 'rxjs';
import { LONGEST_LINE } from '../../formats/text/line-reader.js';
import type { PipedLog } from '../../runs/disk/follow-runs.js';
import type { LogStreamOptions } from '../../runs/disk/log-stream.js';
import type { SourceEntry } from '../../runs/log-entry.js';
import { LogParser, RunContext } from '../../runs/logs/index.js';
import { inputName } from '../input.js';

const LINE_FEED = 10;
/** Later rows may show that the earlier ones were of several runs, so this much is kept to be read again. */
const KEPT_BYTES = 2 ** 25;
const MOST_WARNINGS = 3;

/**
 * What a trainer prints. If we stopped reading, it would die of a broken pipe, so nothing that comes is an error, and
 * its text goes on to standard output.
 */
export class StandardInput implements PipedLog {
  readonly place = { path: '-', label: inputName('-'), runLabel: inputName('-'), home: '-', logger: '', rank: 0 };
  private readonly chunk$ = new Subject<Buffer>();
  private readonly kept: Buffer[] = [];
  private length = 0;
  private isText: boolean | undefined;

  constructor() {
    // Nor does it end us if the reader of our output leaves, as `head` does.
    process.stdout.removeAllListeners('error').on('error', () => {});
    process.stdin.on('data', (chunk: Buffer) => this.add(chunk));
    for (const event of ['end', 'error']) process.stdin.on(event, () => this.chunk$.complete());
  }

  get canBeReadAgain(): boolean {
    return this.length <= KEPT_BYTES;
  }

  read(options: LogStreamOptions): Observable<SourceEntry> {
    return new Observable((subscriber) => {
      const reader = new LenientReader((entry) => subscriber.next(entry), options);
      let isDue = false;
      // Not during the call, as it may begin another reading.
      function tellSoon(): void {
        if (!isDue) queueMicrotask(() => ((isDue = false), options.onBytes?.(0)));
        isDue = true;
      }
      return concat(from(this.kept), this.chunk$).subscribe({
        next: (chunk) => {
          if (this.isText) reader.pushText(chunk);
          else reader.push(chunk);
          tellSoon();
        },
        complete() {
          reader.end();
          tellSoon();
        },
      });
    });
  }

  private add(chunk: Buffer): void {
    this.isText ??= !chunk.subarray(0, 16).includes(0);
    if (this.isText && process.stdout.writable) process.stdout.write(chunk);
    this.length += chunk.length;
    if (this.canBeReadAgain) this.kept.push(chunk);
    else this.kept.length = 0;
    this.chunk$.next(chunk);
  }
}

/** Reads a log a line at a time, and passes over each line that its parser refuses. */
class LenientReader {
  private readonly run = new RunContext(true);
  private parser: LogParser;
  /** Is given the lines that `parser` makes nothing of. It takes over if they turn out to be the log. */
  private spare: LogParser | undefined;
  private entries = 0;
  private warnings = 0;
  private line: Buffer[] = [];
  private lineLength = 0;

  constructor(
    private readonly emit: (entry: SourceEntry) => void,
    private readonly options: LogStreamOptions,
  ) {
    this.parser = this.createParser();
  }

  pushText(chunk: Buffer): void {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(LINE_FEED, start) + 1 || chunk.length;
      this.lineLength += end - start;
      if (this.lineLength <= LONGEST_LINE) this.line.push(chunk.subarray(start, end));
      if (chunk[end - 1] === LINE_FEED) this.endLine();
      start = end;
    }
  }

  push(bytes: Buffer): void {
    if (this.feed(this.parser, bytes)) return;
    const { entries } = this;
    const spare = this.spare ?? this.createParser();
    this.spare = this.feed(spare, bytes) && this.entries === entries ? spare : undefined;
    if (this.entries > entries) this.parser = spare;
  }

  end(): void {
    this.endLine();
    this.attempt(() => this.parser.end());
  }

  private endLine(): void {
    if (this.lineLength > LONGEST_LINE) this.warn('a line of more than 8 MiB is passed over');
    else if (this.lineLength > 0) this.push(Buffer.concat(this.line));
    this.line = [];
    this.lineLength = 0;
  }

  private createParser(): LogParser {
    const emit = (entry: SourceEntry): void => {
      this.entries++;
      this.emit(entry);
    };
    return new LogParser(emit, { ...this.options, onWarning: (message) => this.warn(message) }, this.run);
  }

  private feed(parser: LogParser, bytes: Buffer): boolean {
    return this.attempt(() => {
      parser.push(bytes);
      parser.pause();
    });
  }

  private attempt(read: () => void): boolean {
    try {
      read();
      return true;
    } catch (error) {
      this.warn(`${(error as Error).message}; it is passed over`);
      return false;
    }
  }

  private warn(message: string): void {
    if (this.warnings++ < MOST_WARNINGS) this.options.onWarning?.(`${inputName('-')}: ${message}`);
  }
}
