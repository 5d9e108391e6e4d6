import type { ForgettingOptions } from './options.js';
import { SummaryWindow } from './summary-window.js';

/** What remembering needs of a summary. */
export interface Forgetful<State> {
  merge(older: State, newer: State): State;
  /** `older`, decayed for the arrival of `newer`. */
  decay(older: State, newer: State, decay: number): State;
}

/** The summaries so far, as one: all of them, those in a window, or all of them decayed. */
export class Memory<State> {
  /** Whether nothing is forgotten, so that a hot path may add to `total` in place. */
  readonly keepsAll: boolean;
  isEmpty = true;
  /** Not to be read while `isEmpty`. */
  total!: State;
  private readonly window: SummaryWindow<State> | undefined;
  private readonly decay: number | undefined;

  constructor(
    private readonly algebra: Forgetful<State>,
    { window, decay }: ForgettingOptions,
  ) {
    this.keepsAll = window === undefined && decay === undefined;
    this.window = window === undefined ? undefined : new SummaryWindow(window, algebra.merge);
    this.decay = decay;
  }

  /** Takes the summary of one input, and gives the total. */
  push(summary: State): State {
    const { algebra, decay, total, window } = this;
    if (window !== undefined) this.total = window.push(summary);
    else if (this.isEmpty) this.total = summary;
    else this.total = algebra.merge(decay === undefined ? total : algebra.decay(total, summary, decay), summary);
    this.isEmpty = false;
    return this.total;
  }
}
