// Records, axes, time, resets and errors, which all statistics share.
import { concatAll, map, mergeAll, of, range, Subject, tap } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import {
  mergeStats,
  moments,
  momentsFrom,
  parseStats,
  scanMoments,
  scanStats,
  serializeStats,
  smoothedMean,
  toFeatures,
  windowedMean,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect, plain } from '../support/assertions.js';

const run = (operator, ...inputs: unknown[]) => collect<any>(of(...inputs).pipe(operator));
const last = async (operator, ...inputs: unknown[]) => (await run(operator, ...inputs)).at(-1);
const zeros = (...shape: number[]) => ({ data: new Float32Array(shape.reduce((a, b) => a * b)), shape });
const statistics = {
  windowedMean: (options?) => windowedMean(2, options),
  smoothedMean: (options?) => smoothedMean(0.5, options),
  scanMoments: (options?) => scanMoments(options),
};

test('a mean emits only the keys that came, and a missing key keeps its window and decay', async () => {
  const inputs = [{ loss: 1, val: 2 }, { loss: 3, val: null }, { loss: 7 }, { loss: undefined, val: 8 }];
  assert.equal(await run(windowedMean(2), ...inputs), [{ loss: 1, val: 2 }, { loss: 2 }, { loss: 5 }, { val: 5 }]);
  assert.equal(await last(smoothedMean(0.5), ...inputs), { val: 6 });
});

test('a null or undefined input, or result of select, emits nothing and takes no place in a window', async () => {
  assert.equal(await run(windowedMean(2), 1, null, undefined, 3), [1, 2]);
  assert.equal(
    await run(windowedMean(2, { select: (entry: any) => entry.val }), { val: 1 }, {}, null, { val: 3 }),
    [1, 2],
  );
});

test('keys named like those of Object.prototype are keys like any other', async () => {
  const record = JSON.parse('{"__proto__": 1, "constructor": 2}');
  const options = { featureAxis: { other: 1 }, weight: () => ({ other: 2 }) };
  assert.equal(Object.entries(await last(windowedMean(2, options), record)), Object.entries(record));
  const stats = parseStats(serializeStats(await last(scanMoments(options), record)));
  assert.equal(
    Object.entries<any>(stats).map(([key, { mean }]) => [key, mean]),
    Object.entries(record),
  );
});

test('featureAxis, weights and masks may be given by key', async () => {
  const batch = {
    xs: [
      [1, 10],
      [3, 30],
    ],
    ys: [4, 8],
    loss: 5,
  };
  const options = { featureAxis: { ys: null }, weight: () => ({ xs: [3, 1], loss: 2 }), mask: () => ({ ys: [0, 1] }) };
  const { xs, ys, loss } = await last(scanMoments(options), batch);
  assert.equal([plain(xs.mean), ys.mean, loss.count], [[1.5, 15], 8, 2]);
});

test('snapshots hold featureAxis as it was given, and keep axes in the order listed', () => {
  const axesFor = (featureAxis) => moments(zeros(2, 3, 4), { featureAxis }) as any;
  assert.equal(
    [undefined, 1, 'all', null, [2, 0]].map((axis) => axesFor(axis).featureAxis),
    [[-1], [1], [-3, -2, -1], [], [2, 0]],
  );
  assert.equal([...axesFor([2, 0]).mean.shape], [4, 2]);
  assert.equal(moments(3, { featureAxis: 1 }).featureAxis, []);
});

test('sample axes may change in length and in number', async () => {
  assert.is((await last(scanMoments(), zeros(2, 3), zeros(5, 4, 3), zeros(3), zeros(0, 3))).count, 23);
});

test('[] adds nothing, settles no shape, and takes its place in a window', async () => {
  const snapshots = await run(scanMoments({ window: 2 }), [], [[1, 2]], [], []);
  assert.equal(
    snapshots.map(({ count }) => count),
    [0, 1, 1, 0],
  );
  assertClose(plain(snapshots[3].mean), [NaN, NaN]);
});

