// After each fault, the total of a live watcher and of a late one is that of one pass over all the data.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Kvm } from '@nats-io/kv';
import { from, of } from 'rxjs';
import { scanMoments } from 'rxjs-metrics';
import { loadStats } from 'rxjs-metrics/node';
import * as assert from 'uvu/assert';
import { assertFails, collect } from '../../support/assertions.js';
import { scratchFolder } from '../../support/binary-files.js';
import { until } from '../../support/logs.js';
import { natsSuite } from '../../support/nats.js';
import { bucket, publish, publishValues, startWatcher, startWorker, valuesOf } from './job.js';

const test = natsSuite('totals over NATS');
const [a, b, c] = [0, 1, 2].map((rank) => valuesOf(rank));

test('a watcher that joins late gets one snapshot of each worker, then the updates', async ({ open }) => {
  await Promise.all([publishValues(await open(), 'a', a), publishValues(await open(), 'hosts.b/0', b)]);
  const late = startWatcher(await open());
  await late.reaches([...a, ...b]);
  assert.equal(late.seen.map(({ origin }) => origin).sort(), ['a', 'hosts.b/0']);
  await publishValues(await open(), 'c', c);
  await late.reaches([...a, ...b, ...c]);
});

// It saves after 10 values, publishes 30, and then waits to be killed.
const DOOMED_WORKER = `
  import { connect } from '@nats-io/transport-node';
  import { concat, from, NEVER } from 'rxjs';
  import { scanMoments } from 'rxjs-metrics';
  import { publishStats } from 'rxjs-metrics/nats';
  import { saveStats } from 'rxjs-metrics/node';
  const [servers, file, values] = process.argv.slice(1);
  const snapshots = [];
  from(JSON.parse(values)).pipe(scanMoments()).subscribe((stats) => snapshots.push(stats));
  await saveStats(file, snapshots[9]);
  concat(snapshots.slice(0, 30), NEVER).pipe(publishStats(await connect({ servers }), { bucket: 'job', key: 'a' })).subscribe();`;

test('a worker that is killed and resumed from an earlier checkpoint counts once', async ({ server, open }) => {
  const live = startWatcher(await open());
  await publishValues(await open(), 'b', b);
  const file = scratchFolder()('a.json');
  const args = ['--input-type=module', '-e', DOOMED_WORKER, server.address, file, JSON.stringify(a)];
  const child = spawn(process.execPath, args, { stdio: 'inherit' });
  const exited = once(child, 'exit');
  await live.reaches([...a.slice(0, 30), ...b]).finally(() => child.kill('SIGKILL'));
  await exited;

  const resumed = await collect(from(a.slice(10)).pipe(scanMoments({ resumeFrom: await loadStats<any>(file) })));
  await publish(await open(), 'a', from(resumed.slice(0, 5)));
  await live.reaches([...a.slice(0, 15), ...b]);
  await publish(await open(), 'a', from(resumed.slice(5)));
  await live.reaches([...a, ...b]);
  await startWatcher(await open()).reaches([...a, ...b]);
});

test('workers whose scans have one name resume under their own keys', async ({ open }) => {
  for (const [key, values] of Object.entries({ a, b })) {
    const resumeFrom = (await collect(from(values.slice(0, 9)).pipe(scanMoments({ origin: 'train' })))).at(-1);
    await publish(await open(), key, from(values.slice(9)).pipe(scanMoments({ origin: 'train', resumeFrom })));
  }
  await startWatcher(await open()).reaches([...a, ...b]);
});

