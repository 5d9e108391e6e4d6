// What many workers cost: a merge among many origins, two threads against one, and publishers on a real nats-server.
import assert from 'node:assert/strict';
import { Worker } from 'node:worker_threads';
import { Kvm } from '@nats-io/kv';
import { connect } from '@nats-io/transport-node';
import { first, firstValueFrom, from, lastValueFrom, map, merge, of, range, Subject, take } from 'rxjs';
import { fromPort, mergeStats, scanMoments, type Moments } from 'rxjs-metrics';
import { publishStats, watchStats } from 'rxjs-metrics/nats';
import { printTable, race, ratio } from '../harness.js';
import { HOW_TO_GET_NATS, NatsServer, natsServerPath } from '../nats-server.js';

const randomBatch = (features: number) => ({
  shape: [8, features],
  data: Float32Array.from({ length: 8 * features }, Math.random),
});
const snapshotOf = (features: number): Promise<Moments> =>
  lastValueFrom(from([1, 2, 3].map(() => randomBatch(features))).pipe(scanMoments()));

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function merging(features: number, updates: number) {
  const snapshot = await snapshotOf(features);
  function among(origins: number) {
    const input = new Subject<Moments>();
    const names = Array.from({ length: origins }, (_, rank) => `rank-${rank}`);
    let count = 0;
    input.pipe(mergeStats()).subscribe((total) => (count = total.count));
    let position = 0;
    // A prime stride visits the origins out of order, as real workers report.
    const update = () => input.next({ ...snapshot, origin: names[(7919 * position) % origins], position: position++ });
    names.forEach(update);
    assert.equal(count, origins * snapshot.count);
    return () => {
      for (let index = 0; index < updates; index++) update();
    };
  }
  const { few, many } = await race({ few: among(100), many: among(10_000) });
  const micros = (ms: number) => `${((1000 * ms) / updates).toFixed(1)} µs`;
  return {
    features,
    '100 origins': micros(few),
    '10,000 origins': micros(many),
    'ratio (under 4×)': ratio(many / few),
  };
}

async function threads() {
  const batches = 4000;
  const pool = [0, 1].map(() => new Worker(new URL('../shard-worker.mjs', import.meta.url), { execArgv: [] }));
  async function run(workers: Worker[]) {
    const total = lastValueFrom(merge(...workers.map((worker) => fromPort<Moments>(worker))).pipe(mergeStats()));
    for (const worker of workers) worker.postMessage(batches / workers.length);
    assert.equal((await total).count, 256 * batches);
  }
  const { one, two } = await race(
    { one: () => run(pool.slice(0, 1)), two: () => run(pool) },
    { rounds: 25, warmUps: 2 },
  );
  await Promise.all(pool.map((worker) => worker.terminate()));
  return {
    '1 thread': `${one.toFixed(0)} ms`,
    '2 threads': `${two.toFixed(0)} ms`,
    'gain (1.6× or more)': ratio(one / two),
  };
}

async function traffic(servers: string, features: number, keys: number) {
  const connection = await connect({ servers });
  const bucket = `traffic-${features}`;
  const stats$ = of(await snapshotOf(features));
  for (let rank = 0; rank < keys; rank++) {
    await lastValueFrom(stats$.pipe(publishStats(connection, { bucket, key: `rank-${rank}` })));
  }
  const { size, values } = await (await new Kvm(connection).open(bucket)).status();
  const replay = () => lastValueFrom(watchStats(connection, { bucket }).pipe(take(keys), mergeStats()));
  const { watcher } = await race({ watcher: replay }, { rounds: 3, warmUps: 1 });
  await connection.close();
  return {
    features,
    'stored bytes': Math.round(size / keys),
    messages: values / keys,
    'receive, decode and merge': `${(watcher / keys).toFixed(3)} ms`,
  };
}

/** Each publisher has a connection of its own, and the numbers 0, 1, 2, … are dealt out among them. */
async function publishers(servers: string, count: number) {
  const [bucket, each] = ['many', 10];
  const samples = count * each;
  const open = () => connect({ servers });
  const watcher = await open();
  const total$ = watchStats<Moments<number>>(watcher, { bucket }).pipe(
    mergeStats(),
    first((total) => total.count >= samples),
  );
  async function checkTotal() {
    const { count, mean, variance } = await firstValueFrom(total$);
    const meanError = Math.abs(mean / ((samples - 1) / 2) - 1);
    const varianceError = Math.abs(variance / ((samples ** 2 - 1) / 12) - 1);
    assert.ok(count === samples && meanError <= 1e-14 && varianceError <= 1e-12);
    return Math.max(meanError, varianceError);
  }
  const connections = [];
  for (let rank = 0; rank < count; rank++) connections.push(await open());
  const runs = connections.map((connection, rank) =>
    range(0, each).pipe(
      map((step) => step * count + rank),
      scanMoments(),
      publishStats(connection, { bucket, key: `rank-${rank}` }),
    ),
  );
  let error = NaN;
  const live = await timed(async () => ([error] = await Promise.all([checkTotal(), lastValueFrom(merge(...runs))])));
  const late = await timed(checkTotal);
  await Promise.all([watcher, ...connections].map((connection) => connection.close()));
  return {
    publishers: count,
    'to the live total': `${live.toFixed(0)} ms`,
    'a late watcher': `${late.toFixed(0)} ms`,
    'relative error': error,
  };
}

printTable('One update of mergeStats', [await merging(1, 5000), await merging(16, 5000), await merging(784, 300)]);
printTable('Moments of 4,000 float32 batches of 256×784, through postStats and fromPort', [await threads()]);

if (natsServerPath) {
  const server = await new NatsServer().start();
  try {
    const rows = [];
    for (const [features, keys] of [
      [1, 500],
      [16, 500],
      [784, 200],
      [150_528, 3],
    ]) {
      rows.push(await traffic(server.address, features, keys));
    }
    printTable('One snapshot of moments over NATS, on loopback', rows);
    printTable('Publishers with a connection each', [await publishers(server.address, 1000)]);
  } finally {
    await server.remove();
  }
} else {
  console.log(`\nLeft out the NATS figures; ${HOW_TO_GET_NATS}`);
}
