import { from, map, of, range, take, tap } from 'rxjs';
import {
  detectDrift,
  moments,
  momentsFrom,
  parseStats,
  scanDistribution,
  scanHistogram,
  serializeStats,
  toFeatures,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { lastOf } from '../support/splits.js';
import { normalFrom } from '../support/tensors.js';

// Means 0 and 20, standard deviations 1 and 10.
const reference = moments([
  [-1, 10],
  [1, 30],
]);
const normal = normalFrom(41);
const draws = (length: number, mean = 0, std = 1) => Array.from({ length }, () => mean + std * normal());
const pooled = (values: number[]) => moments(values, { featureAxis: null });
/** A verdict for each input. */
const drifts = (stats: any, inputs: any[], options?: any): Promise<any[]> =>
  collect(from(inputs).pipe(detectDrift(stats, { emit: 'each', ...options })));
const scoresOf = async (...args: Parameters<typeof drifts>) =>
  (await drifts(...args)).map(({ scores }) => plain(scores));

test('scores are the shifts of the window, which is judged from the first input on', async () => {
  const exact = momentsFrom({ mean: [0, 20], std: [1, 10] });
  const all = await drifts(
    exact,
    [
      [-8, 20],
      [8, 25],
      [6, 95],
    ],
    { window: 2 },
  );
  assertClose(
    all.map(({ scores }) => plain(scores)),
    [
      [8, 0],
      [0, 0.25],
      [7, 4],
    ],
  );
  assert.equal(
    all.map(({ names }) => names),
    [['0'], [], ['0', '1']],
  );
});

test('against moments, a shift of 2 stds and a doubled or halved spread are found, each by its cause', async () => {
  for (const stats of [pooled(draws(2000)), momentsFrom({ mean: 0, std: 1 })]) {
    const causesOf = async (live: number[], options?) => (await lastOf(live, detectDrift(stats, options))).causes;
    assert.equal(await causesOf(draws(2000, 2)), ['mean']);
    assert.equal(await causesOf(draws(2000, 2), { weight: () => 0.001 }), ['mean']);
    for (const std of [2, 0.5, 0]) assert.equal(await causesOf(draws(2000, 0, std)), ['spread']);
    assert.equal(await causesOf(draws(2000)), []);
  }
});

test('a change must be both significant and large', async () => {
  const exact = momentsFrom({ mean: 0, std: 1 });
  const judge = (live: number[], options?) => lastOf([live], detectDrift(exact, options));
  const small = draws(10_000, 0.15, 1.3);
  const { drifted, pValues } = await judge(small);
  assert.equal([drifted, pValues < 1e-9], [false, true]);
  assert.ok((await judge(small, { threshold: 0.1 })).drifted);
  assert.not.ok((await judge([2])).drifted);
  assert.ok((await judge([2], { alpha: 0.1 })).drifted);
});

test("the p-value of a mean is SciPy's, doubled for the test of the spread", async () => {
  const [byT] = await drifts(pooled([1, 2, 4, 7, 11]), [[6, 9, 10, 15]]);
  assertClose(byT.pValues, 2 * 0.09955916590665496, 1e-12);
  const [byZ] = await drifts(momentsFrom({ mean: 0, std: 1 }), [2]);
  assertClose(byZ.pValues, 2 * 0.04550026389635839, 1e-12);
});

test('every reference gives the same fields, with names', async () => {
  const rows = (raise: number) => draws(200).map((value) => [normal(), value + raise]);
  for (const featureNames of [undefined, ['age', 'income']]) {
    for (const stats of [
      moments(rows(0), { featureNames }),
      await lastOf([rows(0)], scanDistribution({ featureNames })),
    ]) {
      const { scores, pValues, causes, ...rest } = await lastOf([rows(9)], detectDrift(stats));
      assert.equal([scores.shape, pValues.shape, causes.length], [[2], [2], 1]);
      const names = [featureNames?.[1] ?? '1'];
      assert.equal(rest, { drifted: true, features: [1], names, ...(featureNames && { featureNames }) });
    }
  }
});

test('named inputs meet a named reference by name', async () => {
  const people = (income: number) =>
    draws(500).map((z) => ({ id: 7, income: income + 1000 * z, age: 40 + 9 * normal() }));
  const featureNames = ['age', 'income'];
  const training = toFeatures(people(5000), featureNames);
  for (const stats of [
    moments(training, { featureNames }),
    await lastOf([training], scanDistribution({ featureNames })),
  ]) {
    const judge = (income: number, names: string[]) => lastOf([toFeatures(people(income), names)], detectDrift(stats));
    assert.equal((await judge(5000, ['income', 'age'])).names, []);
    assert.equal((await judge(7000, ['income', 'id', 'age'])).names, ['income']);
    await assertFails(judge(5000, ['id', 'age']), 'ShapeError', '"income"');
  }
});

test("inputs are multiplied by a preprocessor's inputScale before they are compared", async () => {
  const stats = { ...momentsFrom({ mean: 0.5, std: 0.1 }), inputScale: 1 / 255 };
  assert.equal((await lastOf([draws(1000, 127.5, 25.5)], detectDrift(stats))).causes, []);
  assertClose(await scoresOf(stats, [255]), [5]);
});

test('float32 does not move a mean or a spread that it cannot hold', async () => {
  const stamps = draws(1000, 1.7e9 + 20, 3);
  assert.not.ok((await lastOf([Float32Array.from(stamps)], detectDrift(pooled(stamps)))).drifted);
  assert.ok((await lastOf([stamps.map((stamp) => stamp + 6)], detectDrift(pooled(stamps)))).drifted);
});

test('every row counts once, however the batches are cut, and masked ones not at all', async () => {
  const inputs = [
    {
      x: [
        [1, 20],
        [1, 20],
        [NaN, 0],
      ],
      m: [1, 1, 0],
    },
    null,
    {},
    { x: [[4, 50]] },
  ];
  const options = { select: (input: any) => input.x, mask: (input: any) => input.m };
  assertClose(await scoresOf(reference, inputs, options), [
    [1, 0],
    [2, 1],
  ]);
});

test('a NaN is drift in its own feature, and neither it nor a huge value leaves a trace', async () => {
  const all = await drifts(
    reference,
    [
      [NaN, 20],
      [1, 20],
      [1, 1e18],
      [1, 30],
      [1, 30],
    ],
    { window: 2 },
  );
  assert.equal(
    all.map(({ causes }) => causes),
    [['non-finite'], ['non-finite'], [], [], []],
  );
  assert.equal(plain(all[4].scores), [1, 1]);
});

test('skipped values are no drift until nothing else is left, and neither is an empty window', async () => {
  const all = await drifts(reference, [[], [0, 20], [NaN, 20], [NaN, 20]], { window: 2, nonFinite: 'skip' });
  assert.equal(
    all.map(({ names }) => names),
    [[], [], [], ['0']],
  );
});

test('a constant feature of the reference is divided by 1', async () => {
  assertClose(await scoresOf(moments([[0.1], [0.1], [0.1]]), [[0.1], [2.1]], { window: 1 }), [[0], [2]]);
});

test('numbers give numbers, accurate far from zero', async () => {
  const far = moments(
    [1, 2, 4].map((value) => 1e12 + value),
    { featureAxis: null },
  );
  const inputs = [2, 4, 10].map((value) => 1e12 + value);
  assertClose(
    await scoresOf(far, inputs),
    [1, 2, 9].map((thirds) => thirds / Math.sqrt(14)),
    1e-12,
  );
  assert.equal((await drifts(far, [0], { window: 1 }))[0].features, [0]);
  assertClose(await scoresOf(far, [inputs]), [9 / Math.sqrt(14)], 1e-12);
});

test("inputs line up by the reference's axes, or by featureAxis, never by their lengths", async () => {
  const input = [
    [
      [1, 3],
      [40, 60],
    ],
    [
      [1, 3],
      [40, 60],
    ],
  ];
  assertClose(await scoresOf(momentsFrom({ mean: [0, 20], std: [1, 10], featureAxis: 1 }), [input]), [[2, 3]]);
  assertClose(await scoresOf(reference, [input], { featureAxis: 1 }), [[2, 3]]);
  assertClose(await scoresOf(reference, [input]), [[20.5, 1.15]]);
  const grid = momentsFrom({
    mean: [
      [0, 0],
      [0, 0],
    ],
    std: 1,
  });
  assert.equal(
    (
      await drifts(
        grid,
        [
          [
            [0, 0],
            [9, 0],
          ],
        ],
        { window: 1 },
      )
    )[0].features,
    [2],
  );
});

test('a reference that was cloned or stored gives the same scores', async () => {
  for (const copy of [structuredClone(reference), parseStats(serializeStats(reference))]) {
    assert.equal(await scoresOf(copy, [[2, 50]]), [[2, 3]]);
  }
});

test('an empty batch adds nothing', async () => {
  assertClose(await scoresOf(reference, [[], [2, 50], []]), [
    [NaN, NaN],
    [2, 3],
    [2, 3],
  ]);
});

test('each subscriber starts afresh, keeps no input, and stops a synchronous source', async () => {
  const buffer = new Float32Array(2);
  let made = 0;
  const drift$ = range(1, 1e6).pipe(
    tap(() => made++),
    map((value) => buffer.fill(20 * value)),
    detectDrift(reference, { emit: 'each' }),
    take(2),
  );
  for (const all of [await collect(drift$), await collect(drift$)]) {
    assert.equal(
      all.map(({ scores }) => plain(scores)),
      [
        [20, 0],
        [30, 1],
      ],
    );
  }
  assert.is(made, 4);
});

test('an input of another shape fails, and a bad reference or option throws at the call', async () => {
  await assertFails(drifts(reference, [[[1, 2, 3]]]), 'ShapeError', 'detectDrift: input 0', '[*, 2]', '[1, 3]');
  await assertFails(drifts(reference, [1]), 'ShapeError', 'a number');
  await assertFails(drifts(reference, [{ xs: [1, 2] }]), 'TypeError', 'select');
  const call = (stats: any, options?: any) => () => detectDrift(stats, options);
  assertThrows(call({ xs: reference }), 'TypeError', 'detectDrift', 'stats.xs');
  assertThrows(call({ mean: 0, std: 1 }), 'TypeError', 'momentsFrom');
  assertThrows(call(moments([], { featureAxis: null })), 'RangeError', 'no samples');
  assertThrows(call(reference, { featureAxis: [0, 1] }), 'ShapeError', 'featureAxis');
  assertThrows(call(reference, { window: 1.5 }), 'RangeError', 'window');
  assertThrows(call(reference, { minDistance: 0.1 }), 'TypeError', 'minDistance', 'use threshold');
  assertThrows(call(await lastOf([1], scanDistribution()), { threshold: 3 }), 'TypeError', 'threshold', 'minDistance');
  assertThrows(call(moments([[1, NaN]], { featureNames: ['a', 'b'] })), 'RangeError', '"b"', "'skip'");
  assertThrows(call(reference, { limit: 1 }), 'TypeError', '"limit"');
});

test('select takes a name, and a misspelt one fails', async () => {
  const watch = (select: string) =>
    drifts(momentsFrom({ mean: 0, std: 1 }), [{ loss: 9 }], { select, emit: undefined });
  assert.equal((await watch('loss'))[0].causes, ['mean']);
  await assertFails(watch('cost'), 'TypeError', 'cost', 'loss');
});

test('a record is refused with the advice to select, also after single values', async () => {
  const inputs$ = of<any[]>(1, { loss: undefined });
  await assertFails(inputs$.pipe(detectDrift(momentsFrom({ mean: 0, std: 1 }))), 'TypeError', 'input 1', 'select');
});

test('a constant feature has drifted once it leaves its value, in any unit', async () => {
  for (const unit of [1e-9, 1e-4, 1, 1e4, 1e9]) {
    const constants = moments(Array(20).fill([0, 0.1 * unit, 0.1 * unit]));
    const inputs = [
      [0, 0.1 * unit, Math.fround(0.1 * unit)],
      [0.5 * unit, 0.1 * unit, 0.1 * unit],
      [0, 0.101 * unit, 0.1 * unit],
    ];
    const found = await drifts(constants, inputs, { window: 1 });
    assert.equal(
      found.map(({ features }) => features),
      [[], [0], [1]],
    );
  }
});

test('a reference of another kind is refused, with the kinds that would do', async () => {
  const [histogram] = await collect(of(1).pipe(scanHistogram({ edges: [0, 2] })));
  assertThrows(() => detectDrift(histogram), 'TypeError', "'distribution'", "'histogram'", 'scanDistribution()');
});

test.run();
