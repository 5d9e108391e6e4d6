import { sizeOf } from '../tensor/index.js';
import type { Features } from './features.js';
import type { Settings } from './options.js';
import { retain, type Retention } from './retention.js';
import { RunningTotal } from './running-total.js';
import type { BatchBuffer, Reading, Summarizer } from './statistic.js';

/** The statistic of one key or group, or of a whole stream that has neither. Nothing that it is given can fail. */
export class Aggregate<State, Data> {
  retention: Retention<State>;
  /** What it holds is not yet in `retention`. */
  private readonly buffer: BatchBuffer<Data> | undefined;

  constructor(
    protected readonly summarizer: Summarizer<State, Data>,
    readonly features: Features,
    private readonly forgetting: Pick<Settings, 'window' | 'decay' | 'emit' | 'groupBy'>,
  ) {
    this.retention = retain(summarizer, forgetting);
    const { window, decay, emit = 'each', groupBy } = forgetting;
    this.buffer =
      emit === 'each' || (window ?? decay ?? groupBy) !== undefined ? undefined : summarizer.createBuffer?.();
  }

  /** It is only read, and only until the next change. */
  get total(): State {
    if (this.buffer !== undefined) this.flush();
    return this.retention.total ?? this.summarizer.empty(sizeOf(this.features.layout.shape));
  }

  /** Whether a finite number of weight 1 needs no reading, and may go to `addNumber`. */
  get takesNumbers(): boolean {
    const { isSettled, layout } = this.features;
    return isSettled && layout.shape.length === 0 && this.summarizer.addNumber !== undefined;
  }

  add({ layout, batch, samples }: Reading<Data>, now: number): void {
    const { retention, features } = this;
    features.adopt(layout, batch !== undefined);
    // `[]` has no batch, but it still takes its place in a window.
    if (batch === undefined && retention.isEmpty) return;
    const summary = retention.open(sizeOf(layout.shape), samples, now);
    if (batch !== undefined && !this.holds(batch)) this.summarizer.add(summary, batch);
    retention.close();
  }

  addNumber(value: number, now: number): void {
    const { retention } = this;
    this.summarizer.addNumber!(retention.open(1, 1, now), value);
    retention.close();
  }

  /** Takes over the summary of a snapshot, as one input. Its features must have been adopted. */
  merge(summary: State, samples: number, now: number, decayedAt: number | undefined): void {
    const { retention } = this;
    if (retention instanceof RunningTotal && retention.isEmpty) return retention.resume(summary, decayedAt ?? now);
    this.summarizer.merge(retention.open(sizeOf(this.features.layout.shape), samples, now), summary);
    retention.close();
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
    if (held !== undefined) this.summarizer.add(this.retention.total!, held);
  }

  reset(): void {
    this.buffer?.take();
    this.retention = retain(this.summarizer, this.forgetting);
  }
}
