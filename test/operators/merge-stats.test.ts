import fc from 'fast-check';
import {
  BehaviorSubject,
  combineLatest,
  concat,
  defer,
  from,
  lastValueFrom,
  merge,
  NEVER,
  of,
  retry,
  take,
  throwError,
} from 'rxjs';
import {
  combineStats,
  mergeStats,
  moments,
  momentsFrom,
  parseStats,
  scanCovariance,
  scanHistogram,
  scanMoments,
  scanQuantiles,
  serializeStats,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { check } from '../support/tensors.js';

const scan = (inputs: any[], options = {}) => collect<any>(from(inputs).pipe(scanMoments(options)));
const final = async (inputs: any[], options = {}) => (await scan(inputs, options)).at(-1);
const totalOf = (snapshots: any[]) => lastValueFrom<any>(from(snapshots).pipe(mergeStats()));
const shuffled = (items: any[]) => fc.shuffledSubarray(items, { minLength: items.length });

/** Whatever the order of arrival, and with every snapshot twice. */
function assertTotal(snapshots: any[], read: (total) => unknown, expected: unknown) {
  return check(shuffled([...snapshots, ...structuredClone(snapshots)]), 40, async (arrivals) =>
    assertClose(read(await totalOf(arrivals)), expected),
  );
}
const countAndMean = ({ count, mean }) => [count, mean];

test('only the newest snapshot of each origin counts, in any order and with repeats', async () => {
  await assertTotal([...(await scan([1, 2, 3])), ...(await scan([10, 14]))], countAndMean, [5, 6]);
});

test("the total is that of each origin's current window, or of what came since its reset", async () => {
  const windowed = await scan([100, 2, 4], { window: 2 });
  const reset = await scan([50, 60, 6], { resetOn: (value) => value < 10 });
  await assertTotal([...windowed, ...reset], countAndMean, [3, 4]);
});

test('a later run of a named origin replaces the earlier one, though it has seen less', async () => {
  await assertTotal(
    [...(await scan([9, 9, 9], { origin: 'rank-3' })), ...(await scan([1], { origin: 'rank-3' }))],
    countAndMean,
    [1, 1],
  );
});

test('a retry within the same millisecond is a later run', async () => {
  let attempts = 0;
  const flaky$ = defer(() =>
    attempts++ === 0
      ? concat(
          of(7, 7, 7),
          throwError(() => new Error('lost')),
        )
      : of(2),
  );
  assert.equal(
    countAndMean(await lastValueFrom(flaky$.pipe(scanMoments({ origin: 'shard' }), retry(1), mergeStats()))),
    [1, 2],
  );
});

test('a later run also drops the keys that only the earlier one had', async () => {
  const runs = [
    ...(await scan([{ loss: 9, val: 9 }], { origin: 'a' })),
    ...(await scan([{ loss: 1 }], { origin: 'a' })),
  ];
  await assertTotal(runs, ({ loss, val }) => [loss.mean, val?.count ?? 0], [1, 0]);
});

test('a resumed run replaces every origin that it descends from', async () => {
  const first = await scan([1, 2, 99]);
  const second = await scan([3], { resumeFrom: first[1] });
  const third = await scan([6], { resumeFrom: parseStats(serializeStats(second[0])) });
  await assertTotal([...first, ...second, ...third], countAndMean, [4, 3]);
  await assertTotal([...first, ...third], countAndMean, [4, 3]);
});

test('a run may be resumed under its own name, again and again, or go back to an earlier name', async () => {
  const first = await scan([1, 99], { origin: 'a' });
  const lost = await scan([50], { origin: 'a', resumeFrom: first[0] });
  const again = await scan([3], { origin: 'a', resumeFrom: first[0] });
  await assertTotal([...first, ...lost, ...again], countAndMean, [2, 2]);
  const renamed = await scan([5], { origin: 'b', resumeFrom: again[0] });
  await assertTotal([...first, ...again, ...renamed], countAndMean, [3, 3]);
  const back = await scan([7], { origin: 'a', resumeFrom: renamed[0] });
  await assertTotal([...first, ...renamed, ...back], countAndMean, [4, 4]);
});

test('a resumed run comes after its checkpoint, even if that was made by a clock that is ahead', async () => {
  const made = await final([1, 1, 1], { origin: 'a' });
  const ahead = { ...made, run: { ...made.run, order: made.run.order + 1e9, started: made.run.started + 1e9 } };
  const firstTry = await scan([50, 50], { origin: 'a', resumeFrom: ahead });
  await assertTotal(
    [ahead, ...firstTry, ...(await scan([5], { origin: 'a', resumeFrom: ahead }))],
    countAndMean,
    [4, 2],
  );
});

test('two origins that continue the same one are an error that says what to do', async () => {
  const resumeFrom = await final([1], { origin: 'a' });
  for (const origins of [
    ['b', 'c'],
    ['a', 'b'],
    ['b', 'a'],
  ]) {
    const forks = [
      await final([2], { resumeFrom, origin: origins[0] }),
      await final([3], { resumeFrom, origin: origins[1] }),
    ];
    for (const arrivals of [forks, [...forks].reverse()]) {
      await assertFails(
        totalOf(arrivals),
        'RangeError',
        'mergeStats: input 1',
        '"a"',
        'twice',
        'name the origin',
        'checkpoint to mergeStats',
      );
    }
  }
});

test('a checkpoint, a promise or another stream may be handed to it', async () => {
  const merged$ = of(1, 2).pipe(
    scanMoments(),
    mergeStats(await final([3]), Promise.resolve(moments(4)), of(5).pipe(scanMoments()), { origin: 'all' }),
  );
  const { count, mean, origin } = await lastValueFrom(merged$);
  assert.equal([count, mean, origin], [5, 3, 'all']);
});

test('a snapshot with no origin is added at every arrival', async () => {
  const batch = moments([1, 3], { featureAxis: null });
  assert.is('origin' in batch, false);
  assert.is((await totalOf([batch, batch, null, combineStats(await final([2]))])).count, 5);
});

test('merges nest, and wait for no worker', async () => {
  const node = (...shards: number[][]) =>
    merge(...shards.map((shard) => from(shard).pipe(scanMoments()))).pipe(mergeStats());
  const totals = await collect(merge(NEVER, node([1, 2], [3]), node([4], [5, 9])).pipe(mergeStats(), take(6)));
  assert.equal(
    totals.map(({ count }) => count),
    [1, 2, 3, 4, 5, 6],
  );
  assertClose(totals[5].mean, 4);
});

test('many origins that update out of turn reach the exact total', async () => {
  const workers = await Promise.all(Array.from({ length: 300 }, (_, worker) => scan([worker, worker + 300])));
  const { count, mean, variance } = await totalOf([
    ...workers.map(([early]) => early),
    ...workers.reverse().map(([, late]) => late),
  ]);
  assertClose([count, mean, variance], [600, 299.5, (600 ** 2 - 1) / 12]);
});

test('records merge key by key, also where several scans share one name', async () => {
  const { loss, val } = await totalOf([await final([{ loss: 1 }]), await final([{ loss: 3, val: 7 }])]);
  assert.equal([loss.mean, val.mean], [2, 7]);
  const named = scanMoments({ origin: 'rank-0' });
  const { xs, ys } = await lastValueFrom(
    combineLatest({ xs: of(1, 3).pipe(named), ys: of(5, 7).pipe(named) }).pipe(mergeStats()),
  );
  assert.equal([xs.mean, ys.mean], [2, 6]);
});

test('a worker that has seen nothing changes nothing, whatever its shape', async () => {
  const parts = [
    await final([[]]),
    await final([
      [
        [1, 2],
        [3, 6],
      ],
    ]),
    moments([], { featureAxis: null }),
  ];
  await assertTotal(parts, ({ mean }) => plain(mean), [2, 4]);
});

test('parts that do not belong together are refused', async () => {
  const square = [
    [1, 2],
    [3, 4],
  ];
  await assertFails(
    totalOf([moments(square), moments([[1, 2, 3]])]),
    'ShapeError',
    'mergeStats: input 1',
    '[2]',
    '[3]',
  );
  await assertFails(totalOf([moments({ xs: square }), moments({ xs: 1 })]), 'ShapeError', '"xs"', 'numbers');
  await assertFails(
    totalOf([moments(square, { featureAxis: 0 }), moments(square, { featureAxis: 1 })]),
    'ShapeError',
    'featureAxis',
  );
  await assertFails(totalOf([moments(1), moments({ loss: 1 })]), 'TypeError', 'a record');
  await assertFails(totalOf([moments(1), moments(1, { order: 4 })]), 'RangeError', 'order 2', 'order 4');
  await assertFails(totalOf([momentsFrom({ mean: 0, std: 1 })]), 'RangeError', 'count', 'momentsFrom');
  await assertFails(totalOf([0.5]), 'TypeError', 'snapshot', '0.5', 'scanMoments');
  assertThrows(() => combineStats<any>(moments(1), moments(square)), 'ShapeError', 'combineStats: argument 1');
  assertThrows(() => combineStats(), 'TypeError', 'at least one');
  assertThrows(() => mergeStats({ orgin: 'a' } as any), 'TypeError', '"orgin"');
  assertThrows(() => mergeStats(5 as any), 'TypeError', 'mergeStats:', 'got 5');
});

test('a plain snapshot is in every total, even with a synchronous source', async () => {
  const totals = await collect(of(1, 2).pipe(scanMoments(), mergeStats(moments(5, { weight: 100 }))));
  assert.equal(
    totals.map(({ count }) => count),
    [100, 101, 102],
  );
});

test('axes that only happen to have the same length do not merge or resume', () => {
  const cube = { data: new Float32Array(8), shape: [2, 2, 2] };
  for (const featureAxis of [0, 1]) {
    const other = moments(cube, { featureAxis });
    assertThrows(
      () => combineStats(other, moments(cube)),
      'ShapeError',
      `featureAxis [${featureAxis}]`,
      'featureAxis [-1]',
    );
    assertThrows(() => scanMoments({ featureAxis: -1, resumeFrom: other }), 'ShapeError', 'resumeFrom', 'featureAxis');
  }
});

test('a snapshot that was edited, or went through JSON.stringify, is refused and never merged wrongly', async () => {
  const last = (operator) => lastValueFrom<any>(of(1, 2).pipe(operator));
  for (const whole of [await last(scanQuantiles()), await last(scanCovariance())]) {
    assertThrows(() => combineStats(whole, JSON.parse(JSON.stringify(whole))), 'TypeError', 'serializeStats()');
  }
  const grid: any = moments({ data: Float64Array.of(1, 2, 3, 4, 5, 6), shape: [1, 2, 3] }, { featureAxis: [1, 2] });
  const histogram = await lastValueFrom<any>(of([[0, 1]]).pipe(scanHistogram({ edges: [0, 1, 2] })));
  const edits = [
    [grid, { min: grid.min.transpose(1, 0) }],
    [grid, { max: 9 }],
    [grid, { exact: undefined }],
    [histogram, { above: 0 }],
    [histogram, { bins: [1, 1] }],
  ];
  for (const [whole, edit] of edits) {
    assertThrows(() => combineStats(whole, { ...whole, ...edit }), 'TypeError', 'argument 1', 'edited');
  }
});

test('the source comes before the other streams, and an object that only looks like one fails at the call', async () => {
  const totals = await collect(of(moments(1)).pipe(mergeStats(new BehaviorSubject(moments(5))), take(2)));
  assert.equal(
    totals.map(({ mean }) => mean),
    [1, 3],
  );
  assertThrows(() => mergeStats({ subscribe() {} } as any), 'TypeError');
});

test("every group of a total has its features in the first part's order, whichever worker brought it", async () => {
  const gather = (group: string, featureNames: string[], row: number[]) =>
    collect(of([row]).pipe(scanMoments({ featureNames, groupBy: () => group })));
  const [web] = await gather('web', ['age', 'income'], [20, 4000]);
  const [shop] = await gather('shop', ['income', 'age'], [5000, 30]);
  const [, merged] = await collect(of(web, shop).pipe(mergeStats()));
  for (const total of [merged, combineStats(web, shop)]) {
    assert.equal(total.shop.featureNames, ['age', 'income']);
    assert.equal(plain(total.shop.mean), [30, 5000]);
  }
});

test.run();
