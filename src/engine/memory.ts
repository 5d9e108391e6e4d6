import type { ForgettingOptions } from './options.js';
import { SummaryWindow } from './summary-window.js';

/** The summaries so far, as one: all of them, those in a window, or all of them decayed. */
export class Memory<State> {
  /** Whether nothing is forgotten, so that a hot path may add to `total` in place. */
  readonly keepsAll: boolean;
  isEmpty = true;
  /** Not to be read while `isEmpty`. */
  total = undefined as State;
  private window: SummaryWindow<State> | undefined;

  constructor(
    private readonly merge: (older: State, newer: State) => State,
    /** `older`, decayed for the arrival of `newer`. */
    private readonly fade: (older: State, newer: State, decay: number) => State,
    private readonly options: ForgettingOptions,
  ) {
    this.keepsAll = options.window === undefined && options.decay === undefined;
    this.reset();
  }

  reset(): void {
    const { window } = this.options;
    this.window = window === undefined ? undefined : new SummaryWindow(window, this.merge);
    this.isEmpty = true;
  }

  /** Takes the summary of one input, and gives the total. */
  push(summary: State): State {
    const { merge, fade, total, window } = this;
    const { decay } = this.options;
    if (window !== undefined) this.total = window.push(summary);
    else if (this.isEmpty) this.total = summary;
    else this.total = merge(decay === undefined ? total : fade(total, summary, decay), summary);
    this.isEmpty = false;
    return this.total;
  }
}
