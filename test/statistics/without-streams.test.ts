import { combineStats, moments, momentsFrom, RunningMoments, sampleVariance, WindowedMean } from 'rxjs-metrics';
import { inspect } from 'node:util';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertThrows, plain } from '../support/assertions.js';

const valuesOf = (recent) => [recent.last(), recent.mean(), recent.min(), recent.max()];

test('WindowedMean of 5 over 0…12 has last 12 and mean 10, and reset really empties it', () => {
  const recent = new WindowedMean(5);
  assert.equal(valuesOf(recent), [undefined, undefined, undefined, undefined]);
  for (let value = 0; value <= 12; value++) recent.append(value);
  assert.equal(valuesOf(recent), [12, 10, 8, 12]);
  assert.equal(valuesOf(recent.reset()), [undefined, undefined, undefined, undefined]);
  assert.equal(valuesOf(recent.append(-3).append(null)), [-3, -3, -3, -3]);
});

test('WindowedMean forgets a NaN or a spike that has left it', () => {
  const recent = new WindowedMean(2).append(1e18).append(NaN);
  assertClose(valuesOf(recent), [NaN, NaN, NaN, NaN]);
  assert.equal(valuesOf(recent.append(2).append(4)), [4, 3, 2, 4]);
});

test('WindowedMean copies tensors, goes element by element, and survives a bad one', () => {
  const buffer = Float32Array.of(1, 8);
  const recent = new WindowedMean<any>(2).append(buffer);
  recent.append(buffer.fill(3));
  assertThrows(() => recent.append([1, 2, 3]), 'ShapeError', 'WindowedMean.append:', '[2]', '[3]');
  assert.equal(valuesOf(recent).map(plain), [
    [3, 3],
    [2, 5.5],
    [1, 3],
    [3, 8],
  ]);
  assert.equal(new WindowedMean<any>(2).append({ loss: 1, val: 4 }).append({ loss: 3 }).mean(), { loss: 2, val: 4 });
  assertThrows(() => new WindowedMean(0), 'RangeError', 'WindowedMean:', 'size');
});

test('RunningMoments chains, merges, and builds snapshots that later calls leave alone', () => {
  const running = new RunningMoments().add([[1], [3]]);
  const early = running.build();
  const late = running
    .add([[8], [99]], { mask: [1, 0] })
    .add([[0]], { weight: 2 })
    .merge(moments([[6]]))
    .build();
  assert.equal([early.count, plain(early.mean), 'origin' in early], [2, [2], true]);
  assertClose([late.count, plain(late.mean), plain(late.variance)], [6, [3], [28 / 3]]);
});

test('RunningMoments refuses to build while no sample has counted, and takes a new shape after a reset', () => {
  const running = new RunningMoments();
  assertThrows(() => running.build(), 'RangeError', 'at least one sample');
  assertThrows(() => running.add([[1]], { mask: 0 }).build(), 'RangeError', 'at least one sample');
  assertThrows(
    () =>
      running
        .add([[1]])
        .reset()
        .build(),
    'RangeError',
    'at least one sample',
  );
  assert.equal(plain(running.add([[1, 2]]).build().mean), [1, 2]);
});

test('a call to RunningMoments that throws changes nothing', () => {
  const running = new RunningMoments<any>({ nonFinite: 'error' }).add({ xs: [[1, 2]], loss: 1 });
  const before = running.build();
  assertThrows(() => running.add({ loss: 2, extra: 1, xs: [[1, 2, 3]] }), 'ShapeError', 'RunningMoments.add:', '"xs"');
  assertThrows(() => running.add({ xs: [[5, 5]], loss: NaN }), 'RangeError', '"loss"', 'NaN');
  assertThrows(() => running.add({ loss: 2, xs: [[5, 5]] }, { weight: { xs: -1 } }), 'RangeError', 'weight');
  assertThrows(() => running.add({ loss: 2 }, { weights: 1 } as any), 'TypeError', '"weights"');
  assertThrows(() => running.merge(moments({ loss: 2, xs: [[1]] })), 'ShapeError', 'RunningMoments.merge:', '"xs"');
  assert.equal(running.build(), before);
});

test('momentsFrom takes a std or a variance, for the last axes unless told', () => {
  const fromStd = momentsFrom({ mean: [[1, 2]], std: [[3, 4]] });
  assertClose(
    [plain(fromStd.variance), fromStd.featureAxis, fromStd.count, plain(fromStd.min)],
    [[[9, 16]], [-2, -1], NaN, [[NaN, NaN]]],
  );
  const fromVariance = momentsFrom({ mean: [1, 2], variance: 9, count: [4, 6], featureAxis: 1 });
  assert.equal([plain(fromVariance.std), fromVariance.featureAxis, fromVariance.count], [[3, 3], [1], 6]);
});

test('with a count, values from elsewhere merge as their data would', () => {
  const { count, mean, variance, min } = combineStats(
    momentsFrom({ mean: 2, variance: 1, count: 2, min: 1, max: 3 }),
    moments(8),
  );
  assertClose([count, mean, variance, min], [3, 4, 26 / 3, 1]);
});

test('momentsFrom refuses values that do not fit together', () => {
  const make = momentsFrom as (values?) => unknown;
  assertThrows(() => make({ mean: [1, 2], std: [1] }), 'ShapeError', 'momentsFrom:', 'std', '[2]', '[1]');
  assertThrows(() => make({ mean: 1, std: -1 }), 'RangeError', 'std', '-1');
  assertThrows(() => make({ mean: 1 }), 'TypeError', 'std or variance');
  assertThrows(() => make(), 'TypeError', 'mean');
  assertThrows(() => make({ mean: 1, std: 1, variance: 1 }), 'TypeError', 'got both');
  assertThrows(() => make({ mean: [1], std: [1], featureAxis: [0, 1] }), 'ShapeError', 'featureAxis');
  assertThrows(() => make({ mean: 1, stdev: 1 }), 'TypeError', '"stdev"');
});

test('sampleVariance divides by n − 1 for each feature, and is NaN for one sample', () => {
  assertClose(
    plain(
      sampleVariance(
        moments(
          [
            [1, 5],
            [2, NaN],
            [6, NaN],
          ],
          { nonFinite: 'skip' },
        ),
      ),
    ),
    [7, NaN],
  );
  assertClose(sampleVariance(moments([0.9296161, 0.31637555, 0.1839188], { featureAxis: null })), 0.1582788710020258);
  assertThrows(() => sampleVariance({ loss: moments(1) } as any), 'TypeError', 'sampleVariance:', "'moments'");
});

test('a promise in place of data or statistics is said not to have been awaited', () => {
  const promise: any = Promise.resolve(1);
  assertThrows(() => moments(promise), 'TypeError', 'not awaited');
  assertThrows(() => new RunningMoments().merge(promise), 'TypeError', 'not awaited');
});

test('the two classes print their values', () => {
  const running = new RunningMoments();
  assert.is(inspect(running), 'RunningMoments {}');
  assert.match(
    inspect(running.add(1).add(5), { breakLength: 999 }),
    /^RunningMoments \{ count: 2, mean: 3, std: 2, min: 1, max: 5 \}$/,
  );
  assert.match(inspect(new RunningMoments<any>().add({ loss: 2 })), /loss: \{ count: 1, mean: 2/);
  assert.is(
    inspect(new WindowedMean(2).append(9).append(1).append(2)),
    'WindowedMean { size: 2, last: 2, mean: 1.5, min: 1, max: 2 }',
  );
});

test.run();
