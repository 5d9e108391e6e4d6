import { defer, Subject, takeUntil, tap, type MonoTypeOperatorFunction } from 'rxjs';
import { checkValue, within } from '../src/core/checks/index.js';
import { aPort, type Port } from '../src/transport/ports/protocol.js';
import { Sender } from '../src/transport/ports/sender.js';

/**
 * Passes values through, and posts them to `fromPort` on the other end of a port, with the completion or the error.
 * Leaving the stream completes the other end. A second stream on a busy port is a `RangeError`: `merge` them first.
 *
 * It posts at most about every 16 ms, and less often while the other end is behind or the snapshots are large, so
 * that it takes at most a twentieth of the time. In between it skips to the newest snapshot of each origin, and the
 * last always crosses. That also works in a loop that never gives the event loop a turn. Any other value, such as a
 * snapshot with no origin or a loss, is never skipped.
 *
 * In Node each unread message doubles the pause, so a parent that is blocked for a minute finds about a dozen. In a
 * browser they queue at the steady pace.
 *
 * Values cross as structured clones. A tensor whose clone would lack its values, as one of TF.js or ONNX Runtime does,
 * is a `TypeError` on both ends: put `readTensors()` first.
 *
 * ```text
 * source   a-b-c-d-e|
 * posted   a-----d--(e|)
 * ```
 *
 * @example
 * ```ts
 * import { range } from 'rxjs';
 * import { fromPort, postStats, scanMoments, type Moments } from 'rxjs-metrics';
 *
 * const { port1, port2 } = new MessageChannel(); // In a worker, post to `parentPort` or `self`.
 * range(1, 1001).pipe(scanMoments(), postStats(port1)).subscribe();
 * fromPort<Moments<number>>(port2).subscribe(({ count, max }) => count === 1001 && console.log(max)); // → 1001
 * ```
 */
export function postStats<T>(port: Port): MonoTypeOperatorFunction<T> {
  within('postStats', () => checkValue('port', port, aPort));
  return (source) =>
    defer(() => {
      const failure$ = new Subject<never>();
      const sender = within('postStats', () => new Sender(port, (error) => failure$.error(error)));
      const complete = (): void => sender.complete();
      return source.pipe(
        tap({ next: (value) => sender.offer(value), complete }),
        takeUntil(failure$),
        // A stage of its own, so that the other end also hears of a value that could not be posted.
        tap({ error: (error) => sender.fail(error), unsubscribe: complete }),
      );
    });
}
