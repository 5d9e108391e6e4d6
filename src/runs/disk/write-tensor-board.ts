import { mkdirSync, openSync, readdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import type { MonoTypeOperatorFunction } from 'rxjs';
import { within } from '../../core/checks/index.js';
import type { Loggable } from '../logs/entry-maker.js';
import { encodeEvent, encodeFileVersion } from '../logs/events/encode-event.js';
import { appendEntries } from './append-entries.js';
import { toPath } from '../../formats/files/path.js';

/**
 * Writes each value's metrics as scalars for TensorBoard, and then passes it on. It takes what `writeLog` takes. Each
 * subscription starts a new event file in `folder`, which is one run: give each run a folder of its own.
 *
 * The format keeps the step, which must be whole, the time (by default that of writing), and metrics as float32. A
 * phase goes before the names, as in `batch/loss`; the epoch and the size are not kept.
 *
 * @example
 * ```ts
 * import { lastValueFrom, of } from 'rxjs';
 * import { readLog, writeTensorBoard } from 'rxjs-metrics/node';
 *
 * await lastValueFrom(of({ step: 100, loss: 0.5 }).pipe(writeTensorBoard('runs/first'))); // tensorboard --logdir runs
 * readLog('runs/first').subscribe(({ step, metrics }) => console.log(step, metrics.loss)); // → 100 0.5
 * ```
 */
export function writeTensorBoard<T extends Loggable<T>>(folder: string | URL): MonoTypeOperatorFunction<T> {
  const path = within('writeTensorBoard', () => toPath(folder));
  return appendEntries(
    'writeTensorBoard',
    path,
    () => startEventFile(path),
    (entry) => encodeEvent(entry, Date.now()),
  );
}

function startEventFile(folder: string): number {
  mkdirSync(folder, { recursive: true });
  // TensorBoard reads files in the order of their names and never goes back, so this one must sort last.
  const taken = readdirSync(folder).map((name) => Number(/^events\.out\.tfevents\.(\d{10})\b/.exec(name)?.[1] ?? 0));
  const seconds = taken.reduce((least, earlier) => Math.max(least, earlier + 1), Math.floor(Date.now() / 1000));
  const name = ['events.out.tfevents', String(seconds).padStart(10, '0'), hostname(), process.pid, threadId].join('.');
  const path = join(folder, name);
  writeFileSync(path, encodeFileVersion(Date.now()), { flag: 'wx' });
  return openSync(path, 'a');
}
