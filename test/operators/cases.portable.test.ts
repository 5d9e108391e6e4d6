// Faults that users of similar libraries have met, each as a small input with its exact answer.
import { merge, of, range, take, tap, map } from 'rxjs';
import {
  mergeStats,
  minMaxScaler,
  moments,
  scanMoments,
  smoothedMean,
  standardScaler,
  windowedMean,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, collect, plain } from '../support/assertions.js';

const last = async (stream$) => (await collect<any>(stream$)).at(-1);

test('a spike leaves no trace once it is out of the window', async () => {
  assert.equal((await collect(of(1, 1e18, 2, 4, 7).pipe(windowedMean(2)))).slice(-2), [3, 5.5]);
});

test('an Infinity leaves no trace once it is out of the window', async () => {
  assert.equal(await collect(of(1, Infinity, 2, 4, 8).pipe(windowedMean(2))), [1, Infinity, Infinity, 3, 6]);
});

test('a window that has become constant is exactly constant', async () => {
  const { mean, variance, std, min, max } = await last(of(900.1, 3e-6, 0.7, 0.7, 0.7).pipe(scanMoments({ window: 3 })));
  assert.equal([mean, variance, std, min, max], [0.7, 0, 0, 0.7, 0.7]);
});

test('each subscription resumes afresh, and the checkpoint stays whole', async () => {
  const checkpoint = moments([[1], [3]]);
  const resumed$ = of([8]).pipe(scanMoments({ resumeFrom: checkpoint }));
  for (const stats of [await last(resumed$), await last(resumed$)]) {
    assertClose([stats.count, plain(stats.mean), plain(stats.variance)], [3, [4], [26 / 3]]);
  }
  assert.equal([checkpoint.count, plain(checkpoint.mean)], [2, [2]]);
});

test('take stops a synchronous source', async () => {
  let produced = 0;
  const means = await collect(
    range(1, 1e6).pipe(
      tap(() => produced++),
      windowedMean(2),
      take(3),
    ),
  );
  assert.equal([means, produced], [[1, 1.5, 2.5], 3]);
});

test('a reused buffer is read on arrival and left alone', async () => {
  const buffer = new Float64Array(2);
  const refill = (values: number[]) => (buffer.set(values), buffer);
  const means = await collect(of([1, 10], [3, 30], [8, 80]).pipe(map(refill), windowedMean(2)));
  assert.equal(means.map(plain), [
    [1, 10],
    [2, 20],
    [5.5, 55],
  ]);
  assert.equal([...buffer], [8, 80]);
});

test('an Infinity gives the same values wherever it comes', async () => {
  const orders = [
    [Infinity, 1, 2],
    [Infinity, 2, 1],
    [1, Infinity, 2],
    [2, Infinity, 1],
    [1, 2, Infinity],
    [2, 1, Infinity],
  ];
  for (const values of orders) {
    for (const stats of [await last(of(...values).pipe(scanMoments())), moments(values, { featureAxis: null })]) {
      assertClose([stats.mean, stats.variance, stats.min, stats.max], [Infinity, NaN, 1, Infinity], 0);
    }
  }
});

test('a null or missing key is no update', async () => {
  const { loss, val } = await last(of({ loss: 4, val: null }, { loss: 2, val: 9 }, { loss: 3 }).pipe(scanMoments()));
  assert.equal([loss.count, loss.mean, val.count, val.mean], [3, 3, 1, 9]);
});

test('a NaN does not enter a smoothed mean', async () => {
  assertClose(await collect(of(2, NaN, 8).pipe(smoothedMean(0.5))), [2, NaN, 6]);
  assertClose(await collect(of(2, NaN, 8).pipe(smoothedMean(0.5, { nonFinite: 'skip' }))), [2, 2, 6]);
});

test('a short last batch counts by its weight', async () => {
  const batches$ = of({ loss: 1, n: 8 }, { loss: 2, n: 8 }, { loss: 6, n: 2 });
  const stats = await last(batches$.pipe(scanMoments({ select: ({ loss }) => loss, weight: ({ n }) => n })));
  assertClose([stats.count, stats.mean, stats.variance], [18, 2, 20 / 9]);
});

test('a fully masked batch adds nothing, not even its NaN', async () => {
  const batches$ = of({ x: [[9], [NaN]], m: [0, 0] }, { x: [[2], [4]], m: [1, 1] });
  const [first, second] = await collect(batches$.pipe(scanMoments({ select: ({ x }) => x, mask: ({ m }) => m })));
  assertClose([first.count, plain(first.mean)], [0, [NaN]]);
  assert.equal([second.count, plain(second.mean), plain(second.variance), plain(second.max)], [2, [3], [1], [4]]);
});

test('cumulative snapshots count each sample once in a merge', async () => {
  const totals = await collect(merge(of(1, 2, 3).pipe(scanMoments()), of(10).pipe(scanMoments())).pipe(mergeStats()));
  assert.equal(
    totals.map(({ count }) => count),
    [1, 2, 3, 4],
  );
  assert.equal([totals[3].mean, totals[3].variance], [4, 12.5]);
});

test('bytes do not wrap around', () => {
  const { mean, variance } = moments(Uint8Array.of(250, 254, 200, 240), { featureAxis: null });
  assertClose([mean, variance], [236, 458]);
});

test('a large offset costs a window no accuracy', async () => {
  const snapshots = await collect(of(1e12 + 1, 1e12 + 2, 1e12 + 4, 1e12 + 9).pipe(scanMoments({ window: 3 })));
  assertClose(
    snapshots.slice(-2).map(({ variance }) => variance),
    [14 / 9, 26 / 3],
  );
});

test('float32 input is summed in float64', () => {
  assertClose(moments(Float32Array.of(2 ** 24, 1, 1, 1, 1), { featureAxis: null }).mean, 3355444);
});

test('a constant feature is centred and divided by 1', () => {
  assert.equal(plain(standardScaler(moments([[0.1], [0.1], [0.1]])).transform([[0.1], [2.1]])), [[0], [2]]);
});

test('a constant feature leaves the others alone in min-max scaling', () => {
  const scaler = minMaxScaler(
    moments([
      [7, 2],
      [7, 6],
    ]),
  );
  const scaled = scaler.transform([[7, 3]]);
  assert.equal([plain(scaled), plain(scaler.revert(scaled))], [[[0, 0.25]], [[7, 3]]]);
});

test('the first input of a smoothed mean has no extra weight', async () => {
  assertClose(await collect(of(70, 0, 0).pipe(smoothedMean(0.5))), [70, 70 / 3, 10]);
});

test('min and max start from the data', async () => {
  const snapshots = await collect(of(-5, -2, -8).pipe(scanMoments()));
  assert.equal(
    snapshots.map(({ min, max }) => [min, max]),
    [
      [-5, -5],
      [-5, -2],
      [-8, -2],
    ],
  );
});

test('a mask lines up with the sample axes, not with lengths that match', () => {
  const series = [
    [
      [1, 3],
      [10, 30],
    ],
    [
      [5, 99],
      [20, 99],
    ],
  ];
  const { count, mean, variance } = moments(series, {
    featureAxis: 1,
    mask: [
      [1, 1],
      [1, 0],
    ],
  });
  assertClose([count, plain(mean), plain(variance)], [3, [3, 20], [8 / 3, 200 / 3]]);
});

test.run();
