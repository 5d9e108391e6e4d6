import { catchError, concatWith, defer, finalize, from, ignoreElements, takeUntil } from 'rxjs';
import type { MonoTypeOperatorFunction } from 'rxjs';
import { aDelay } from '../../../operators/plumbing/event-loop.js';
import { mapInputs } from '../../../operators/plumbing/map-inputs.js';
import { checkOptions, within, type Rules } from '../../core/checks/index.js';
import type { StatsLike } from '../../statistics/index.js';
import { Bucket, checkConnection, type NatsConnection } from './connection.js';
import { aBucket, aKey } from './names.js';
import { Publisher } from './publisher.js';

/** The options of `publishStats`. */
export interface PublishStatsOptions {
  /** The key-value bucket, one for each total. It is created if it is not there. */
  readonly bucket: string;
  /** Names this worker's data, such as `'rank-3'`, and becomes the origin. A restarted worker keeps its key. */
  readonly key: string;
  /** The least time in ms from the end of one write to the start of the next. Default 100. */
  readonly interval?: number;
}

const RULES: Rules<PublishStatsOptions> = {
  bucket: aBucket,
  key: aKey,
  interval: aDelay,
};

/**
 * Passes snapshots (or records of them) through at once, and keeps the newest under a key of a NATS JetStream bucket,
 * for `watchStats`. It completes once the last is stored. It never makes the source wait, and writes only when the
 * event loop gets a turn, as it does in `fromLoop`.
 *
 * During an outage it holds the newest snapshot, and it stores that again whenever the server is back. A stream that
 * fails or is left gets one try at storing its last snapshot. The connection is never closed.
 *
 * It fails with a `RangeError` on a snapshot with no origin or a second origin (put `mergeStats()` before it), and with
 * an `Error` if the connection closes with a snapshot unstored, the server refuses, a later run takes over the key, or
 * the snapshot holds what `watchStats` read from this same bucket.
 *
 * @example
 * ```ts
 * // Needs a NATS server with JetStream.
 * import { connect } from '@nats-io/transport-node';
 * import { lastValueFrom, of } from 'rxjs';
 * import { scanMoments } from 'rxjs-metrics';
 * import { publishStats } from 'rxjs-metrics/nats';
 *
 * const connection = await connect({ servers: '127.0.0.1:4222', maxReconnectAttempts: -1 });
 * await lastValueFrom(of(1, 2, 6).pipe(scanMoments(), publishStats(connection, { bucket: 'job', key: 'rank-0' })));
 * await connection.close();
 * ```
 */
export function publishStats<S extends StatsLike<S>>(
  connection: NatsConnection,
  options: PublishStatsOptions,
): MonoTypeOperatorFunction<S> {
  within('publishStats', () => {
    checkConnection(connection);
    checkOptions(options, RULES, ['bucket', 'key']);
  });
  const { bucket: name, key, interval = 100 } = options;
  return (source) =>
    defer(() => {
      const bucket = new Bucket(connection, name);
      const publisher = new Publisher(bucket, key, interval);
      const failure$ = from(publisher.done).pipe(
        ignoreElements(),
        catchError((cause: unknown) => Promise.reject(bucket.failure('publishStats', cause))),
      );
      const offer = (stats: S): S => {
        publisher.offer(stats);
        return stats;
      };
      const lastTry = (): Promise<void> => publisher.end('one try').catch(() => {});
      const stored$ = defer(() => {
        void publisher.end('until stored').catch(() => {});
        return failure$;
      });
      return mapInputs('publishStats', source, () => offer).pipe(
        takeUntil(failure$),
        catchError((error: unknown) => lastTry().then(() => Promise.reject(error))),
        concatWith(stored$),
        finalize(lastTry),
      );
    });
}
