import { EMPTY, from, lastValueFrom, map, NEVER, of, range, Subject, tap, throwError } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import {
  destandardize,
  moments,
  momentsFrom,
  parseStats,
  scanMoments,
  serializeStats,
  standardize,
  standardizeOnline,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect, plain } from '../support/assertions.js';

const stats = moments([
  [1, 10],
  [5, 30],
]);
const shiftBy = (mean: number) => momentsFrom({ mean, std: 1 });
const nothing = moments(1, { weight: 0 });
const run = async (operator, ...inputs: unknown[]) => (await collect<any>(of(...inputs).pipe(operator))).map(plain);

test('destandardize undoes standardize, frozen or live', async () => {
  const input$ = of([[7, 10]], null, []);
  assert.equal((await collect(input$.pipe(standardize(stats)))).map(plain), [[[2, -1]], []]);
  assert.equal((await collect(input$.pipe(standardize(of(stats)), destandardize(Promise.resolve(stats))))).map(plain), [
    [[7, 10]],
    [],
  ]);
});

test('live statistics: early inputs wait, later ones get the latest, and the last are kept', () => {
  new TestScheduler(assert.equal).run(({ cold, expectObservable }) => {
    const stats$ = cold(' --0--S------T-0-|', { 0: nothing, S: shiftBy(1), T: shiftBy(2) });
    const source$ = cold('-a-b------c--------d|', { a: 10, b: 20, c: 30, d: 40 });
    expectObservable(source$.pipe(standardize(stats$))).toBe('-----(ab)-c--------d|', { a: 9, b: 19, c: 29, d: 38 });
  });
});

test('a source that ends while its inputs wait completes after them, and lets go of the statistics', () => {
  new TestScheduler(assert.equal).run(({ cold, expectObservable, expectSubscriptions }) => {
    const stats$ = cold('-----S---T', { S: shiftBy(1), T: shiftBy(2) });
    expectObservable(cold('a|', { a: 10 }).pipe(standardize(stats$))).toBe('-----(a|)', { a: 9 });
    expectSubscriptions(stats$.subscriptions).toBe('^----!');
  });
});

test('it subscribes to the statistics first, so one source can feed both', async () => {
  const source = new Subject<number>();
  const scaled = collect(source.pipe(standardize(source.pipe(scanMoments()))));
  of(2, 6).subscribe(source);
  assert.equal(await scaled, [0, 1]);
});

test('waiting inputs are copies, masks and reused labels too, and untouched fields stay themselves', async () => {
  const batch = { xs: new Float32Array(1), ys: new Uint8Array(1), keep: [0], names: ['fixed'] };
  const refill = (value: number) => (batch.xs.fill(value), batch.ys.fill(value), batch.keep.fill(value % 2), batch);
  const scaling = standardize<any, any>(Promise.resolve({ xs: shiftBy(1) }), { mask: ({ keep }) => keep });
  const outputs = await collect<any>(of(5, 6, 9).pipe(map(refill), scaling));
  assert.equal(
    outputs.map(({ xs, ys }) => [plain(xs), ys]),
    [
      [[4], Uint8Array.of(5)],
      [[0], Uint8Array.of(6)],
      [[8], Uint8Array.of(9)],
    ],
  );
  assert.is(outputs[0].names, batch.names);
});

test('it waits until every key has samples', async () => {
  const stats$ = new Subject<any>();
  const seen: unknown[] = [];
  of({ a: 5, b: 5 })
    .pipe(standardize(stats$))
    .subscribe((output) => seen.push(output));
  stats$.next({ a: shiftBy(1), b: nothing });
  assert.equal(seen, []);
  stats$.next({ a: shiftBy(2), b: shiftBy(3) });
  assert.equal(seen, [{ a: 3, b: 2 }]);
});

test('an input that a subscriber sends while others are released comes after them', () => {
  const [source, stats$] = [new Subject<number>(), new Subject<any>()];
  const seen: number[] = [];
  source.pipe(standardize(stats$)).subscribe((scaled) => seen.push(scaled) === 1 && source.next(3));
  source.next(1);
  source.next(2);
  stats$.next(shiftBy(0));
  assert.equal(seen, [1, 2, 3]);
});

test('one input past maxPending is an error that stops the source', async () => {
  let produced = 0;
  await assertFails(
    range(0, 1e6).pipe(
      tap(() => produced++),
      standardize(NEVER),
    ),
    'RangeError',
    'standardize: input 1024',
    'maxPending',
  );
  assert.is(produced, 1025);
  assert.is(
    (await collect(range(0, 2000).pipe(standardize(Promise.resolve(shiftBy(0)), { maxPending: 2000 })))).length,
    2000,
  );
});

test('statistics that end with nothing, fail, or are no statistics fail the stream', async () => {
  await assertFails(run(standardize(EMPTY), 1), 'RangeError', 'standardize:', 'ended', 'got none');
  await assertFails(run(destandardize(of(nothing)), 1), 'RangeError', 'destandardize:', 'ended', 'count 0');
  await assertFails(run(standardize(throwError(() => new SyntaxError('unreadable'))), 1), 'SyntaxError', 'unreadable');
  await assertFails(run(standardize(of(5) as any), 1), 'TypeError', 'standardize: statistics', 'got 5');
  assertThrows(() => standardize(nothing), 'RangeError', 'standardize:', 'count 0');
});

