// What the engine gives every statistic, beyond the laws: errors, timing, and a user's own statistic.
import { MessageChannel } from 'node:worker_threads';
import { concat, from, lastValueFrom, map, NEVER, of, range, Subject, throwError, VirtualTimeScheduler } from 'rxjs';
import {
  combineStats,
  defineStatistic,
  fromPort,
  mergeStats,
  moments,
  parseStats,
  postStats,
  scanMoments,
  scanStats,
  serializeStats,
  smoothedMean,
  standardScaler,
  toFeatures,
  windowedMean,
} from 'rxjs-metrics';
import { decodeStats, encodeStats } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { lastOf } from '../support/splits.js';

const meansOf = (record) =>
  Object.fromEntries(Object.entries(record).map(([key, { mean }]: any) => [key, plain(mean)]));
const bySource = { select: (input: any) => input.loss, groupBy: (input: any) => input.source };

test('names of the wrong length, or repeated, say what to change', async () => {
  await assertFails(of([[1, 2]]).pipe(scanMoments({ featureNames: ['a'] })), 'ShapeError', '2 featureNames', 'got 1');
  assertThrows(() => scanMoments({ featureNames: ['a', 'a'] }), 'RangeError', '"a"', 'rename');
  assertThrows(() => windowedMean(2, { featureNames: ['a'] } as any), 'TypeError', 'unknown option');
});

test('parts with different names are refused with the difference, and a part with none merges by position', () => {
  const named = moments([[1, 10]], { featureNames: ['age', 'income'] });
  const other = moments([[1, 10]], { featureNames: ['age', 'wage'] });
  assertThrows(() => combineStats(named, other), 'ShapeError', 'without "income"', 'with "wage"');
  const total = combineStats(moments([[3, 30]]), named);
  assert.equal(
    [total.featureNames, plain(total.mean)],
    [
      ['age', 'income'],
      [2, 20],
    ],
  );
});

test('an error names the feature', () =>
  assertFails(of([[1, NaN]]).pipe(scanMoments({ featureNames: ['a', 'b'], nonFinite: 'error' })), 'RangeError', '"b"'));

test('all is stored as version 3', async () => {
  assert.is(JSON.parse(serializeStats(await lastOf([[[1]]], scanMoments()))).version, 3);
});

test('a request is scaled by name', () => {
  const stats = moments(
    [
      [10, 1000],
      [30, 3000],
    ],
    { featureNames: ['age', 'income'] },
  );
  const request = { income: 4000, id: 'x', age: 20 };
  assert.equal(plain(standardScaler(stats).transform(toFeatures(request, stats.featureNames))), [[0, 2]]);
  assert.equal(plain(toFeatures([{ a: null }, { a: true }], ['a'])).flat(), [NaN, 1]);
  assertThrows(() => toFeatures({ age: '20' }, ['age']), 'TypeError', '"age"', 'convert');
  assertThrows(() => toFeatures({}, ['constructor']), 'TypeError', '"constructor"', 'no such key');
});

test('with a key for each row, rank 1 holds samples, for the two means too', async () => {
  const input = { loss: [1, 2, 3], source: ['web', 'books', 'web'] };
  assert.equal(meansOf(await lastOf([input], scanMoments(bySource))), { web: 2, books: 2 });
  assert.equal(await lastOf([input], windowedMean(5, bySource)), { web: 2, books: 2 });
  assert.equal(await lastOf([input], smoothedMean({ halfLife: 1000 }, bySource)), { web: 2, books: 2 });
});

test('bad groups are refused whole, and earlier results stay', async () => {
  const results: any[] = [];
  const inputs = [
    { loss: [1], source: ['a'] },
    { loss: [2, 3, 4], source: ['a', 'b', 'c'] },
  ];
  const scan$ = from(inputs).pipe(
    scanMoments({ ...bySource, maxGroups: 2 }),
    map((record) => results.push(record)),
  );
  await assertFails(scan$, 'RangeError', 'input 1', 'at most 2 groups', 'maxGroups');
  assert.equal(results.map(meansOf), [{ a: 1 }]);
  await assertFails(
    of({ loss: [1, 2], source: ['a'] }).pipe(scanMoments(bySource)),
    'ShapeError',
    '2 rows',
    'list of 1',
  );
  await assertFails(of({ loss: 1 }).pipe(scanMoments({ groupBy: () => 'a' })), 'TypeError', 'select');
  await assertFails(of({ loss: 1 }).pipe(scanMoments(bySource)), 'TypeError', 'undefined', 'other');
});

test('options that conflict are refused by name', () => {
  assertThrows(
    () => scanMoments({ window: { samples: 5 }, resumeFrom: moments(1) }),
    'TypeError',
    'window or resumeFrom',
  );
  assertThrows(() => scanMoments({ window: 5, decay: { halfLife: 5 } }), 'TypeError', 'window or decay');
  assertThrows(() => scanMoments({ window: { buckets: 5 } as any }), 'TypeError', 'duration or samples');
  assertThrows(() => scanMoments({ emit: { every: 1, interval: 1 } }), 'TypeError', 'every or interval');
  assertThrows(() => scanMoments({ maxGroups: 5 } as any), 'TypeError', 'add groupBy');
  assertThrows(() => scanMoments({ groupBy: () => 'a', resumeFrom: moments(1) }), 'TypeError', 'record by group');
});

test('the snapshot of a group that an input does not touch is not made again', async () => {
  const inputs = [
    { loss: 1, source: 'a' },
    { loss: 2, source: 'b' },
  ];
  const [first, second] = await collect(from(inputs).pipe(scanMoments(bySource)));
  assert.is(second.a, first.a);
});