for (const withStore of [true, false]) {
  test(`the server is killed and restarted ${withStore ? 'with' : 'without'} its store`, async ({ server, open }) => {
    const live = startWatcher(await open());
    const [idle, busy, finishing] = [await open(), await open(), await open()].map((connection, rank) =>
      startWorker(connection, `rank-${rank}`),
    );
    idle.feed(a);
    busy.feed(b.slice(0, 10));
    finishing.feed(c.slice(0, 10));
    await live.reaches([...a, ...b.slice(0, 10), ...c.slice(0, 10)]);

    await server.kill();
    busy.feed(b.slice(10, 30));
    finishing.feed(c.slice(10));
    const finished = finishing.finish();
    await server.start({ withStore });
    await finished;
    await live.reaches([...a, ...b.slice(0, 30), ...c]);
    busy.feed(b.slice(30));
    await live.reaches([...a, ...b, ...c]);
    await startWatcher(await open()).reaches([...a, ...b, ...c]);
    await Promise.all([idle.finish(), busy.finish()]);
    assert.equal(live.warnings, []);
  });
}

test('an outage costs one message, however many snapshots it covers', async ({ server, open }) => {
  const connection = await open();
  const worker = startWorker(connection, 'a');
  const many = valuesOf(0, 2000);
  const live = startWatcher(await open());
  worker.feed(many.slice(0, 1));
  await live.reaches(many.slice(0, 1));
  await server.kill();
  for (let start = 1; start < many.length; start += 100) {
    worker.feed(many.slice(start, start + 100));
    await new Promise(setImmediate);
  }
  await server.start({ withStore: false });
  await worker.finish();
  await live.reaches(many);
  const { streamInfo } = await (await new Kvm(connection).open(bucket)).status();
  assert.is(streamInfo.state.last_seq, 1);
});

test('a watch goes on in a bucket that was deleted and made again', async ({ open }) => {
  const connection = await open();
  const live = startWatcher(connection);
  const worker = startWorker(connection, 'a');
  worker.feed(a.slice(0, 10));
  await live.reaches(a.slice(0, 10));
  await (await new Kvm(connection).open(bucket)).destroy();
  worker.feed(a.slice(10));
  await worker.finish();
  await live.reaches(a);
});

test('duplicate and reordered deliveries leave the total as it is', async ({ open }) => {
  const connection = await open();
  const live = startWatcher(connection);
  const store = await new Kvm(connection).create(bucket);
  const values: Uint8Array[] = [];
  for (const stats of (await collect(from(a).pipe(scanMoments()))).filter(({ count }) => count % 10 === 0)) {
    await publish(connection, 'a', of(stats));
    values.push((await store.get('a'))!.value);
  }
  await live.reaches(a);
  for (const index of [3, 1, 1, 2, 0]) {
    const seen = live.seen.length;
    await store.put('a', values[index]);
    await until(() => live.seen.length > seen);
    assert.equal([live.seen.at(-1).count, live.total.count], [10 * index + 10, 40]);
  }
  await publishValues(connection, 'b', b);
  await live.reaches([...a, ...b]);
});

test('a publisher never puts an older snapshot over a newer one', async ({ open }) => {
  const connection = await open();
  const snapshots = await collect(from(a).pipe(scanMoments()));
  await publish(connection, 'a', from([5, 39, 39, 20, 3].map((index) => snapshots[index])));
  await publish(connection, 'a', of(snapshots[7]));
  await startWatcher(connection).reaches(a);
});

test('a restarted worker whose clock is behind replaces its earlier run for every watcher', async ({ open }) => {
  const connection = await open();
  const live = startWatcher(connection);
  const startedEarlier = await collect(from(b.slice(0, 8)).pipe(scanMoments()));
  await publishValues(connection, 'a', a);
  await live.reaches(a);
  await publish(connection, 'a', from(startedEarlier));
  await live.reaches(b.slice(0, 8));
  await startWatcher(connection).reaches(b.slice(0, 8));
});

test('a worker that was thought dead fails, and leaves the key to its successor', async ({ open }) => {
  const live = startWatcher(await open());
  const old = startWorker(await open(), 'a');
  old.feed(a.slice(0, 5));
  await live.reaches(a.slice(0, 5));
  await publishValues(await open(), 'a', a);
  old.feed(a.slice(5, 9));
  await assertFails(old.done, 'Error', 'publishStats: bucket "job"', 'taken over the key "a"');
  await live.reaches(a);
  await startWatcher(await open()).reaches(a);
});

test.run();
