// When a statistic emits, if not for each input.
import {
  aPositiveInteger,
  aPositiveNumber,
  checkExclusive,
  checkOptions,
  isObject,
  typeError,
  within,
  type Rule,
} from '../checks/index.js';
import type { Engine } from './engine.js';

/** What is used of an RxJS `SchedulerLike`. */
export interface Scheduler {
  now(): number;
  schedule(work: () => void, delay?: number): { unsubscribe(): void };
}

/** When to emit: for each input, only the last result, every so many inputs, or at most once in so many ms. */
export type Emit =
  'each' | 'last' | { readonly every: number } | { readonly interval: number; readonly scheduler?: Scheduler };

/** Timers fire at once when they are set for longer than this. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const aScheduler: Rule = {
  expected: 'an RxJS scheduler',
  hasType: (value) => typeof Object(value).schedule === 'function' && typeof Object(value).now === 'function',
};

function checkPace(emit: Record<string, unknown>): void {
  checkOptions(emit, { every: aPositiveInteger, interval: aPositiveNumber, scheduler: aScheduler });
  checkExclusive(emit, 'every', 'interval', 'emit by the count of inputs or by time');
  checkExclusive(emit, 'every', 'scheduler', 'only an interval needs a scheduler');
  if (emit.every === undefined && emit.interval === undefined) {
    throw typeError('expected every or interval, got neither; give one, as in {every: 100}');
  }
}

export const anEmit: Rule = {
  expected: "'each', 'last', {every} or {interval}",
  hasType(value) {
    if (isObject(value)) within('emit', () => checkPace(value));
    return isObject(value) || typeof value === 'string';
  },
  inRange: (value: unknown) => isObject(value) || value === 'each' || value === 'last',
  hint: (value) => (typeof value === 'number' ? `say {every: ${value}} inputs, or {interval: ${value}} ms` : undefined),
};

/** `emit` with what it leaves open filled in. */
export interface Pace {
  readonly every?: number;
  readonly interval?: number;
  readonly scheduler: Scheduler;
}

/** Feeds an engine, and asks it for a result only when one is due. */
export class Pacer<Output> {
  /** The inputs since the last result. */
  private pending = 0;
  private latestIndex = 0;
  private position = -1;
  private emittedAt = -Infinity;
  private timer: { unsubscribe(): void } | undefined;
  private isStopped = false;

  constructor(
    private readonly engine: Pick<
      Engine<unknown, unknown, unknown>,
      'add' | 'reset' | 'expire' | 'isDraining' | 'isDue'
    > & {
      beforeReset: (() => void) | undefined;
      output(position: number): Output;
    },
    private readonly pace: Pace,
    private readonly send: (output: Output) => void,
    private readonly fail: (error: unknown) => void,
  ) {
    engine.beforeReset = () => this.flush();
  }

  next(input: unknown, index: number): void {
    if (!this.engine.add(input)) return;
    this.latestIndex = index;
    this.pending += 1;
    if (this.pace.interval !== undefined) this.emitWhenDue();
    else if (this.pending === this.pace.every || this.engine.isDue) this.emit();
  }

  reset(): void {
    this.flush();
    this.engine.reset();
  }

  /** Emits what is pending. */
  flush(): void {
    if (this.pending > 0) this.emit();
  }

  stop(): void {
    this.isStopped = true;
    this.timer?.unsubscribe();
  }

  private emit(): void {
    const { engine } = this;
    const { interval, scheduler } = this.pace;
    this.pending = 0;
    // A window drains with no input, and a merge must still see each result as newer.
    this.position = Math.max(this.latestIndex, this.position + 1);
    if (interval !== undefined) {
      engine.expire();
      this.emittedAt = scheduler.now();
    }
    const output = engine.output(this.position);
    if (interval !== undefined && engine.isDraining) this.wakeIn(interval);
    if (output !== undefined) this.send(output);
  }

  /** It reads the clock at each input, as timers cannot fire inside a synchronous loop. */
  private emitWhenDue(): void {
    const now = this.pace.scheduler.now();
    const wait = this.emittedAt + this.pace.interval! - now;
    // A clock that was set back must not silence the stream until it has caught up.
    if (wait <= 0 || now < this.emittedAt) this.emit();
    else this.wakeIn(wait);
  }

  private wakeIn(ms: number): void {
    if (this.isStopped) return;
    this.timer ??= this.pace.scheduler.schedule(() => this.onTimer(), Math.min(ms, LONGEST_TIMER_MS));
  }

  private onTimer(): void {
    this.timer?.unsubscribe();
    this.timer = undefined;
    try {
      if (this.pending > 0 || this.engine.isDraining) this.emitWhenDue();
    } catch (error) {
      this.fail(error);
    }
  }
}
