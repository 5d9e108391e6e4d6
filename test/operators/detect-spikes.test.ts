import { from, range, take, tap, map } from 'rxjs';
import { detectSpikes } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect } from '../support/assertions.js';

async function spikes(values: any[], options?: any) {
  const found = await collect(from(values).pipe(detectSpikes(options)));
  return found.map(({ index, value, score }) => [index, value, score]);
}

test('a value is scored against the full window before it, in either direction', async () => {
  assertClose(await spikes([1, 3, 7], { window: 2 }), [[2, 7, 5]]);
  assertClose(await spikes([-1, -3, -7], { window: 2 }), [[2, -7, 5]]);
  assert.equal(await spikes([1, 3, 6], { window: 2 }), []);
  assert.equal(await spikes([1, 3, 1000], { window: 3 }), []);
});

test('by default the window is 50 and the threshold 4', async () => {
  const calm = Array.from({ length: 50 }, (_, index) => (index % 2 ? 1 : -1));
  assertClose(await spikes([...calm, 4.5]), [[50, 4.5, 4.5]]);
  assert.equal([await spikes([...calm, 3.9]), await spikes([...calm.slice(1), 99])], [[], []]);
});

test('a finite spike enters the window, and leaves no trace once it is out', async () => {
  assertClose(await spikes([1, 3, 1e18, 1e18, 2, 4, 8], { window: 2 }), [
    [2, 1e18, 1e18],
    [4, 2, 2 ** 50],
    [6, 8, 5],
  ]);
});

test('a non-finite value is always reported, and never enters the window', async () => {
  assertClose(await spikes([NaN, 1, -Infinity, 3, Infinity, 7], { window: 2 }), [
    [0, NaN, NaN],
    [2, -Infinity, Infinity],
    [4, Infinity, Infinity],
    [5, 7, 5],
  ]);
});

test('after a constant window any real change is a spike, in any unit and whatever came before', async () => {
  for (const unit of [1e-9, 1e-4, 1, 2e8]) {
    const values = [900.1, 3e-6, 0.7, 0.7, 0.7, 0.7, 0.8].map((value) => value * unit);
    assert.equal(
      (await spikes(values, { window: 3 })).map(([index]) => index),
      [6],
    );
  }
  assertClose(await spikes([0, 0, 0, 1e-300], { window: 2 }), [[3, 1e-300, Infinity]]);
  assertClose(await spikes([0.3, 0.3, 0.1 + 0.2], { window: 2 }), []);
});

test('scores keep their accuracy far from zero', async () => {
  const [[, , score]] = await spikes(
    [1, 2, 4, 9].map((value) => 1e12 + value),
    { window: 3 },
  );
  assertClose(score, 20 / Math.sqrt(14), 1e-12);
});

test('missing values are passed over, and index counts inputs', async () => {
  const entries = [{ loss: 1 }, {}, null, { loss: 3 }, { loss: null }, { loss: 7 }];
  assertClose(await spikes(entries, { window: 2, select: (entry: any) => entry.loss }), [[5, 7, 5]]);
});

test('each subscriber starts afresh, and stops a synchronous source', async () => {
  let made = 0;
  const first$ = range(1e6).pipe(
    tap(() => made++),
    map((index) => 10 * index),
    detectSpikes({ window: 1 }),
    take(1),
  );
  assert.equal(await collect(first$), [{ index: 1, value: 10, score: Infinity }]);
  assert.equal(await collect(first$), [{ index: 1, value: 10, score: Infinity }]);
  assert.is(made, 4);
});

test('bad input fails, and bad options throw at the call', async () => {
  await assertFails(spikes([{ loss: 1 }]), 'TypeError', 'detectSpikes: input 0', 'select');
  assertThrows(() => detectSpikes({ window: 0 }), 'RangeError', 'detectSpikes', 'window');
  assertThrows(() => detectSpikes({ threshold: NaN }), 'RangeError', 'threshold');
  assertThrows(() => detectSpikes({ sigma: 3 } as any), 'TypeError', '"sigma"');
});

test('it selects by name, watches the batches of a log, and lists the names if the metric is misspelt', async () => {
  const entries = [
    { phase: 'batch', metrics: { acc: 1 } },
    { phase: 'batch', metrics: { acc: 3 } },
    { phase: 'epoch', metrics: { acc: 90 } },
    { phase: 'batch', metrics: { acc: 9 } },
  ];
  assert.equal(await spikes(entries, { window: 2, select: 'acc' }), [[3, 9, 7]]);
  await assertFails(
    spikes(entries, { select: (entry) => entry.metrics.accuracy }),
    'TypeError',
    'detectSpikes',
    '"acc"',
  );
});

test.run();
