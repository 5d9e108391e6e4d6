import { setTimeout as sleep } from 'node:timers/promises';
import type { LogOptions } from '../../runs/logs/index.js';
import { createRunLog, type LoggedRun } from '../../runs/index.js';
import type { LogEntry } from '../../runs/log-entry.js';
import { canBeReadAgain, reduceLog } from '../../runs/disk/reduce-log.js';
import type { StreamRecorder } from '../../dashboard/recording/stream-recorder.js';

/** Lets the writer finish, and keeps a log that goes back all the time from being read all the time. */
const SHORTEST_REST_MS = 300;
const REST_PER_WORK = 10;

/**
 * Keeps a followed run's best values those of `compare`. A step that goes back may mean a resumed run, whose earlier
 * values count, or a purge or a rewritten file, whose do not. Only the files can tell, so they are read again.
 */
export class Recounter {
  private counted: number;
  private isBusy = false;
  /** The entries that came during a reading, which it may have missed. Adding one twice changes no best value. */
  private meanwhile: LogEntry[] | undefined;

  constructor(
    private readonly recorder: StreamRecorder,
    private readonly currentPath: () => string,
    private readonly options: LogOptions,
  ) {
    this.counted = recorder.stepsBack;
  }

  /** Call it with each entry, just before that is recorded. */
  note(entry: LogEntry): void {
    this.meanwhile?.push(entry);
    if (this.isBusy) return;
    this.isBusy = true;
    queueMicrotask(() => void this.catchUp());
  }

  private async catchUp(): Promise<void> {
    let rest = SHORTEST_REST_MS;
    while (this.counted !== this.recorder.stepsBack) {
      await sleep(rest, undefined, { ref: false });
      this.counted = this.recorder.stepsBack;
      const started = performance.now();
      const log = await this.readAgain();
      if (log) this.recorder.setLog(log);
      rest = Math.max(SHORTEST_REST_MS, REST_PER_WORK * (performance.now() - started));
    }
    this.isBusy = false;
  }

  /** `undefined` if the log cannot be read again. */
  private async readAgain(): Promise<LoggedRun['log'] | undefined> {
    const path = this.currentPath();
    if (!canBeReadAgain(path)) return undefined;
    this.meanwhile = [];
    try {
      const log = await reduceLog(path, { ...this.options, continuousSteps: true }, createRunLog);
      for (const entry of this.meanwhile) log.add(entry);
      return log;
    } catch {
      // Whoever follows the log meets the same fault, and reports it.
      return undefined;
    } finally {
      this.meanwhile = undefined;
    }
  }
}
