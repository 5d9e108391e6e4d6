import type { Decay } from './forgetting.js';
import type { Retention } from './retention.js';
import type { Summarizer } from './statistic.js';

/** All inputs so far in one summary, which may decay. */
export class RunningTotal<State> implements Retention<State> {
  total: State | undefined = undefined;
  decayedAt: number | undefined = undefined;
  /** Under a decay by input, the input's own summary: it shows which features are to decay. */
  private arriving: State | undefined = undefined;

  constructor(
    private readonly summarizer: Summarizer<State, unknown>,
    private readonly decay: Decay | undefined,
  ) {}

  get isEmpty(): boolean {
    return this.total === undefined;
  }

  /** Goes on from a summary, bit for bit. */
  resume(summary: State, decayedAt: number): void {
    this.total = summary;
    if (typeof this.decay === 'object') this.decayedAt = decayedAt;
  }

  open(features: number, _samples: number, now: number): State {
    const { summarizer, decay, total } = this;
    if (total === undefined) {
      this.resume(summarizer.empty(features), now);
      return this.total!;
    }
    if (decay === undefined) return total;
    if (typeof decay === 'number') return (this.arriving = summarizer.empty(features));

    // A clock that is set back counts as standing still.
    const elapsed = now - this.decayedAt!;
    if (elapsed > 0) {
      const factors = new Float64Array(summarizer.counts(total).length);
      summarizer.scale(total, factors.fill(2 ** (-elapsed / decay.halfLife)));
    }
    this.decayedAt = now;
    return total;
  }

  close(): void {
    const { summarizer, decay, total, arriving } = this;
    if (arriving === undefined) return;
    // A feature that gets no sample stands still.
    const factors = summarizer.counts(arriving).slice();
    for (let feature = 0; feature < factors.length; feature++) {
      factors[feature] = factors[feature] > 0 ? (decay as number) : 1;
    }
    summarizer.scale(total!, factors);
    summarizer.merge(total!, arriving);
    this.arriving = undefined;
  }

  expire(): boolean {
    return false;
  }
}
