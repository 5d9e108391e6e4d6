import { sizeOf } from '../tensor/index.js';
import type { Decay } from './forgetting.js';
import type { Part, Retention } from './retention.js';
import type { BatchBuffer, Reading, Summarizer } from './statistic.js';

/** All inputs so far in one summary, which may decay. */
export class RunningTotal<State, Data> implements Retention<State, Data> {
  asOf: number | undefined = undefined;
  private summary: State | undefined = undefined;
  private readonly addNumberTo: Summarizer<State, Data>['addNumber'];
  private factors: Float64Array | undefined = undefined;

  /** What `buffer` holds is not yet in the summary. */
  constructor(
    private readonly statistic: Summarizer<State, Data>,
    private readonly decay: Decay | undefined,
    private readonly buffer?: BatchBuffer<Data>,
  ) {
    this.addNumberTo = statistic.addNumber;
  }

  get total(): State | undefined {
    if (this.buffer !== undefined) this.flush();
    return this.summary;
  }

  get isEmpty(): boolean {
    return this.summary === undefined;
  }

  add({ layout, batch }: Reading<Data>, now: number): void {
    const target = this.open(sizeOf(layout.shape), now);
    if (batch !== undefined && !this.holds(batch)) this.statistic.add(target, batch);
    this.close(target);
  }

  addNumber(value: number, now: number): void {
    const { statistic, decay, summary } = this;
    // A finite number is sure to count, so it needs no summary of its own.
    if (summary !== undefined && typeof decay === 'number') statistic.scale(summary, this.factorsFor(1).fill(decay));
    else if (summary === undefined || decay !== undefined) this.open(1, now);
    this.addNumberTo!(this.summary!, value);
  }

  merge({ summary, features, asOf }: Part<State>, now: number): void {
    if (this.isEmpty) return this.start(summary, asOf ?? now);
    const { statistic, decay } = this;
    const target = this.open(features, Math.max(now, asOf ?? now));
    if (typeof decay === 'object') age(statistic, summary, this.asOf! - (asOf ?? now), decay.halfLife);
    statistic.merge(target, summary);
    this.close(target);
  }

  private start(summary: State, time: number): void {
    this.summary = summary;
    if (typeof this.decay === 'object') this.asOf = time;
  }

  /** The summary to add an input to. Under a decay by input it is a new one, which shows the features that decay. */
  private open(features: number, now: number): State {
    const { statistic, decay, summary } = this;
    if (summary === undefined) this.start(statistic.empty(features), now);
    else if (typeof decay === 'number') return statistic.empty(features);
    else if (decay !== undefined) {
      age(statistic, summary, now - this.asOf!, decay.halfLife);
      // A checkpoint may come from a clock that was ahead.
      this.asOf = Math.max(now, this.asOf!);
    }
    return this.summary!;
  }

  private close(arriving: State): void {
    const { statistic, decay, summary } = this;
    if (arriving === summary) return;
    // A feature that gets no sample does not decay.
    const counts = statistic.counts(arriving);
    const factors = this.factorsFor(counts.length);
    for (let feature = 0; feature < factors.length; feature++) {
      factors[feature] = counts[feature] > 0 ? (decay as number) : 1;
    }
    statistic.scale(summary!, factors);
    statistic.merge(summary!, arriving);
  }

  private factorsFor(features: number): Float64Array {
    return this.factors?.length === features ? this.factors : (this.factors = new Float64Array(features));
  }

  private holds(batch: Data): boolean {
    const { buffer } = this;
    if (buffer === undefined) return false;
    if (buffer.hold(batch)) return true;
    this.flush();
    return buffer.hold(batch);
  }

  private flush(): void {
    const held = this.buffer!.take();
    if (held !== undefined) this.statistic.add(this.summary!, held);
  }
}

/** Halves the weights for each `halfLife` that has passed. */
export function age<State>(
  statistic: Summarizer<State, unknown>,
  summary: State,
  elapsed: number,
  halfLife: number,
): void {
  if (!(elapsed > 0)) return;
  const factors = new Float64Array(statistic.counts(summary).length);
  statistic.scale(summary, factors.fill(2 ** (-elapsed / halfLife)));
}
