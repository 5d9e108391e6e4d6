import { sizeOf } from '../tensor/index.js';
import type { Window } from './forgetting.js';
import { MergeQueue } from './merge-queue.js';
import type { Part, Retention } from './retention.js';
import type { Reading, Summarizer } from './statistic.js';

/** Neighbouring inputs that share a summary and leave together. Without `buckets`, each input has its own. */
interface Bucket {
  readonly openedAt: number;
  /** When its latest input came. */
  touchedAt: number;
  /** Its samples, or its inputs in a window that counts those. */
  size: number;
  newer: Bucket | undefined;
}

/** The latest inputs, by their number, their samples or their age. */
export class SummaryWindow<State, Data> implements Retention<State, Data> {
  asOf: number | undefined = undefined;

  private readonly countsInputs: boolean;
  private readonly wantedSize: number;
  private readonly duration: number;
  private readonly bucketSize: number;
  private readonly bucketDuration: number;

  private oldest: Bucket | undefined = undefined;
  private newest: Bucket | undefined = undefined;
  private size = 0;
  /** The summaries of the buckets that are closed. */
  private readonly closed: MergeQueue<State>;
  /** That of the newest bucket, while it takes more inputs. */
  private filling: State | undefined = undefined;

  constructor(
    private readonly statistic: Summarizer<State, Data>,
    window: Window,
  ) {
    this.countsInputs = typeof window === 'number';
    const {
      samples = Infinity,
      duration = Infinity,
      buckets,
    } = typeof window === 'number' ? { samples: window } : window;
    this.wantedSize = samples;
    this.duration = duration;
    this.bucketSize = buckets === undefined ? 0 : samples / buckets;
    this.bucketDuration = buckets === undefined ? 0 : duration / buckets;
    this.closed = new MergeQueue(statistic);
  }

  get isEmpty(): boolean {
    return this.oldest === undefined;
  }

  get total(): State | undefined {
    const { statistic, filling } = this;
    const closed = this.closed.total;
    if (closed === undefined || filling === undefined) return closed ?? filling;
    const total = statistic.copy(closed);
    statistic.merge(total, filling);
    return total;
  }

  add({ layout, batch, samples }: Reading<Data>, now: number): void {
    const summary = this.open(sizeOf(layout.shape), samples, now);
    if (batch !== undefined) this.statistic.add(summary, batch);
    this.close();
  }

  addNumber(value: number, now: number): void {
    this.statistic.addNumber!(this.open(1, 1, now), value);
    this.close();
  }

  merge({ summary, features, samples }: Part<State>, now: number): void {
    this.statistic.merge(this.open(features, samples, now), summary);
    this.close();
  }

  expire(now: number): boolean {
    const before = this.oldest;
    if (this.duration < Infinity) this.asOf = now;
    while (this.oldest !== undefined && now - this.oldest.touchedAt >= this.duration) this.dropOldest();
    return this.oldest !== before;
  }

  /** The summary that an input of this many samples is to be added to. */
  private open(features: number, samples: number, now: number): State {
    this.expire(now);
    const size = this.countsInputs ? 1 : samples;
    // An input with no samples would fill memory, and never push another out.
    if (size === 0) return this.statistic.empty(features);
    if (this.filling !== undefined && !(now - this.newest!.openedAt < this.bucketDuration)) this.closeBucket();
    if (this.filling === undefined) this.openBucket(features, now);

    const bucket = this.newest!;
    bucket.touchedAt = now;
    bucket.size += size;
    this.size += size;
    while (this.size - this.oldest!.size >= this.wantedSize) this.dropOldest();
    return this.filling!;
  }

  private close(): void {
    if (this.filling !== undefined && this.newest!.size >= this.bucketSize) this.closeBucket();
  }

  private openBucket(features: number, now: number): void {
    const bucket: Bucket = { openedAt: now, touchedAt: now, size: 0, newer: undefined };
    if (this.oldest === undefined) this.oldest = bucket;
    else this.newest!.newer = bucket;
    this.newest = bucket;
    this.filling = this.statistic.empty(features, this.closed.spare);
    this.closed.spare = undefined;
  }

  private closeBucket(): void {
    this.closed.push(this.filling!);
    this.filling = undefined;
  }

  private dropOldest(): void {
    const { size, newer } = this.oldest!;
    this.oldest = newer;
    // Merged snapshots may bring fractions, whose sum need not come back to 0.
    this.size = newer === undefined ? 0 : this.size - size;
    if (this.closed.length > 0) this.closed.shift();
    // After a pause longer than the window, the bucket that was filling ends too.
    else this.filling = undefined;
  }
}
