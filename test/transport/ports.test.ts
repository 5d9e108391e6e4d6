import { deepStrictEqual } from 'node:assert';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import * as tf from '@tensorflow/tfjs';
import { concat, firstValueFrom, from, merge, of, range, Subject, take, tap, throwError, type Observable } from 'rxjs';
import { fromPort, mergeStats, moments, postStats, readTensors, scanMoments, toNdarray } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect } from '../support/assertions.js';
import { assertAccurate, exactMoments } from '../support/exact.js';

const ports: MessagePort[] = [];
test.after.each(() => ports.splice(0).forEach((port) => port.close()));

function channel() {
  const { port1, port2 } = new MessageChannel();
  ports.push(port1);
  return [port1, port2];
}

/** The stream as the other end of a channel gets it. */
function across(source: Observable<unknown>) {
  const [near, far] = channel();
  source.pipe(postStats(near)).subscribe({ error: () => {} });
  return fromPort<any>(far);
}

const IMPORTS = `
  const { parentPort, workerData } = require('node:worker_threads');
  const { concat, map, NEVER, of, range, tap } = require('rxjs');
  const { postStats, scanMoments } = require('rxjs-metrics');`;
const workerOf = (code: string, workerData?: unknown) =>
  new Worker(IMPORTS + code, { eval: true, workerData, execArgv: [] });

test('two threads give the total of one pass, and other messages are left alone', async () => {
  const code = `
    parentPort.postMessage('hello');
    parentPort.postMessage({ kind: 'moments', values: [1] });
    range(workerData, 5000).pipe(map((index) => 1e9 + Math.sin(index)), scanMoments(), postStats(parentPort)).subscribe();`;
  const workers = [0, 5000].map((first) => workerOf(code, first));
  const heard: unknown[] = [];
  workers[0].on('message', (message) => heard.push(message));
  const totals = await collect(merge(...workers.map((worker) => fromPort<any>(worker))).pipe(mergeStats()));
  assert.is(totals.at(-1).count, 10_000);
  assertAccurate(totals.at(-1), exactMoments(Array.from({ length: 10_000 }, (_, index) => 1e9 + Math.sin(index))));
  assert.equal(heard.slice(0, 2), ['hello', { kind: 'moments', values: [1] }]);
});

test('a parent posts to its worker with the same two calls', async () => {
  const worker = workerOf(
    `require('rxjs-metrics').fromPort(parentPort).subscribe(({ mean }) => parentPort.postMessage(mean.get(1)));`,
  );
  of(
    moments([
      [1, 10],
      [3, 30],
    ]),
  )
    .pipe(postStats(worker))
    .subscribe();
  // A worker that has already stopped gives both events in one tick.
  assert.equal(await Promise.all([once(worker, 'message'), once(worker, 'exit')]), [[20], [0]]);
});

test('snapshots, records and tensors come out as they went in, with real ndarrays', async () => {
  const xs = [
    [
      [1, NaN],
      [2, 5],
    ],
    [
      [-0, 3],
      [4, 4],
    ],
  ];
  const [record] = await collect(of({ xs, loss: 2 }).pipe(scanMoments({ order: 4, featureAxis: { xs: [1, 2] } })));
  const values = [
    record,
    record.xs,
    toNdarray([
      [1, 2],
      [3, 4],
    ]).transpose(1, 0),
    0.5,
    null,
    { step: 1, metrics: {} },
  ];
  const got = await collect(across(from(values)));
  deepStrictEqual(got, values);
  assert.equal([got[0].xs.mean.pick(1).get(0), got[1].kurtosis.get(0, 0), got[2].get(0, 1)], [3, -2, 3]);
});

test('only a snapshot that a newer one of its origin replaces is skipped', async () => {
  const scan = (origin: string) => collect(range(0, 500).pipe(scanMoments({ origin })));
  const [a, b] = [await scan('a'), await scan('b')];
  const separate = [moments(1), moments(2), moments(3)];
  const got = await collect(across(from([...a, ...b.slice().reverse(), ...separate, { x: a[9] }, { y: a[99] }])));
  assert.ok(got.length < 100);
  assert.equal(got.slice(-5), [...separate, { x: a[9] }, { y: a[99] }]);
  for (const last of [a[499], b[499]])
    assert.ok(got.some(({ origin, count }) => origin === last.origin && count === 500));
});

test('a held snapshot crosses while the source is silent', async () => {
  const [near, far] = channel();
  const input = new Subject<number>();
  input.pipe(scanMoments(), postStats(near)).subscribe();
  for (const value of [1, 2, 6]) input.next(value);
  const last = new Promise((resolve) =>
    fromPort<any>(far).subscribe({ next: (s) => s.count === 3 && resolve(s.mean), error() {} }),
  );
  assert.is(await last, 3);
});

test('a synchronous loop leaves few messages for a parent that does not read', () => {
  const [near, far] = channel();
  const input = new Subject<number>();
  input.pipe(scanMoments(), postStats(near)).subscribe();
  const started = performance.now();
  while (performance.now() - started < 600) input.next(1);
  const elapsed = performance.now() - started;
  input.complete();
  let messages = 0;
  while (receiveMessageOnPort(far)) messages++;
  // The pauses double from 32 ms; then come the last snapshot and the completion.
  assert.ok(messages >= 3 && messages <= Math.log2(elapsed / 16) + 3, `${messages} messages in ${elapsed} ms`);
});

