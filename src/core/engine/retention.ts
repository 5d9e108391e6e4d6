import type { ForgettingOptions } from './forgetting.js';
import { RunningTotal } from './running-total.js';
import type { Summarizer } from './statistic.js';
import { SummaryWindow } from './summary-window.js';

/** What is kept of the inputs so far: all of them, all of them decayed, or those in a window. */
export interface Retention<State> {
  /** It is only read, and only until the next change. `undefined` while nothing is kept. */
  readonly total: State | undefined;
  readonly isEmpty: boolean;
  /** Under a half-life, the time at which the weights hold. */
  readonly decayedAt?: number;
  /** Of a window: whether it has ever reached its length, and whether its latest input closed a bucket. */
  readonly isFull?: boolean;
  readonly hasClosedBucket?: boolean;
  /** The summary that an input of this many samples is to be added to. Call `close` once it has been. */
  open(features: number, samples: number, now: number): State;
  close(): void;
  /** Drops what has become too old, and tells whether there was any. */
  expire(now: number): boolean;
}

export function retain<State>(summarizer: Summarizer<State, unknown>, options: ForgettingOptions): Retention<State> {
  const { window, decay } = options;
  return window === undefined ? new RunningTotal(summarizer, decay) : new SummaryWindow(summarizer, window);
}
