// The statistics of a data set, from three processes that meet in a NATS bucket.
//
//   nats-server --jetstream --addr 127.0.0.1 &
//   npx tsx examples/nats/job.ts 127.0.0.1:4222
import { fork } from 'node:child_process';
import { Kvm } from '@nats-io/kv';
import { connect } from '@nats-io/transport-node';
import { fromEvent, lastValueFrom, merge, takeUntil, takeWhile, tap, filter, map } from 'rxjs';
import { mergeStats, throttleLatest, type Moments } from 'rxjs-metrics';
import { watchStats } from 'rxjs-metrics/nats';
import { checkTotal } from '../threads/check.js';
import { BATCHES, ROWS } from '../threads/data.mjs';

const [servers = '127.0.0.1:4222'] = process.argv.slice(2);
// A bucket keeps the keys of earlier jobs, so each job takes a new one.
const bucket = `example-${Date.now()}`;
const workers = 3;
const connection = await connect({ servers });

const children = Array.from({ length: workers }, (_, rank) =>
  fork(new URL('worker.ts', import.meta.url), [servers, bucket, String(rank), String(workers)]),
);
// A bucket cannot tell a slow worker from a dead one: that is for whoever starts them.
const failure$ = merge(...children.map((child) => fromEvent(child, 'exit', (code) => code))).pipe(
  filter((code) => code !== 0),
  map((code) => {
    throw new Error(`a worker exited with code ${code}`);
  }),
);

const total$ = watchStats<Moments>(connection, { bucket }).pipe(
  mergeStats(),
  takeWhile(({ count }) => count < BATCHES * ROWS, true),
  takeUntil(failure$),
  throttleLatest(100),
  tap(({ count }) => console.log(`${count} of ${BATCHES * ROWS} rows`)),
);
await checkTotal(await lastValueFrom(total$));

const running = children.filter((child) => child.exitCode === null);
await Promise.all(running.map((child) => new Promise((resolve) => child.once('exit', resolve))));
await (await new Kvm(connection).open(bucket)).destroy();
await connection.close();
