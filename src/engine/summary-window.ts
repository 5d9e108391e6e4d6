import type { Window } from './options.js';

/**
 * The merge of the summaries in a window, as a two-stack queue: three merges an input on average, at any size.
 * Nothing is subtracted, so what has left the window leaves no trace.
 */
export class SummaryWindow<State> {
  /** Oldest first: the older stack, whose entries are each merged with the rest of it, and then the newer as they came. */
  private readonly summaries: (State | undefined)[] = [];
  private readonly times: number[] = [];
  /** Where the window starts, and where the newer stack does. */
  private oldest = 0;
  private newerStart = 0;
  /** The merge of the newer stack. */
  private newer: State | undefined = undefined;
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
    const { window, summaries, times, merge } = this;
    const now = typeof window === 'number' ? this.inputs++ : this.advance((window.clock ?? Date).now());
    const duration = typeof window === 'number' ? window : window.duration;
    // Written so that a clock that gives NaN once cannot stop the expiry for good.
    while (this.oldest < times.length && !(now - times[this.oldest] < duration)) summaries[this.oldest++] = undefined;
    if (this.oldest > this.newerStart) this.flip();

    const newer = (this.newer = summaries.length === this.newerStart ? summary : merge(this.newer!, summary));
    summaries.push(summary);
    times.push(now);
    return this.oldest === this.newerStart ? newer : merge(summaries[this.oldest]!, newer);
  }

  /** A clock that is set back counts as standing still, or nothing would expire until it had caught up. */
  private advance(reading: number): number {
    if (reading < this.lastReading) this.setBack += this.lastReading - reading;
    this.lastReading = reading;
    return reading + this.setBack;
  }

  /** Makes what is left of the newer stack the older one. */
  private flip(): void {
    const { summaries, times, merge } = this;
    summaries.splice(0, this.oldest);
    times.splice(0, this.oldest);
    for (let index = summaries.length - 2; index >= 0; index--) {
      summaries[index] = merge(summaries[index]!, summaries[index + 1]!);
    }
    this.oldest = 0;
    this.newerStart = summaries.length;
  }
}
