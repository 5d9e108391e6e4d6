// The data and the watchers that the NATS tests share.
import type { NatsConnection } from '@nats-io/transport-node';
import { from, lastValueFrom, Subject, tap, type Observable } from 'rxjs';
import { mergeStats, scanMoments, type Moments } from 'rxjs-metrics';
import { publishStats, watchStats } from 'rxjs-metrics/nats';
import * as assert from 'uvu/assert';
import { assertAccurate, exactMoments } from '../../support/exact.js';
import { until } from '../../support/logs.js';

export const bucket = 'job';

/** Values far from 0, where a careless merge loses the variance. */
export const valuesOf = (rank: number, count = 40) =>
  Array.from({ length: count }, (_, index) => 1e9 + 10 * rank + Math.sin(index + 100 * rank));

export const publish = (connection: NatsConnection, key: string, stats$: Observable<any>) =>
  lastValueFrom(stats$.pipe(publishStats(connection, { bucket, key, interval: 0 })));

export const publishValues = (connection: NatsConnection, key: string, values: number[]) =>
  publish(connection, key, from(values).pipe(scanMoments()));

/** A worker that is fed by hand. */
export function startWorker(connection: NatsConnection, key: string) {
  const input = new Subject<number>();
  const done = publish(connection, key, input.pipe(scanMoments()));
  done.catch(() => {});
  const feed = (values: number[]) => values.forEach((value) => input.next(value));
  return { feed, done, finish: () => (input.complete(), done) };
}

export function startWatcher(connection: NatsConnection) {
  const state = { seen: [] as any[], warnings: [] as string[], total: undefined as any, error: undefined as unknown };
  watchStats<Moments<number>>(connection, { bucket, onWarning: (message) => state.warnings.push(message) })
    .pipe(
      tap((stats) => state.seen.push(stats)),
      mergeStats(),
    )
    .subscribe({ next: (total) => (state.total = total), error: (error) => (state.error = error) });

  /** Waits for the count of these values, and holds the total to exact arithmetic on them. */
  async function reaches(values: number[]) {
    await until(
      () => state.error ?? state.total?.count === values.length,
      () => `a count of ${values.length}, at ${state.total?.count}`,
    );
    if (state.error) throw state.error;
    assertAccurate(state.total, exactMoments(values));
    assert.equal([state.total.min, state.total.max], [Math.min(...values), Math.max(...values)]);
  }
  return Object.assign(state, { reaches });
}
