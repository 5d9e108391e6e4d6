import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Kvm } from '@nats-io/kv';
import {
  concat,
  concatMap,
  delay,
  EMPTY,
  firstValueFrom,
  from,
  map,
  merge,
  NEVER,
  of,
  Subject,
  take,
  throwError,
} from 'rxjs';
import { mergeStats, moments, scanMoments, serializeStats } from 'rxjs-metrics';
import { publishStats, watchStats } from 'rxjs-metrics/nats';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect } from '../../support/assertions.js';
import { until } from '../../support/logs.js';
import { natsSuite } from '../../support/nats.js';
import { bucket, publish, publishValues, startWatcher, startWorker, valuesOf } from './job.js';

const test = natsSuite('publishStats and watchStats');
const [a, b] = [valuesOf(0), valuesOf(1)];
const key = 'a';

/** The snapshots of a scan over `features` features, in which no two neighbours are alike. */
function wideSnapshots(features: number, count: number) {
  const rowAt = (step: number) => Float64Array.from({ length: features }, (_, index) => Math.sin(index + 0.37 * step));
  return collect(from(Array.from({ length: count }, (_, step) => rowAt(step))).pipe(scanMoments({ origin: key })));
}

function assertSameValues(actual: any, expected: any) {
  const bytes = (array: Float64Array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
  for (const name of ['counts', 'mean', 'variance', 'std', 'min', 'max']) {
    assert.ok(bytes(actual[name].data).equals(bytes(expected[name].data)), name);
  }
  assert.ok(bytes(actual.exact).equals(bytes(expected.exact)));
}

test('values pass through at once, and a record comes out bit for bit', async ({ open }) => {
  const connection = await open();
  const inputs = [{ loss: 0.1, xs: [[1, NaN]] }, { xs: [[-0, 3]] }];
  const records = await collect(from(inputs).pipe(scanMoments({ origin: key })));
  const passed: unknown[] = [];
  const done = new Promise((complete) =>
    from(records)
      .pipe(publishStats(connection, { bucket, key }))
      .subscribe({ next: (stats) => passed.push(stats), complete: () => complete(0) }),
  );
  assert.ok(passed.length === 2 && passed[1] === records[1]);
  await done;
  const got: any = await firstValueFrom(watchStats(connection, { bucket }));
  assert.is(serializeStats(got), serializeStats(records[1]));
  assert.is(got.xs.mean.get(0), 0.5);
});

test('both create the bucket, even with nothing to say', async ({ open }) => {
  const connection = await open();
  await collect(EMPTY.pipe(publishStats(connection, { bucket: 'first', key })));
  watchStats(connection, { bucket: 'second' }).subscribe();
  await until(async () => (await new Kvm(connection).list().next()).length === 2);
});

test('interval spaces the writes, and the last does not wait for it', async ({ open }) => {
  const connection = await open();
  const live = startWatcher(connection);
  const input = new Subject<number>();
  const done = collect(input.pipe(scanMoments(), publishStats(connection, { bucket, key, interval: 600_000 })));
  input.next(a[0]);
  await live.reaches(a.slice(0, 1));
  for (const value of a.slice(1)) {
    input.next(value);
    await connection.flush();
  }
  input.complete();
  await done;
  await live.reaches(a);
  assert.is(live.seen.length, 2);
});

test('a stream that fails or is left still stores its last snapshot', async ({ open }) => {
  const connection = await open();
  const failure = new Error('the loader broke');
  const failing$ = concat(
    a,
    throwError(() => failure),
  ).pipe(scanMoments());
  assert.is(await publish(connection, 'a', failing$).catch((error) => error), failure);
  await collect(from(b).pipe(scanMoments(), publishStats(connection, { bucket, key: 'b' }), take(7)));
  await startWatcher(connection).reaches([...a, ...b.slice(0, 7)]);
});

test('150,528 features travel in parts, and every snapshot that is seen is whole', async ({ open }) => {
  const snapshots = await wideSnapshots(150_528, 3);
  const connection = await open();
  const live = startWatcher(await open());
  for (const stats of snapshots) await publish(connection, key, of(stats));
  await until(() => live.total?.count === 3);
  for (const stats of live.seen) assertSameValues(stats, snapshots[stats.position]);
  assertSameValues(await firstValueFrom(watchStats(connection, { bucket })), snapshots[2]);
  assert.equal(live.warnings, []);
});

test(
  'a worker that dies halfway through its parts leaves the snapshot before them',
  async ({ open }) => {
    const snapshots = await wideSnapshots(8000, 4);
    const [connection, doomed] = [await open(), await open()];
    await publish(connection, key, of(snapshots[1]));
    doomed.subscribe(`$KV.${bucket}.${key}._part.1.3`, { callback: () => void doomed.close() });
    await assertFails(publish(doomed, key, of(snapshots[2])), 'Error', 'closed with a snapshot still to store');

    const late = startWatcher(connection);
    await until(() => late.total);
    assertSameValues(late.seen[0], snapshots[1]);
    await publish(connection, key, of(snapshots[3]));
    await until(() => late.total.count === 4);
    // A list that is delivered again comes without its parts.
    const store = await new Kvm(connection).open(bucket);
    await store.put(key, (await store.get(key))!.value);
    await until(() => late.seen.length === 3);
    for (const stats of late.seen.slice(1)) assertSameValues(stats, snapshots[3]);
    assert.equal(late.warnings, []);

    await store.put(`${key}._part.1.2`, 'overwritten');
    const later = startWatcher(connection);
    await until(() => later.error);
    assert.match(String(later.error), /key "a".*damaged/);
    assert.equal(later.seen, []);
  },
  { config: 'max_payload: 8192' },
);

test('a bucket with a small limit on values gets smaller parts, and a full one is an error', async ({ open }) => {
  const connection = await open();
  await new Kvm(connection).create(bucket, { maxValueSize: 2048, max_bytes: 100_000 });
  const [, stats] = await wideSnapshots(500, 2);
  await publish(connection, key, of(stats));
  assertSameValues(await firstValueFrom(watchStats(connection, { bucket })), stats);
  await assertFails(publish(connection, 'b', from(await wideSnapshots(9000, 2))), 'Error', 'maximum bytes');
});

test('a value that is not a snapshot is reported and passed over', async ({ open }) => {
  const connection = await open();
  const store = await new Kvm(connection).create(bucket);
  await publishValues(connection, 'a', a);
  const bad = { note: 'a secret', empty: '' };
  for (const [name, content] of Object.entries(bad)) await store.put(name, content);
  await store.delete('gone');
  const live = startWatcher(connection);
  await publishValues(connection, 'b', b);
  await live.reaches([...a, ...b]);
  const expected = [/"note".*8 other bytes/, /"empty".*0 other bytes/];
  assert.is(live.warnings.length, expected.length);
  expected.forEach((pattern, index) => assert.match(live.warnings[index], pattern));
  await publishValues(connection, 'note', [5]);
  await live.reaches([...a, ...b, 5]);
});

test('a snapshot that cannot be read fails the watch, until its key is deleted', async ({ open }) => {
  const connection = await open();
  const store = await new Kvm(connection).create(bucket);
  await publishValues(connection, 'a', a);
  const { value } = (await store.get('a'))!;
  const unreadable = { 'cut off': value.subarray(0, -9), upgrade: Uint8Array.from(value).fill(200, 3, 4) };
  for (const [reason, content] of Object.entries(unreadable)) {
    await store.put('b', content);
    await assertFails(collect(watchStats(connection, { bucket })), 'Error', 'key "b"', reason, 'delete the key');
  }
  await store.delete('b');
  await startWatcher(connection).reaches(a);
});

test('a relay into the bucket that it watches is refused before it writes, and one into another works', async ({
  open,
}) => {
  const [connection, other] = [await open(), await open()];
  await publish(connection, 'a', from(a.map((loss) => ({ loss }))).pipe(scanMoments()));
  const total$ = watchStats<any>(connection, { bucket }).pipe(mergeStats());
  const picked$ = total$.pipe(
    delay(1),
    map(({ loss }) => loss),
    mergeStats(),
  );
  for (const relayed$ of [total$, picked$]) {
    await assertFails(publish(other, 'relay', relayed$), 'Error', 'count twice', 'publish to another');
  }
  assert.is(await (await new Kvm(connection).open(bucket)).get('relay'), null);
  await collect(picked$.pipe(take(1), publishStats(other, { bucket: 'above', key: 'relay' })));
  assert.is((await firstValueFrom(watchStats<any>(connection, { bucket: 'above' }))).count, a.length);
});

test('a worker may watch the total to which it adds', async ({ open }) => {
  const connection = await open();
  await publishValues(connection, 'a', a);
  const afterTotal$ = watchStats(connection, { bucket }).pipe(
    mergeStats(),
    take(1),
    concatMap(() => b),
  );
  await publish(connection, 'b', afterTotal$.pipe(scanMoments(), mergeStats()));
  await startWatcher(connection).reaches([...a, ...b]);
});

test('a snapshot with no origin, or a second origin, is refused, and mergeStats is the cure', async ({ open }) => {
  const connection = await open();
  const two$ = merge(from(a).pipe(scanMoments()), from(b).pipe(scanMoments()));
  await assertFails(publish(connection, key, of(moments(1))), 'RangeError', 'input 0', 'none', 'mergeStats()');
  await assertFails(publish(connection, key, two$), 'RangeError', 'publishStats: input 40', 'mergeStats()');
  await assertFails(publish(connection, key, of(0.5)), 'TypeError', 'expected a snapshot');
  await publish(connection, key, two$.pipe(mergeStats()));
  await startWatcher(connection).reaches([...a, ...b]);
});

test('bad arguments throw at the call, and an address is never quoted', async ({ open }) => {
  const connection = await open();
  for (const bad of ['rank 3', 'a..b', '.a', 'a.>', '', 'a._part.0.1']) {
    assertThrows(() => publishStats(connection, { bucket, key: bad }), 'RangeError', 'publishStats: expected key');
  }
  assertThrows(() => publishStats(connection, { bucket, key: 3 as any }), 'TypeError', "'rank-3'");
  assertThrows(() => publishStats(connection, { bucket } as any), 'TypeError', 'key');
  assertThrows(() => watchStats(connection, { bucket: 'a.b' }), 'RangeError', 'watchStats: expected bucket');
  assertThrows(() => watchStats(connection, { bucket, key } as any), 'TypeError', 'unknown option "key"');
  assertThrows(() => watchStats(Promise.resolve(connection) as any, { bucket }), 'TypeError', 'await it');
  assertThrows(() => watchStats('nats://me:secret@host' as any, { bucket }), 'TypeError', /type string$/);
});

test('a watch completes when its connection is closed, and fails when that gives up', async ({ server, open }) => {
  const [closing, impatient] = [await open(), await open({ maxReconnectAttempts: 2 })];
  const closed = collect(watchStats(closing, { bucket }));
  await closing.drain();
  assert.equal(await closed, []);
  await assertFails(watchStats(closing, { bucket }), 'Error', 'got a closed one');

  const worker = startWorker(impatient, key);
  const watched = assertFails(watchStats(impatient, { bucket }), 'Error', 'watchStats: bucket "job"');
  await server.kill();
  worker.feed(a);
  await Promise.all([watched, assertFails(worker.done, 'Error', 'still to store')]);
});

test('leaving a watch leaves no subscription on the connection', async ({ open }) => {
  const connection: any = await open();
  await publishValues(connection, key, a);
  const count = () => connection.protocol.subscriptions.size() + connection.protocol.listeners.length;
  await connection.flush();
  const before = count();
  await firstValueFrom(watchStats(connection, { bucket }));
  watchStats(connection, { bucket }).subscribe().unsubscribe();
  await until(() => count() === before);
});

test(
  'a server without JetStream is an error that says so, before the first snapshot',
  async ({ open }) => {
    await assertFails(publish(await open(), key, NEVER), 'Error', 'publishStats', '--jetstream');
    await assertFails(watchStats(await open(), { bucket }), 'Error', 'watchStats', '--jetstream');
  },
  { jetstream: false },
);

test(
  'a user who may not write gets an error, not a wait',
  async ({ open }) => {
    await assertFails(publishValues(await open({ user: 'reader', pass: 'pw' }), key, a), 'Error', /permission/i);
  },
  { config: 'authorization { users: [{ user: reader, password: pw, permissions: { publish: { deny: "$KV.>" } } }] }' },
);

test('examples/nats runs on the built package', async ({ server }) => {
  const args = ['--import', 'tsx', 'examples/nats/job.ts', server.address];
  const { stdout } = await promisify(execFile)(process.execPath, args, { timeout: 60_000 });
  assert.match(stdout, '122880 of 122880 rows');
});

for (const ending of ['close', 'drain']) {
  test(`the process ends after a ${ending} that comes just as a watch begins`, async ({ server }) => {
    const program = `
      const { watchStats } = require('rxjs-metrics/nats');
      require('@nats-io/transport-node').connect({ servers: '${server.address}' }).then((connection) => {
        const request = connection.request.bind(connection);
        connection.request = (subject, ...rest) =>
          request(subject, ...rest).finally(() => void (subject.includes('CONSUMER.CREATE') && connection.${ending}()));
        watchStats(connection, { bucket: 'late' }).subscribe({ complete: () => console.log('complete') });
      });`;
    const args = ['--input-type=commonjs', '-e', program];
    assert.is((await promisify(execFile)(process.execPath, args, { timeout: 20_000 })).stdout, 'complete\n');
  });
}

test.run();
