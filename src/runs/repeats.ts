import type { LogEntry } from './log-entry.js';

/**
 * Notices, in constant memory, a log whose rows were written again, as by a script that appends its whole history at
 * each save. Such a replay ends by passing the furthest row so far, so only that row is remembered.
 */
export class RepeatDetector {
  /** The step of the first row that was seen to come twice. */
  repeatedStep: number | undefined;
  private furthest: LogEntry | undefined;

  add(entry: LogEntry): void {
    if (!this.furthest || entry.step > this.furthest.step) this.furthest = entry;
    else if (entry.step === this.furthest.step && isSameRow(entry, this.furthest)) this.repeatedStep ??= entry.step;
  }
}

function isSameRow(a: LogEntry, b: LogEntry): boolean {
  if (a.epoch !== b.epoch || a.time !== b.time || a.phase !== b.phase) return false;
  for (const name in a.metrics) if (!Object.is(a.metrics[name], b.metrics[name])) return false;
  const count = Object.keys(a.metrics).length;
  return count > 0 && count === Object.keys(b.metrics).length;
}
