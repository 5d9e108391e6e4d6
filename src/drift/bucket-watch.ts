import { Engine, type OneOrRecord, type Settings, type TimeWindow } from '../core/engine/index.js';
import { DriftWindow } from './drift-window.js';
import type { Reference } from './references/reference.js';
import type { Drift } from './verdict.js';

type WithBuckets = Settings & { readonly window: Partial<TimeWindow> & { readonly buckets: number } };

export const hasBuckets = (settings: Settings): settings is WithBuckets =>
  typeof settings.window === 'object' && settings.window.buckets !== undefined;

/**
 * Judges each group once for each bucket of its window: when a bucket's worth of its samples wait, or when some sample
 * has waited for a bucket's time. In between a group keeps its latest verdict.
 */
export class BucketWatch {
  readonly engine: Engine<unknown, unknown, Drift, DriftWindow>;
  /** It keeps the samples that wait for a verdict itself. */
  readonly backlog = this;
  private readonly verdicts = new WeakMap<DriftWindow, Drift>();
  private readonly bucketDuration: number;
  /** The samples that make a group due. */
  private readonly bucketSize: number;
  private isJudgingAll = false;
  /** By the window's clock. */
  private deadline = Infinity;

  constructor(reference: Reference, alpha: number, settings: WithBuckets) {
    const { samples = Infinity, duration = Infinity, buckets } = settings.window;
    this.bucketSize = samples / buckets;
    this.bucketDuration = duration / buckets;
    this.engine = new Engine(reference.statistic, settings, {
      retain: () => new DriftWindow(reference, settings.window, true),
      isDue: ({ retention }) => retention.waiting >= this.bucketSize,
      present: ({ retention }) => this.verdictOn(retention, alpha),
    });
  }

  /** The ms until `takeAll` is due, which must come before the next input. Infinite while time makes nothing due. */
  get timeLeft(): number {
    return this.deadline === Infinity ? Infinity : this.deadline - this.engine.now();
  }

  /** Gives a result if the input fills a bucket. */
  next(input: unknown, index: number): OneOrRecord<Drift> | undefined {
    const { engine } = this;
    if (!engine.add(input)) return undefined;
    if (this.deadline === Infinity) this.deadline = engine.now() + this.bucketDuration;
    return engine.isDue ? engine.output(index) : undefined;
  }

  /** Gives a result if any sample waits. */
  takeAll(): OneOrRecord<Drift> | undefined {
    const { engine } = this;
    this.deadline = Infinity;
    const waiting = [...engine.aggregates].filter(([, { retention }]) => retention.waiting > 0);
    if (waiting.length === 0) return undefined;
    for (const [key, aggregate] of waiting) engine.keep(key, aggregate);
    this.isJudgingAll = true;
    const output = engine.output();
    this.isJudgingAll = false;
    return output;
  }

  private verdictOn(window: DriftWindow, alpha: number): Drift {
    const isDue = this.isJudgingAll ? window.waiting > 0 : window.waiting >= this.bucketSize;
    if (isDue) window.waiting = 0;
    // A new group gets a first verdict at once, so that a record holds every group.
    if (isDue || !this.verdicts.has(window)) this.verdicts.set(window, window.judge(alpha));
    return this.verdicts.get(window)!;
  }
}
