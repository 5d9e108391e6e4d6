import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import type { MonoTypeOperatorFunction } from 'rxjs';
import { formatError, isObject, within } from '../../core/checks/index.js';
import { tryJson } from '../../formats/text/index.js';
import type { Loggable } from '../logs/entry-maker.js';
import { encodeJsonEntry } from '../logs/json/json-entry.js';
import { appendEntries } from './append-entries.js';
import { toPath } from '../../formats/files/path.js';

const LOOK_BYTES = 2 ** 16;

/**
 * Appends each value to a file of JSON Lines, and then passes it on. `readLog` restores every field but `layers`,
 * and every bit of every metric, NaN and Infinity too. A flat record is taken as a row of a log is, so its step is its
 * `step` or else its index, and a number is the metric `value`.
 *
 * The file and its folders are made on subscription, and it is synced before completion. A file that holds anything
 * but JSON Lines is left alone, with a `FormatError`.
 *
 * @example
 * ```ts
 * import { lastValueFrom, of } from 'rxjs';
 * import { readLog, writeLog } from 'rxjs-metrics/node';
 *
 * await lastValueFrom(of({ loss: 0.5 }, { loss: NaN }).pipe(writeLog('runs/first.jsonl')));
 * readLog('runs/first.jsonl').subscribe(({ step, metrics }) => console.log(step, metrics.loss)); // → 0 0.5, 1 NaN
 * ```
 */
export function writeLog<T extends Loggable<T>>(path: string | URL): MonoTypeOperatorFunction<T> {
  const file = within('writeLog', () => toPath(path));
  return appendEntries('writeLog', file, () => openLog(file), encodeJsonEntry);
}

function openLog(path: string): number {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, 'a+');
  try {
    const { size } = fstatSync(file);
    if (size === 0) return file;
    if (!/^\s*\{ *("|$)/.test(textAt(file, 0))) {
      throw formatError('expected JSON Lines to append to, got another kind of file; choose another path');
    }
    // A whole line gets the line end that it lacks. One that a crash cut off does not: readLog passes over it only
    // where the next record follows on the same line.
    const lastLine = textAt(file, Math.max(0, size - LOOK_BYTES))
      .split('\n')
      .at(-1)!;
    if (isObject(tryJson(lastLine))) appendFileSync(file, '\n');
    return file;
  } catch (error) {
    closeSync(file);
    throw error;
  }
}

function textAt(file: number, position: number): string {
  const bytes = Buffer.alloc(LOOK_BYTES);
  return bytes.toString('utf8', 0, readSync(file, bytes, 0, LOOK_BYTES, position));
}