test('an input that does not fit is named, whether or not it had to wait', async () => {
  for (const by of [stats, of(stats), Promise.resolve(stats)]) {
    await assertFails(
      run(standardize(by), [[1, 2]], [[1, 2, 3]]),
      'ShapeError',
      'standardize: input 1',
      '[*, 2]',
      '[1, 3]',
    );
  }
});

test('reuseOutput gives one buffer for each subscription, cut to a short batch', async () => {
  const seen: unknown[] = [];
  const scaled$ = of(
    [
      [7, 10],
      [3, 20],
    ],
    [[5, 30]],
  ).pipe(standardize(stats, { reuseOutput: true }));
  const [long, short] = await collect(scaled$.pipe(tap(({ data }) => seen.push([...data]))));
  assert.equal(seen, [
    [2, -1, 0, 0],
    [1, 1],
  ]);
  assert.is(short.data.buffer, long.data.buffer);
  assert.is.not((await lastValueFrom(scaled$)).data.buffer, long.data.buffer);
});

test('standardizeOnline updates first, then scales', async () => {
  assertClose(await run(standardizeOnline(), [2, 7], [6, 7], [7, 7]), [
    [0, 0],
    [1, 0],
    [2 / Math.sqrt(14 / 3), 0],
  ]);
  assertClose(await run(standardizeOnline({ window: 2, clip: 0.5 }), 100, 2, 6), [0, -0.5, 0.5]);
});

test('where update says no it only scales, and before any update it leaves inputs as they are', async () => {
  const counts: number[] = [];
  const options = {
    update: (_, index: number) => index === 1 || index === 2,
    onStats: ({ count }: any) => counts.push(count),
  };
  assert.equal(await run(standardizeOnline(options), [50], [2], [6], [10]), [[50], [0], [1], [3]]);
  assert.equal(counts, [1, 2]);
});

test('it scales the keys of a record, with their masks and weights, and passes the rest through', async () => {
  const batch = { xs: [[2], [6], [NaN]], keep: [1, 1, 0], name: 'a' };
  const [{ xs, name }] = await collect<any>(
    of(batch).pipe(standardizeOnline({ keys: ['xs'], mask: ({ keep }) => keep, weight: () => [4, 1, 1] })),
  );
  assertClose(plain(xs), [[-0.5], [2], [0]]);
  assert.is(name, 'a');
  await assertFails(run(standardizeOnline(), batch), 'TypeError', '"name"', 'keys');
  await assertFails(run(standardizeOnline({ keys: ['ys'] }), batch), 'TypeError', '"ys"');
  assertThrows(() => standardizeOnline({ select: () => 1 } as any), 'TypeError', '"select"');
});

test('its statistics are those of the input after inputScale', async () => {
  let gathered;
  assert.equal(
    await run(standardizeOnline({ inputScale: 0.5, onStats: (latest) => (gathered = latest) }), 4, 12),
    [0, 1],
  );
  assert.equal([gathered.mean, gathered.std], [4, 2]);
});

test('it resumes from stored statistics bit for bit', async () => {
  const inputs = Array.from({ length: 12 }, (_, step) => [Math.sin(step), 1e9 + step]);
  const saved: string[] = [];
  const unbroken = await run(
    standardizeOnline({ decay: 0.9, onStats: (latest: any) => saved.push(serializeStats(latest)) }),
    ...inputs,
  );
  const resumed$ = from(inputs.slice(5)).pipe(standardizeOnline({ decay: 0.9, resumeFrom: parseStats(saved[4]) }));
  assert.equal((await collect(resumed$)).map(plain), unbroken.slice(5));
});

test('while it has no samples, a mask still lines up with the sample axes', async () => {
  const series = [
    [
      [1, 2, 3],
      [4, 5, 6],
    ],
  ];
  assert.equal(await run(standardizeOnline({ featureAxis: 1, mask: () => [[1, 0, 1]], update: () => false }), series), [
    [
      [
        [1, 0, 3],
        [4, 0, 6],
      ],
    ],
  ]);
  assert.equal(await run(standardizeOnline({ featureAxis: 1, mask: () => [[0, 0, 0]] }), series), [
    [
      [
        [0, 0, 0],
        [0, 0, 0],
      ],
    ],
  ]);
});

test('statistics that end without a key, or with no samples for it, name the key', async () => {
  await assertFails(
    run(standardize<any, 'x'>(of({ xs: stats }), { keys: ['x'] }), { x: 1 }),
    'RangeError',
    'ended',
    '"x"',
    '{xs}',
  );
  await assertFails(run(standardize(of({ xs: stats, ys: nothing })), {}), 'RangeError', 'ended', '"ys"', 'count 0');
});

test.run();