test('rank 1 is one sample, unless that is unlikely to be meant', async () => {
  assert.equal(plain((await last(scanMoments(), [1, 2], [3, 6])).mean), [2, 4]);
  const advice = ['featureAxis: null', 'featureAxis: -1'];
  assertThrows(() => moments([1, 2]), 'ShapeError', ...advice);
  assertThrows(() => moments({ ys: [1, 2] }), 'ShapeError', '"ys"', ...advice);
  await assertFails(
    run(scanMoments(), { xs: zeros(32, 4), ys: zeros(32) }),
    'ShapeError',
    '"ys"',
    '[32, 4]',
    ...advice,
  );
  for (const create of Object.values(statistics)) {
    await assertFails(run(create(), [1, 2], [1, 2, 3]), 'ShapeError', 'input 1', ...advice);
  }
  assert.is((await last(scanMoments(), { xs: zeros(32, 4), bias: zeros(4) })).bias.count, 1);
});

test('a time window holds what arrived less than its duration ago, and expiry emits nothing', () => {
  const scheduler = new TestScheduler(assert.equal);
  scheduler.run(({ cold, expectObservable }) => {
    const source$ = cold('a-b--c---------d|', { a: 2, b: 4, c: 10, d: 1 });
    const means$ = source$.pipe(windowedMean({ duration: 5, clock: scheduler }));
    expectObservable(means$).toBe('a-b--c---------d|', { a: 2, b: 3, c: 7, d: 1 });
  });
});

test('a notifier empties the state without emitting, and is let go at the end', () => {
  for (const create of Object.values(statistics)) {
    const [source, epochs] = [new Subject<number>(), new Subject<void>()];
    const seen: number[] = [];
    source.pipe(create({ resetOn: epochs }) as any).subscribe((output: any) => seen.push(output.mean ?? output));
    source.next(NaN);
    epochs.next();
    source.next(4);
    source.complete();
    assertClose(seen.slice(1), [4]);
    assert.not.ok(epochs.observed);
  }
});

test("a notifier's error fails the stream, and its completion does not end it", async () => {
  const notifier = new Subject<void>();
  const failing = collect(new Subject<number>().pipe(scanMoments({ resetOn: notifier })));
  notifier.error(new RangeError('no more epochs'));
  await assertFails(failing, 'RangeError', /^no more epochs$/);
  assert.equal(await run(windowedMean(2, { resetOn: of(1) }), 1, 3), [1, 2]);
});

test('after a reset a record still holds every key, with no samples for those that have not come', async () => {
  const options = { select: (entry: any) => entry.metrics, resetOn: (entry: any) => entry.epoch };
  const { loss, val } = await last(
    scanMoments(options),
    { epoch: 0, metrics: { loss: 9, val: 9 } },
    { epoch: 1, metrics: { loss: 2 } },
  );
  assertClose([loss.count, loss.mean, val.count, val.mean], [1, 2, 0, NaN]);
});

test('a resumed run knows the key of its checkpoint, and resets only if that changes', async () => {
  const options = { select: (entry: any) => entry.loss, resetOn: (entry: any) => entry.epoch };
  const resumeFrom: any = parseStats(serializeStats(await last(scanMoments(options), { epoch: 3, loss: 8 })));
  assert.is((await last(scanMoments({ ...options, resumeFrom }), { epoch: 3, loss: 2 })).mean, 5);
  assert.is((await last(scanMoments({ ...options, resumeFrom }), { epoch: 4, loss: 2 })).mean, 2);
});

test("a resumed run takes its checkpoint's keys and axes", async () => {
  const resumeFrom = moments(
    {
      xs: [
        [
          [1, 3],
          [5, 7],
        ],
      ],
      ys: [1, 3],
      val: 6,
    },
    { featureAxis: { xs: 1, ys: null } },
  );
  const { xs, ys, val } = await last(scanMoments({ resumeFrom }), { xs: [[[5], [9]]], ys: [8] });
  assert.equal([plain(xs.mean), xs.featureAxis, ys.mean, val.mean], [[3, 7], [1], 4, 6]);
});

