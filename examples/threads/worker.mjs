// One thread: the moments of its shard. It is JavaScript, as Node 20 starts a worker without the parent's tsx.
import { parentPort, workerData } from 'node:worker_threads';
import { from, map } from 'rxjs';
import { postStats, scanMoments } from 'rxjs-metrics';
import { loadBatch, shardOf } from './data.mjs';

from(shardOf(workerData.rank, workerData.workers))
  .pipe(map(loadBatch), scanMoments(), postStats(parentPort))
  .subscribe();