test('a subscriber that was away gets the newest of the snapshots that queued up', async () => {
  const [near, far] = channel();
  const input = new Subject<number>();
  input.pipe(scanMoments(), postStats(near)).subscribe();
  for (const value of [1, 2, 3]) await sleep(40, input.next(value));
  input.complete();
  assert.is((await firstValueFrom(fromPort<any>(far))).count, 3);
});

test('leaving the stream sends the last snapshot and completes the other end', async () => {
  const [near, far] = channel();
  let produced = 0;
  range(0, 1e6)
    .pipe(
      tap(() => produced++),
      scanMoments(),
      postStats(near),
      take(50),
    )
    .subscribe();
  assert.equal([(await collect(fromPort<any>(far))).at(-1)!.count, produced], [50, 50]);
  assert.is(far.listenerCount('message'), 0);
});

test('a second stream on a busy port is refused, and the first arrives whole', async () => {
  const [near, far] = channel();
  const first = new Subject<number>();
  first.pipe(postStats(near)).subscribe();
  await assertFails(collect(of(9).pipe(postStats(near))), 'RangeError', 'postStats', 'merge()');
  first.next(1);
  first.complete();
  assert.equal(await collect(fromPort(far)), [1]);
  assert.equal(await collect(of(2).pipe(postStats(near))), [2]);
});

test('an error crosses after the last snapshot, with its name and code', async () => {
  const seen: any[] = [];
  const bad$ = from([[[1, 2]], [[3, 4]], [[5]]]).pipe(scanMoments());
  await assertFails(across(bad$).pipe(tap((stats) => seen.push(stats))), 'ShapeError', 'scanMoments: input 2');
  assert.is(seen.at(-1).count, 2);

  const errorOf = (error: unknown) => collect(across(throwError(() => error))).catch((crossed) => crossed);
  assert.is((await errorOf(Object.assign(new RangeError('no file'), { code: 'ENOENT' }))).code, 'ENOENT');
  assert.is(await errorOf('text'), 'text');
  assert.is((await errorOf(new DOMException('stop', 'AbortError'))).name, 'AbortError');
  const uncloneable = await errorOf(new TypeError('bad', { cause: () => {} }));
  assert.equal([uncloneable.name, uncloneable.message], ['TypeError', 'bad']);
});

test('a value that cannot be posted is an error on both ends', async () => {
  const [near, far] = channel();
  await assertFails(
    concat(
      of(1),
      of(() => {}),
    ).pipe(postStats(near)),
    'DataCloneError',
  );
  await assertFails(fromPort(far), 'DataCloneError');
});

test('a tensor whose clone would lack its values is refused, and crosses after readTensors', async () => {
  const loss = tf.scalar(2);
  class GetterTensor {
    readonly dims = [1];
    get data() {
      return Float32Array.of(2);
    }
  }
  for (const value of [loss, new GetterTensor(), [loss]]) {
    await assertFails(across(of(value)), 'TypeError', 'postStats', 'put readTensors() first');
  }
  await assertFails(across(of({ step: 1, metrics: { gradients: [loss] } })), 'TypeError', 'key "gradients"');
  assert.equal(await collect(across(of({ loss }).pipe(readTensors({ dispose: true })))), [{ loss: 2 }]);

  const cycle: Record<string, unknown> = { plain: { data: [1, 2], shape: [2] } };
  cycle.self = cycle;
  assert.equal((await firstValueFrom(across(of(cycle)))).self.plain.data, [1, 2]);
});

test('an error that also ends its thread is reported once', async () => {
  const worker = workerOf(`of([[1, 2]], [[3]]).pipe(scanMoments(), postStats(parentPort)).subscribe();`);
  const exited = new Promise((resolve) => worker.on('exit', resolve));
  await assertFails(fromPort(worker), 'ShapeError', 'input 1');
  assert.is(await exited, 1);
});

test('a worker that dies is an error, after what it had posted', async () => {
  const start = `concat(of(7), NEVER).pipe(scanMoments(), postStats(parentPort)).subscribe();`;
  const means: number[] = [];
  const watch = (worker: Worker) => fromPort<any>(worker).pipe(tap(({ mean }) => means.push(mean)));
  const [exits, crashes, hangs] = ['process.exit(3)', 'throw new URIError("boom")', 'for (;;);'].map((end) =>
    workerOf(start + end),
  );
  await Promise.all([
    assertFails(watch(exits), 'Error', 'fromPort: the worker exited with code 3'),
    assertFails(watch(crashes), 'URIError', 'boom'),
    assertFails(watch(hangs).pipe(tap(() => hangs.terminate())), 'Error', 'exited with code 1'),
  ]);
  assert.equal(means, [7, 7, 7]);
  await assertFails(fromPort(exits), 'Error', 'had exited');
});

test('a port that closes is an error', async () => {
  const [near, far] = channel();
  near.close();
  await assertFails(fromPort(far), 'Error', 'the port was closed');
});

test('what is not a port is refused at the call', () => {
  assertThrows(() => postStats(null as any), 'TypeError', 'postStats: expected port', 'outside a worker');
  assertThrows(() => fromPort({ postMessage() {} }), 'TypeError', 'fromPort: expected port');
});

test('a port that was closed before, at either end, is an error', async () => {
  for (const end of ['port1', 'port2'] as const) {
    const channel = new MessageChannel();
    const closed = new Promise((resolve) => channel.port1.once('close', resolve).start());
    channel[end].close();
    channel.port1.ref();
    await closed;
    await assertFails(fromPort(channel.port1), 'Error', 'closed');
  }
});

test.run();