test('numbers that are stored and resumed go on bit for bit', async () => {
  const values = Array.from({ length: 40 }, (_, index) => 1e9 + Math.sin(index));
  const results = ({ count, mean, variance, min, max, exact }) => ({ count, mean, variance, min, max, exact });
  for (const decay of [undefined, 0.9, 0]) {
    const unbroken = await run(scanMoments({ decay }), ...values);
    for (const stop of [1, 2, 17]) {
      const resumeFrom: any = parseStats(serializeStats(unbroken[stop - 1]));
      assert.equal(
        (await run(scanMoments({ decay, resumeFrom }), ...values.slice(stop))).map(results),
        unbroken.slice(stop).map(results),
      );
    }
  }
});

test('promises, streams and rows of objects are refused with advice that works', async () => {
  const losses$ = of(Promise.resolve(1), Promise.resolve(3));
  await assertFails(losses$.pipe(windowedMean(2) as any), 'TypeError', 'concatAll()');
  assert.equal(await collect(losses$.pipe(concatAll(), windowedMean(2))), [1, 2]);

  const shards$ = of(of(1).pipe(scanMoments()), of(3).pipe(scanMoments()));
  await assertFails(shards$.pipe(mergeStats() as any), 'TypeError', 'mergeAll()');
  assert.is((await collect(shards$.pipe(mergeAll(), mergeStats()))).at(-1)!.mean, 2);

  const rows$ = of([{ age: 1 }, { age: 3 }]);
  await assertFails(rows$.pipe(scanMoments() as any), 'TypeError', 'toFeatures(rows, names)');
  const features$ = rows$.pipe(map((rows) => toFeatures(rows, ['age'])));
  assert.equal(plain((await collect(features$.pipe(scanMoments())))[0].mean), [2]);
});

test('a propagated NaN stays under a decay for as long as it has weight', async () => {
  assertClose((await last(scanMoments({ decay: 0.5 }), 1, NaN, 2, 3)).mean, NaN);
  assertClose((await last(scanMoments({ decay: 0 }), 1, NaN, 2, 3)).mean, 3);
});

test("nonFinite: 'error' names the value, and passes over one that is masked", async () => {
  for (const [name, create] of Object.entries(statistics)) {
    await assertFails(run(create({ nonFinite: 'error' }), 1, NaN), 'RangeError', `${name}: input 1`, 'NaN', "'skip'");
    await assertFails(
      run(create({ nonFinite: 'error' }), [1, 2], [3, -Infinity]),
      'RangeError',
      '-Infinity in feature 1',
    );
    assert.is((await run(create({ nonFinite: 'error', mask: Number.isFinite }), 1, NaN)).length, 2);
  }
});

test('a wrong shape names the input and both shapes, and earlier snapshots stay whole', async () => {
  const seen: any[] = [];
  const stats$ = of(zeros(32, 784), zeros(32, 783)).pipe(
    scanMoments(),
    tap((stats) => seen.push(stats)),
  );
  await assertFails(stats$, 'ShapeError', /^scanMoments: input 1: expected shape \[\*, 784\], got \[32, 783\]$/);
  assert.equal(
    seen.map(({ count }) => count),
    [32],
  );
});

