import { Observable } from 'rxjs';
import { checkValue, isObject, setField, within } from '../src/core/checks/index.js';
import { Backlog, type Stats } from '../src/statistics/index.js';
import { fromPlaceholder, isSnapshotLike } from '../src/core/engine/index.js';
import { toNdarray, type TensorLike } from '../src/core/tensor/index.js';
import { nextTurn } from './plumbing/event-loop.js';
import { watchLifeLock } from '../src/transport/ports/life-lock.js';
import { canListenTo, expectCrash, listen, lostSender } from '../src/transport/ports/listen.js';
import { aPort, errorIn, isMessage, MARK, type Port } from '../src/transport/ports/protocol.js';

/** The ndarrays in a record of snapshots lie this deep. */
const NDARRAY_DEPTH = 2;

/** Gives the ndarrays in a structured clone their methods back. */
function revive(value: unknown, depth = 0): unknown {
  // A user's own summary is plain data, whatever it looks like.
  if (!isObject(value) || (isSnapshotLike(value) && value.kind === 'custom')) return value;
  const { data, shape, stride, offset } = value;
  if (ArrayBuffer.isView(data) && Array.isArray(shape) && Array.isArray(stride) && typeof offset === 'number') {
    return toNdarray(value as unknown as TensorLike);
  }
  if (depth < NDARRAY_DEPTH) for (const key of Object.keys(value)) setField(value, key, revive(value[key], depth + 1));
  return value;
}

/**
 * Emits what `postStats` posts on the other end of a port, and completes or fails as that stream does. Snapshots come
 * out as they went in, with real ndarrays. A subscriber that falls behind gets the newest snapshot of each origin.
 * Other messages are left alone, and the port is never closed.
 *
 * A worker that crashes or exits first, or a port that closes, is an error; in Node, so is one that was closed before.
 * A browser tells of a terminated worker through a Web Lock, which needs HTTPS or localhost, and a turn of the worker's
 * event loop after `postStats`. Errors keep their `name` and `code`.
 *
 * Subscribe in the tick that makes a `Worker`, which keeps no messages for late listeners. Name the type that you
 * expect, as in `fromPort<Moments<number>>(worker)`.
 *
 * @example
 * ```ts
 * // Needs a worker that ends its pipe with postStats(parentPort).
 * import { Worker } from 'node:worker_threads';
 * import { merge } from 'rxjs';
 * import { fromPort, mergeStats } from 'rxjs-metrics';
 *
 * const workers = [0, 1].map((shard) => new Worker('./worker.js', { workerData: shard }));
 * merge(...workers.map((worker) => fromPort(worker))).pipe(mergeStats()).subscribe(console.log);
 * ```
 */
export function fromPort<T = Stats>(port: Port): Observable<T> {
  const hasType = (value: unknown): boolean => aPort.hasType(value) && canListenTo(value as Port);
  within('fromPort', () => checkValue('port', port, { ...aPort, hasType }));
  return new Observable<T>((subscriber) => {
    const backlog = new Backlog();
    let isFlushDue = false;
    const emit = (value: unknown): void => subscriber.next(fromPlaceholder(revive(value)) as T);
    const flush = (): void => backlog.take().forEach(emit);

    function receive(value: unknown): void {
      if (!backlog.hold(value)) {
        flush();
        emit(value);
      } else if (!isFlushDue) {
        // The turn lets in the messages that have queued up, which may replace this one.
        isFlushDue = true;
        void nextTurn().then(() => {
          isFlushDue = false;
          flush();
        });
      }
    }

    function fail(error: unknown): void {
      flush();
      subscriber.error(error);
    }

    function onData(message: unknown): void {
      if (!isMessage(message)) return;
      switch (message[MARK]) {
        case 'next':
          if (message.receipt) Atomics.store(message.receipt.cell, 0, message.receipt.serial);
          return message.values.forEach(receive);
        case 'alive':
          return subscriber.add(watchLifeLock(message, () => fail(lostSender('the worker was stopped'))));
        case 'error':
          expectCrash(port);
          return fail(errorIn(message));
        case 'complete':
          flush();
          return subscriber.complete();
      }
    }

    return listen(port, onData, fail);
  });
}
