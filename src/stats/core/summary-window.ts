import type { Window } from './options.js';

/**
 * The merge of the summaries in a window, as a two-stack queue: three merges an input on average, at any size.
 * Nothing is subtracted, so what has left the window leaves no trace.
 */
export class SummaryWindow<State> {
  /** The older stack, oldest last. Each entry is merged with all newer ones of this stack. */
  private older: State[] = [];
  private olderTimes: number[] = [];
  /** The newer stack, as the summaries came, and their merge. */
  private newer: State[] = [];
  private newerTimes: number[] = [];
  private newerTotal!: State;
  private inputs = 0;
  private lastReading = -Infinity;
  private setBack = 0;

  constructor(
    private readonly window: Window,
    private readonly merge: (older: State, newer: State) => State,
  ) {}

  /** Takes the summary of one input, and gives that of the window. */
  push(summary: State): State {
    // A window by count is one by time, on a clock that ticks once an input.
    const { window } = this;
    const now = typeof window === 'number' ? this.inputs++ : this.advance((window.clock ?? Date).now());
    this.expire(now, typeof window === 'number' ? window : window.duration);

    this.newerTotal = this.newer.length === 0 ? summary : this.merge(this.newerTotal, summary);
    this.newer.push(summary);
    this.newerTimes.push(now);
    return this.older.length === 0 ? this.newerTotal : this.merge(this.older[this.older.length - 1], this.newerTotal);
  }

  /** A clock that is set back counts as standing still, or nothing would expire until it had caught up. */
  private advance(reading: number): number {
    if (reading < this.lastReading) this.setBack += this.lastReading - reading;
    this.lastReading = reading;
    return reading + this.setBack;
  }

  private expire(now: number, duration: number): void {
    while (this.older.length > 0 && now - this.olderTimes[this.older.length - 1] >= duration) {
      this.older.pop();
      this.olderTimes.pop();
    }
    if (this.older.length > 0 || !(now - this.newerTimes[0] >= duration)) return;

    for (let index = this.newer.length - 1; index >= 0 && now - this.newerTimes[index] < duration; index--) {
      const summary = this.newer[index];
      this.older.push(this.older.length === 0 ? summary : this.merge(summary, this.older[this.older.length - 1]));
      this.olderTimes.push(this.newerTimes[index]);
    }
    this.newer = [];
    this.newerTimes = [];
  }
}
