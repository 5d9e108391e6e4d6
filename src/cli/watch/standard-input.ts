import { fstatSync } from 'node:fs';
import { concat, from, lastValueFrom, Observable, Subject } from 'rxjs';
import { fileError } from '../../formats/files/file-error.js';
import type { PipedLog } from '../../runs/disk/follow-runs.js';
import type { LogStreamOptions } from '../../runs/disk/log-stream.js';
import { forFile } from '../../runs/disk/run-files.js';
import type { SourceEntry } from '../../runs/log-entry.js';
import { inputName } from '../input.js';
import { LogParser } from '../../runs/logs/log-parser.js';
import { RunContext } from '../../runs/logs/options.js';

/** Later rows may show that the earlier ones were of several runs, so this much is kept to be read again. */
const KEPT_BYTES = 2 ** 25;

/** Whether a program writes to standard input, and not a file or a keyboard. Node's own pipes are sockets. */
export function isPiped(): boolean {
  const stats = fstatSync(0);
  return !stats.isFile() && !stats.isCharacterDevice();
}

/**
 * What a trainer prints. If we stopped reading, it would die of a broken pipe, so it is read to its end whatever
 * comes, and its text goes on to standard output.
 */
export class StandardInput implements PipedLog {
  readonly place = { path: '-', label: inputName('-'), runLabel: inputName('-'), home: '-', logger: '', rank: 0 };
  private readonly chunk$ = new Subject<Buffer>();
  /** Resolves once the trainer has closed its end of the pipe. */
  readonly ended = lastValueFrom(this.chunk$, { defaultValue: undefined });
  readonly hasWriter = isPiped();
  private readonly kept: Buffer[] = [];
  private length = 0;
  private isText: boolean | undefined;

  constructor() {
    // Nor does it end us if the reader of our output leaves, as `head` does.
    process.stdout.removeAllListeners('error').on('error', () => {});
    process.stderr.on('error', () => {});
    process.stdin.on('data', (chunk: Buffer) => this.add(chunk));
    for (const event of ['end', 'error']) process.stdin.on(event, () => this.chunk$.complete());
  }

  get canBeReadAgain(): boolean {
    return this.length <= KEPT_BYTES;
  }

  read(options: LogStreamOptions): Observable<SourceEntry> {
    return new Observable((subscriber) => {
      const { onWarning } = forFile(options, () => this.place.label);
      const emit = (entry: SourceEntry): void => subscriber.next(entry);
      const parser = new LogParser(emit, { ...options, onWarning, isMixed: true }, new RunContext(true));
      function feed(read: () => void): void {
        try {
          if (!subscriber.closed) read();
        } catch (error) {
          subscriber.error(fileError(error, inputName('-')));
        }
        // Not during the call, as it may begin another reading.
        queueMicrotask(() => options.onBytes?.(0));
      }
      return concat(from(this.kept), this.chunk$).subscribe({
        next: (chunk) =>
          feed(() => {
            parser.push(chunk);
            parser.pause();
          }),
        complete: () => feed(() => parser.end()),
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
