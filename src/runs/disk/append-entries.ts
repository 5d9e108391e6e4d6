import { appendFileSync, closeSync, fstatSync, fsyncSync } from 'node:fs';
import { defer, finalize, tap, type MonoTypeOperatorFunction } from 'rxjs';
import { within } from '../../core/checks/index.js';
import type { LogEntry } from '../log-entry.js';
import { fileError } from '../../formats/files/file-error.js';
import { entryMaker } from '../logs/entry-maker.js';

/**
 * The body of an operator that appends each value to a file, which `open` opens for each subscription. It writes
 * synchronously: a loop that never yields would otherwise pile its log up in memory, and lose it in a crash.
 */
export function appendEntries<T>(
  call: string,
  path: string,
  open: () => number,
  encode: (entry: LogEntry) => string | Uint8Array,
): MonoTypeOperatorFunction<T> {
  function onDisk<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw fileError(error, `${call}: ${path}`);
    }
  }
  return (source) =>
    defer(() => {
      const file = onDisk(open);
      const toEntry = entryMaker();
      let index = 0;
      const next = (value: T): void => {
        const encoded = within(`${call}: input ${index++}`, () => {
          const entry = toEntry(value);
          return entry && encode(entry);
        });
        if (encoded) onDisk(() => appendFileSync(file, encoded));
      };
      // A pipe or a terminal cannot be synced.
      const complete = (): unknown => onDisk(() => fstatSync(file).isFile() && fsyncSync(file));
      return source.pipe(
        tap({ next, complete }),
        finalize(() => closeSync(file)),
      );
    });
}
