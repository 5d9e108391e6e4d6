// The statistics of a data set, from three threads that each read a third of it.
import { Worker } from 'node:worker_threads';
import { lastValueFrom, merge, tap } from 'rxjs';
import { fromPort, mergeStats, throttleLatest, type Moments } from 'rxjs-metrics';
import { checkTotal } from './check.js';
import { BATCHES, ROWS } from './data.mjs';

const workers = 3;
const shards = Array.from({ length: workers }, (_, rank) => {
  const worker = new Worker(new URL('worker.mjs', import.meta.url), { workerData: { rank, workers } });
  return fromPort<Moments>(worker);
});

const total$ = merge(...shards).pipe(
  mergeStats(),
  throttleLatest(100),
  tap(({ count }) => console.log(`${count} of ${BATCHES * ROWS} rows`)),
);
await checkTotal(await lastValueFrom(total$));
