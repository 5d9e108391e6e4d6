import {
  defer,
  EMPTY,
  endWith,
  filter,
  ignoreElements,
  Observable,
  repeat,
  retry,
  startWith,
  switchMap,
  timer,
} from 'rxjs';
import type { Subscriber } from 'rxjs';
import { aFunction, checkOptions, formatError, keyPlace, within, type Rules } from '../../core/checks/index.js';
import type { AnyStats, Stats, StatsLike } from '../../statistics/index.js';
import { readFrom } from '../../statistics/merging/provenance.js';
import { isFrame } from '../wire/frame.js';
import { Bucket, checkConnection, identityOf, onlineChanges, RETRY_MS, type NatsConnection } from './connection.js';
import { EntryReader, isFormatError } from './entry-reader.js';
import { aBucket } from './names.js';

/** The options of `watchStats`. */
export interface WatchStatsOptions {
  /** The key-value bucket. It is created if it is not there. */
  readonly bucket: string;
  /** Hears of each value that is passed over, as it is not a snapshot. By default `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

const RULES: Rules<WatchStatsOptions> = { bucket: aBucket, onWarning: aFunction };

/** How often a watch asks whether its bucket is still the same one. The client does not notice a new one. */
const CHECK_MS = 2000;

/**
 * Emits the snapshots that `publishStats` keeps in a NATS JetStream bucket: the stored one of each key first, then
 * each update, always whole, with the key as its origin. Put `mergeStats()` after it for the total.
 *
 * After an outage it starts again from the stored snapshots, so some come twice, which a merge ignores. A value that
 * is not a snapshot goes to `onWarning`, and a deleted key emits nothing. It completes when you close the connection,
 * and fails if the connection gives up, the server refuses, or a snapshot is damaged or from a later release. Name the
 * type that you expect, as in the example.
 *
 * @example
 * ```ts
 * // Needs a NATS server with JetStream.
 * import { connect } from '@nats-io/transport-node';
 * import { mergeStats, type Moments } from 'rxjs-metrics';
 * import { watchStats } from 'rxjs-metrics/nats';
 *
 * const connection = await connect({ servers: '127.0.0.1:4222', maxReconnectAttempts: -1 });
 * watchStats<Moments<number>>(connection, { bucket: 'job' })
 *   .pipe(mergeStats())
 *   .subscribe(({ count, mean }) => console.log(count, mean));
 * ```
 */
export function watchStats<S extends StatsLike<S> = Stats>(
  connection: NatsConnection,
  options: WatchStatsOptions,
): Observable<S> {
  within('watchStats', () => {
    checkConnection(connection);
    checkOptions(options, RULES, ['bucket']);
  });
  const { bucket: name, onWarning = (message) => console.warn(`watchStats: ${message}`) } = options;
  return defer(() => {
    const bucket = new Bucket(connection, name);
    if (connection.isClosed()) throw bucket.failure('watchStats', 'expected an open connection, got a closed one');
    const watch$ = new Observable<AnyStats>((subscriber) => {
      watchOnce(bucket, subscriber, onWarning).catch((error: unknown) => subscriber.error(error));
    }).pipe(
      retry({
        delay: (error: unknown) => {
          if (bucket.isPassing(error) || connection.isClosed() || connection.isDraining()) return timer(RETRY_MS);
          throw bucket.failure('watchStats', error);
        },
      }),
      repeat({ delay: RETRY_MS }),
    );
    const end$ = defer(async () => {
      const cause = await connection.closed();
      if (cause) throw bucket.failure('watchStats', cause);
    }).pipe(ignoreElements());
    return onlineChanges(connection).pipe(
      startWith(true),
      endWith(undefined),
      switchMap((isOnline) => (isOnline === undefined ? end$ : isOnline ? watch$ : EMPTY)),
    ) as Observable<S>;
  });
}

/** One watch of the client's. It completes when another must take its place. */
async function watchOnce(
  bucket: Bucket,
  subscriber: Subscriber<AnyStats>,
  warn: (message: string) => void,
): Promise<void> {
  const store = await bucket.open();
  const identify = (): Promise<string> => store.status().then(identityOf);
  const identity = await identify();
  if (subscriber.closed) return;
  const entries = await store.watch();
  subscriber.add(() => entries.stop());
  const isReplaced = (): Promise<boolean> =>
    identify().then(
      (now) => now !== identity,
      // A timeout may only mean that this process is busy, which a replay of the whole bucket would make worse.
      (error: Error) => error.name !== 'TimeoutError',
    );
  const replaced$ = timer(CHECK_MS).pipe(switchMap(isReplaced), repeat(), filter(Boolean));
  subscriber.add(replaced$.subscribe(() => subscriber.complete()));

  const stores = new Set([identity]);
  const reader = new EntryReader(store);
  for await (const entry of entries) {
    if (subscriber.closed) return;
    try {
      const stats = await reader.read(entry);
      if (stats) subscriber.next(readFrom(stats, stores));
    } catch (error) {
      if (!isFormatError(error)) throw error;
      if (isFrame(entry.value)) {
        const advice = 'a total would lack that worker, so publish it again or delete the key';
        throw formatError(`${keyPlace(entry.key)}: ${error.message}; ${advice}`, { cause: error });
      }
      warn(`bucket "${bucket.name}": passed over ${keyPlace(entry.key)}: ${error.message}`);
    }
  }
  subscriber.complete();
}