for (const [name, create] of Object.entries(statistics)) {
  test(`${name} says what is wrong with bad data`, async () => {
    await assertFails(run(create(), { loss: 1, phase: 'train' }), 'TypeError', `${name}: input 0`, '"phase"', 'select');
    await assertFails(run(create(), { step: 1, metrics: { loss: 1 } }), 'TypeError', '"metrics"', 'select');
    await assertFails(run(create(), 1, { loss: 1 }), 'TypeError', 'input 1', 'a record');
    await assertFails(run(create(), { loss: 1 }, 1), 'TypeError', 'input 1', 'a single value');
    await assertFails(run(create(), 1, [[1]]), 'ShapeError', 'expected a number', '[1, 1]');
    await assertFails(run(create(), [[1]], 1), 'ShapeError', 'got a number');
    await assertFails(run(create({ featureAxis: 2 }), zeros(2, 2)), 'ShapeError', 'axis 2', '[2, 2]');
    await assertFails(run(create({ featureAxis: [1, -1] }), zeros(2, 2)), 'ShapeError', 'each axis once');
  });

  test(`${name} says what is wrong with bad weights and masks`, async () => {
    for (const weight of [-1, NaN, Infinity]) {
      await assertFails(run(create({ weight: () => weight }), 1), 'RangeError', 'weight', `got ${weight}`);
      await assertFails(run(create({ weight: () => [[1], [weight]] }), zeros(2, 3)), 'RangeError', `got ${weight}`);
    }
    await assertFails(run(create({ weight: (entry) => entry.size }), { loss: 1 }), 'TypeError', 'weight', 'undefined');
    await assertFails(run(create({ mask: () => [[1], [null]] }), zeros(2, 3)), 'RangeError', 'mask', 'NaN');
    await assertFails(
      run(create({ featureAxis: -1, mask: () => [1, 1, 1] }), zeros(2, 3)),
      'ShapeError',
      'mask',
      '[2]',
      'got [3]',
    );
    await assertFails(
      run(create({ featureAxis: 1, mask: () => zeros(2, 3) }), zeros(2, 3, 4)),
      'ShapeError',
      '[2, 4]',
      'got [2, 3]',
    );
  });

  test(`${name} passes on an error from a callback untouched`, async () => {
    const failure = new TypeError('mine');
    const fail = () => {
      throw failure;
    };
    for (const option of ['select', 'weight', 'mask', 'resetOn']) {
      assert.is(await run(create({ [option]: fail }), 1).catch((error) => error), failure);
    }
  });

  test(`${name} throws for a bad option when it is made`, () => {
    assertThrows(() => create({ featureAxes: 1 }), 'TypeError', `${name}:`, '"featureAxes"', 'featureAxis');
    assertThrows(() => create({ select: 3 }), 'TypeError', 'select', 'a name or a function', '3');
    assertThrows(() => create({ nonFinite: 'ignore' }), 'RangeError', "'skip'", '"ignore"');
    assertThrows(() => create({ resetOn: 3 }), 'TypeError', 'resetOn');
    assertThrows(() => create(5), 'TypeError', 'options');
    for (const featureAxis of [1.5, [0, 0], { xs: NaN }])
      assertThrows(() => create({ featureAxis }), 'RangeError', 'featureAxis');
    for (const featureAxis of ['last', [null], { xs: {} }])
      assertThrows(() => create({ featureAxis }), 'TypeError', 'featureAxis');
  });
}

test('a bad window, decay or checkpoint throws when the operator is made', () => {
  for (const window of [0, -1, 2.5, NaN, Infinity, { duration: 0 }])
    assertThrows(() => windowedMean(window), 'RangeError', 'window');
  for (const window of ['5', undefined, {}, { duration: 1, clock: 1 }])
    assertThrows(() => windowedMean(window as any), 'TypeError', 'window');
  assertThrows(() => smoothedMean(20), 'RangeError', 'smoothedMean:', '[0, 1)', 'windowedMean(20)');
  assertThrows(() => smoothedMean(1), 'RangeError', 'got 1');
  assertThrows(() => windowedMean(2, { origin: 'a' } as any), 'TypeError', '"origin"');
  assertThrows(() => scanMoments({ window: 2, decay: 0 }), 'TypeError', 'window or decay');
  assertThrows(() => scanMoments({ window: 2, resumeFrom: moments(1) }), 'TypeError', 'window or resumeFrom');
  assertThrows(() => scanMoments({ order: 3 as any }), 'RangeError', '2 or 4');
  assertThrows(() => scanMoments({ resumeFrom: { mean: 1 } as any }), 'TypeError', 'resumeFrom', 'snapshot');
  assertThrows(() => scanMoments({ resumeFrom: moments(1), order: 4 }), 'RangeError', 'order 4', 'order 2');
  assertThrows(() => scanMoments({ resumeFrom: momentsFrom({ mean: 0, std: 1 }) }), 'RangeError', 'count');
  assertThrows(
    () => scanMoments({ resumeFrom: moments(zeros(2, 2), { featureAxis: 0 }), featureAxis: 1 }),
    'ShapeError',
    'featureAxis',
  );
});

