import { LONGEST_TIMER_MS, type Scheduler } from '../../src/core/engine/index.js';

/** Calls `emit` at most once in `ms`. It reads the clock at each request, as timers cannot fire in a synchronous loop. */
export class Throttle {
  private emittedAt = -Infinity;
  private timer: { unsubscribe(): void } | undefined;
  private isClosed = false;

  constructor(
    private readonly ms: number,
    private readonly scheduler: Scheduler,
    private readonly emit: () => void,
  ) {}

  /** Emits now if it is time, and otherwise once it is. */
  request(): void {
    const now = this.scheduler.now();
    const wait = this.emittedAt + this.ms - now;
    // A clock that was set back must not silence the stream until it has caught up.
    if (wait > 0 && now >= this.emittedAt) return this.requestIn(wait);
    this.cancelTimer();
    this.emittedAt = now;
    this.emit();
  }

  requestIn(ms: number): void {
    if (this.isClosed) return;
    this.timer ??= this.scheduler.schedule(() => this.onTimer(), Math.min(ms, LONGEST_TIMER_MS));
  }

  unsubscribe(): void {
    this.isClosed = true;
    this.cancelTimer();
  }

  private onTimer(): void {
    this.cancelTimer();
    this.request();
  }

  private cancelTimer(): void {
    this.timer?.unsubscribe();
    this.timer = undefined;
  }
}
