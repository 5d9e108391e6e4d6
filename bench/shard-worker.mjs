// A thread of bench/sections/workers.ts. On each message it posts the moments of that many batches.
import { parentPort } from 'node:worker_threads';
import { map, range } from 'rxjs';
import { postStats, scanMoments } from 'rxjs-metrics';

const shape = [256, 784];
const batch = { shape, data: Float32Array.from({ length: shape[0] * shape[1] }, Math.random) };

parentPort.on('message', (batches) =>
  range(0, batches)
    .pipe(
      map(() => batch),
      scanMoments(),
      postStats(parentPort),
    )
    .subscribe(),
);
