import type { Stats } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileError } from '../../formats/files/file-error.js';
import { LogParser } from '../logs/log-parser.js';
import { LogTail } from './log-tail.js';
import { checkHasNoRuns, MlflowStore } from './mlflow-store.js';
import { release } from './open-files.js';
import { PathWatcher, POLL_MS } from './path-watcher.js';
import { readRun, type RunReading, type RunReadingOptions } from './read-run.js';
import { filesAt, forFile, type LogFile } from './run-files.js';
import { isDatabase } from './sqlite.js';

/** A log that has failed is read from the top at each change, so it gets a longer rest. */
const REST_AFTER_FAILURE_MS = 1000;

/** For a caller that outlives the failures of a log. */
export interface FollowingOptions extends RunReadingOptions {
  /**
   * Told after each look when the log last changed, and why it cannot be read, if so. With this, a failure does not
   * end the following: the log is read again when it changes.
   */
  readonly onLook?: (changedAt: number | undefined, failure: Error | undefined) => void;
}

/** Follows a file or the folder of one run, which need not be there yet, until the signal aborts. */
export class RunFollower {
  private readonly tails = new Map<string, { readonly tail: LogTail; readonly file: { path: string } }>();
  private readonly watcher = new PathWatcher(() => this.wake());
  private wake: () => void = () => {};
  private store: MlflowStore | undefined;
  private changedAt: number | undefined;

  constructor(
    private readonly path: string,
    private readonly reading: RunReading<FollowingOptions>,
  ) {}

  async follow(): Promise<void> {
    const { options, signal } = this.reading;
    signal.addEventListener('abort', () => this.wake());
    try {
      while (!signal.aborted) {
        const changed = new Promise<void>((resolve) => (this.wake = resolve));
        const outcome = await this.look().catch((error: unknown) => ({ failure: fileError(error, this.path) }));
        if (outcome === 'pipe') return await readRun(this.path, this.reading);
        const { failure } = outcome;
        if (failure !== undefined && !options.onLook) throw failure;
        const isUnsure = [...this.tails.values()].some(({ tail }) => tail.isUnsure);
        if (!isUnsure) options.onLook?.(this.changedAt, failure as Error | undefined);
        if (failure !== undefined) await sleep(REST_AFTER_FAILURE_MS, undefined, { signal }).catch(() => {});
        await (isUnsure ? sleep(POLL_MS) : changed);
      }
    } finally {
      this.watcher.close();
      for (const { tail } of this.tails.values()) await release(tail);
    }
  }

  /** Reads what is new in each file. One that fails does not hold up the others. */
  private async look(): Promise<'pipe' | { failure: unknown }> {
    const { path, watcher } = this;
    const status = watcher.look(path);
    // A pipe cannot be read twice, and ends when its writer closes it.
    if (status && !status.isFile() && !status.isDirectory()) return 'pipe';
    if (isDatabase(path, status)) return this.lookAtStore(status!);
    if (status?.size) checkHasNoRuns(this.reading.options);
    let failure: unknown;
    const files = filesAt(path, status, watcher.look) ?? [];
    const roles = new Set(files.map(({ role }) => role));
    if ([...this.tails.keys()].some((role) => !roles.has(role))) this.reading.options.onRewritten?.();
    for (const file of files) {
      const tail = this.tailOf(file);
      // Looked at again, the path of a file might by now be that of a folder.
      const fileStatus = file.path === path ? status : watcher.look(file.path);
      if (fileStatus) this.changedAt = Math.max(this.changedAt ?? 0, fileStatus.mtimeMs);
      const fault = await tail.poll(file.path, fileStatus).then(
        () => tail.failure,
        (error: unknown) => error,
      );
      if (fault !== undefined) failure ??= fileError(fault, file.path);
    }
    return { failure };
  }

  private async lookAtStore(status: Stats): Promise<{ failure: undefined }> {
    // With a write-ahead log, a commit changes only that.
    const ahead = this.watcher.look(`${this.path}-wal`);
    this.changedAt = Math.max(status.mtimeMs, ahead?.size ? ahead.mtimeMs : 0);
    await (this.store ??= new MlflowStore(this.reading)).read(this.path, true);
    return { failure: undefined };
  }

  private tailOf({ path, role }: LogFile): LogTail {
    const { emit, options, run, signal } = this.reading;
    let known = this.tails.get(role);
    if (!known) {
      const file = { path };
      const named = forFile(options, () => file.path);
      const tail = new LogTail(
        emit,
        (emitNew) => new LogParser(emitNew, named, run, role),
        signal,
        options.onRewritten,
      );
      known = { file, tail };
      this.tails.set(role, known);
    }
    known.file.path = path;
    return known.tail;
  }
}
