import {
  asyncScheduler,
  ignoreElements,
  Observable,
  tap,
  type MonoTypeOperatorFunction,
  type SchedulerLike,
  type Subscription,
} from 'rxjs';
import { aNonNegativeNumber, checkValue, within } from '../src/core/checks/index.js';
import { aScheduler, LONGEST_TIMER_MS } from '../src/core/engine/index.js';

/**
 * Emits the first value, then at most one every `ms` milliseconds (always the newest), and always the last, which
 * comes at once when the source completes or fails. Unlike `throttleTime` and `auditTime` it reads the clock at each
 * value, so it also works inside a synchronous loop, where timers cannot fire.
 *
 * ```text
 * source             a-b-c-------d-e|
 * throttleLatest(5)  a----c------d--(e|)
 * ```
 *
 * Values pass through as they are, and the newest is held until its turn. So put this after your statistics, and after
 * `readTensors` if tensors are disposed.
 *
 * @param scheduler The clock and timer. Default `asyncScheduler`.
 *
 * @example
 * ```ts
 * import { range } from 'rxjs';
 * import { throttleLatest } from 'rxjs-metrics';
 *
 * range(1, 1000).pipe(throttleLatest(60_000)).subscribe(console.log); // → 1, 1000
 * ```
 */
export function throttleLatest<T>(ms: number, scheduler: SchedulerLike = asyncScheduler): MonoTypeOperatorFunction<T> {
  within('throttleLatest', () => {
    checkValue('ms', ms, aNonNegativeNumber);
    checkValue('scheduler', scheduler, aScheduler);
  });
  return (source) =>
    new Observable<T>((subscriber) => {
      let emittedAt = -Infinity;
      let held: { value: T } | undefined;
      let timer: Subscription | undefined;

      function flush(): void {
        if (!held) return;
        const { value } = held;
        timer?.unsubscribe();
        held = timer = undefined;
        emittedAt = scheduler.now();
        subscriber.next(value);
      }

      function flushWhenDue(): void {
        const now = scheduler.now();
        const wait = emittedAt + ms - now;
        // A clock that was set back must not silence the stream until it has caught up.
        if (wait <= 0 || now < emittedAt) return flush();
        timer ??= scheduler.schedule(onTimer, Math.min(wait, LONGEST_TIMER_MS));
      }

      function onTimer(): void {
        timer?.unsubscribe();
        timer = undefined;
        flushWhenDue();
      }

      function next(value: T): void {
        held = { value };
        flushWhenDue();
      }

      source.pipe(tap({ next, error: flush, complete: flush }), ignoreElements()).subscribe(subscriber);
      return () => timer?.unsubscribe();
    });
}
