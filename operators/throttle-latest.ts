import { asyncScheduler, type MonoTypeOperatorFunction, type SchedulerLike } from 'rxjs';
import { aNonNegativeNumber, checkValue, within } from '../src/core/checks/index.js';
import { aScheduler } from '../src/core/engine/index.js';
import { mapInputs } from './plumbing/map-inputs.js';
import { Throttle } from './plumbing/throttle.js';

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
    mapInputs<T, T>('throttleLatest', source, (subscriber) => {
      let held: { value: T } | undefined;
      const throttle = new Throttle(ms, scheduler, flush);
      subscriber.add(throttle);

      function flush(): void {
        const newest = held;
        held = undefined;
        if (newest) subscriber.next(newest.value);
      }

      function next(value: T): undefined {
        held = { value };
        throttle.request();
      }
      return { next, flush };
    });
}