test('inputs of another shape than the checkpoint are refused', () =>
  assertFails(run(scanMoments({ resumeFrom: moments(zeros(2, 3)) }), zeros(2, 4)), 'ShapeError', '[*, 3]', '[2, 4]'));

test('scanStats merges in order, in windows and between resets', async () => {
  const text = { of: (letter: string) => letter, merge: (older: string, newer: string) => older + newer };
  assert.equal(await run(scanStats(text, { window: 3 }), ...'abcdefg'), ['a', 'ab', 'abc', 'bcd', 'cde', 'def', 'efg']);
  assert.equal(await run(scanStats(text, { resetOn: (letter) => letter > 'b' }), 'a', null, 'b', 'c', 'd'), [
    'a',
    'ab',
    'c',
    'cd',
  ]);
});

test('a window of any length merges each of its inputs once, and in order', async () => {
  const span = {
    of: (index: number) => [index, index + 1],
    merge: ([from, end]: number[], [start, to]: number[]) => (end === start ? [from, to] : [NaN, NaN]),
  };
  for (const window of [64, 65, 130, 1100, 20_000]) {
    const spans = await collect(range(0, 2 * window + 2000).pipe(scanStats(span, { window })));
    const isWrong = ([from, to]: number[], index: number) => to !== index + 1 || from !== Math.max(0, to - window);
    assert.is(spans.findIndex(isWrong), -1, `a window of ${window}`);
  }
});

test('scanStats decays by scale, and takes 0 as a summary like any other', async () => {
  const sum = {
    of: (value: number) => value,
    merge: (a: number, b: number) => a + b,
    scale: (total: number, factor: number) => total * factor,
  };
  assert.equal(
    await run(scanStats(sum, { decay: 0.5, select: (entry: any) => entry.x }), { x: 0 }, { x: 8 }, {}, { x: 1 }),
    [0, 8, 5],
  );
  assertThrows(() => scanStats({ ...sum, scale: undefined }, { decay: 0.5 }), 'TypeError', 'scale');
  assertThrows(() => scanStats({ of: sum.of } as any), 'TypeError', 'scanStats:', 'merge');
});

test('a mask, weights or axes under a misspelt key are refused, not ignored', async () => {
  const batch = { xs: [[1], [999]] };
  for (const option of ['mask', 'weight']) {
    await assertFails(run(scanMoments({ [option]: () => ({ x: [1, 0] }) }), batch), 'TypeError', option, '{xs}', '{x}');
  }
  assertThrows(() => moments(batch, { featureAxis: { x: 0 } }), 'TypeError', 'featureAxis', '{xs}', '{x}');
});

test('a time window follows virtual time by default', () => {
  new TestScheduler(assert.equal).run(({ cold, expectObservable }) => {
    expectObservable(cold('a 5s b', { a: 1, b: 3 }).pipe(windowedMean({ duration: 1000 }))).toBe('a 5s b', {
      a: 1,
      b: 3,
    });
  });
});

test('a clock that is set back stands still until it has caught up', async () => {
  const readings = [1000, 0, 1006, 1012];
  const clock = { now: () => readings.shift()! };
  assert.equal(await run(windowedMean({ duration: 10, clock }), 1, 2, 3, 5), [1, 1.5, 2, 4]);
});

test('an operator that is piped without being called says what it got', () => {
  assertThrows(
    () => of(1).pipe(scanMoments as any),
    'TypeError',
    'scanMoments:',
    'options',
    'instance of Observable',
    'scanMoments())',
  );
});

test('a window of time goes on expiring after its clock has given NaN', async () => {
  const times = [0, 1, NaN, 3, 9, 20, 21];
  const clock = { now: () => times.shift()! };
  const means = await collect(of(1, 2, 3, 4, 5, 6, 7).pipe(windowedMean({ duration: 2, clock })));
  assert.equal(means.slice(3), [4, 5, 6, 6.5]);
});

test.run();