test('a group that expires leaves the record, and a merged total that missed emissions', async () => {
  let time = 0;
  const timed$ = of('a', 'b', 'c').pipe(map((source) => ({ source, loss: (time += 600) })));
  const records = await collect(
    timed$.pipe(scanMoments({ ...bySource, window: { duration: 1000, clock: { now: () => time } } })),
  );
  assert.equal(records.map(Object.keys), [['a'], ['a', 'b'], ['b', 'c']]);
  const stored = [records[0], records[2]].map((record) => parseStats<any>(serializeStats(record)));
  assert.equal(meansOf(await lastOf(stored, mergeStats())), { b: 1200, c: 1800 });
});

test('one result an epoch makes no snapshot in between', async () => {
  let merges = 0;
  const sum = defineStatistic({ name: 'sum', of: (step: number) => step, merge: (a, b) => (merges++, a + b) });
  const epochs = await collect(
    range(0, 6).pipe(scanStats(sum, { resetOn: (step) => Math.floor(step / 3), emit: 'last' })),
  );
  assert.equal([epochs.map(({ value }) => value), merges], [[3, 12], 4]);
});

test('what is pending is emitted before a reset and before an error', async () => {
  const [values$, resets$] = [new Subject<number>(), new Subject<void>()];
  const seen: unknown[] = [];
  concat(
    values$,
    throwError(() => new Error('gone')),
  )
    .pipe(windowedMean(10, { resetOn: resets$, emit: { every: 5 } }))
    .subscribe({ next: (mean) => seen.push(mean), error: ({ message }) => seen.push(message) });
  values$.next(1);
  values$.next(3);
  resets$.next();
  values$.next(7);
  values$.complete();
  assert.equal(seen, [2, 7, 'gone']);
});

test('an interval works inside a synchronous loop', async () => {
  let time = 0;
  const scheduler = { now: () => time, schedule: () => ({ unsubscribe() {} }) };
  const counts = await collect(
    range(0, 25).pipe(
      map(() => time++),
      scanMoments({ emit: { interval: 10, scheduler } }),
    ),
  );
  assert.equal(
    counts.map(({ count }) => count),
    [1, 11, 21, 25],
  );
});

test('an interval goes on while a time window drains, and then stops', () => {
  const scheduler = new VirtualTimeScheduler();
  const seen: number[][] = [];
  concat(of(5), NEVER)
    .pipe(scanMoments({ window: { duration: 25 }, emit: { interval: 10, scheduler } }))
    .subscribe(({ count }) => seen.push([scheduler.now(), count]));
  scheduler.flush();
  assert.equal(seen, [
    [0, 1],
    [10, 1],
    [20, 1],
    [30, 0],
  ]);
});

test('a record whose last group has left crosses a port and empties the total', async () => {
  const scheduler = new VirtualTimeScheduler();
  const records: any[] = [];
  concat(of({ loss: 1, source: 'a' }), NEVER)
    .pipe(scanMoments({ ...bySource, window: { duration: 5 }, emit: { interval: 10, scheduler } }))
    .subscribe((record) => records.push(record));
  scheduler.flush();
  const { port1, port2 } = new MessageChannel();
  const received = lastValueFrom(fromPort<any>(port2));
  await collect(from(records).pipe(postStats(port1)));
  for (const empty of [await received, decodeStats(encodeStats(records[1], 'npz'))]) {
    assert.equal(Object.keys(await lastOf([records[0], empty], mergeStats())), []);
  }
  port1.close();
});

test('a window in buckets covers from 1 to 1 + 1/k of its duration', async () => {
  let time = 0;
  const window = { duration: 1000, buckets: 10, clock: { now: () => time } };
  const counts = await collect(
    range(0, 5000).pipe(
      map(() => time++),
      scanMoments({ window }),
      map(({ count }) => count),
    ),
  );
  assert.equal([Math.min(...counts.slice(1100)), Math.max(...counts)], [1000, 1099]);
});

test("a statistic of the user's own is saved, resumed and merged", async () => {
  const tally = defineStatistic({
    name: 'tally',
    of: (word: string) => ({ words: [word], lengths: Uint8Array.of(word.length), longest: word.length, odd: NaN }),
    merge: (a, b) => ({
      words: [...a.words, ...b.words],
      lengths: Uint8Array.of(...a.lengths, ...b.lengths),
      longest: Math.max(a.longest, b.longest),
      odd: -0,
    }),
  });
  const first = await lastOf(['a', 'größe'], scanStats(tally));
  for (const format of ['json', 'npz'] as const) {
    const resumed = await lastOf(['bc'], scanStats(tally, { resumeFrom: decodeStats(encodeStats(first, format)) }));
    const other = await lastOf(['__proto__'], scanStats(tally));
    const { value, count, kind } = await lastOf([first, resumed, other], mergeStats({ statistics: [tally] }));
    assert.equal(
      [kind, count, value.longest, value.words.toSorted()],
      ['custom', 4, 9, ['__proto__', 'a', 'bc', 'größe']],
    );
    assert.equal(value.lengths.toSorted(), Uint8Array.of(1, 2, 5, 9));
  }
  await assertFails(of(first).pipe(mergeStats()), 'TypeError', '"tally"', 'statistics: [definition]');
});

test('a chain of 400 resumed runs counts each sample once', async () => {
  const chain: any[] = [];
  for (let run = 0; run < 400; run++) chain.push(await lastOf([run], scanMoments({ resumeFrom: chain.at(-1) })));
  const totals = await collect(from(chain).pipe(mergeStats()));
  assert.equal(
    totals.map(({ count }) => count),
    chain.map((_, run) => run + 1),
  );
});

test.run();
