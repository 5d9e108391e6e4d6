import { defer, firstValueFrom, retry, take, takeUntil, timer } from 'rxjs';
import { fromLoop } from 'rxjs-metrics';
import { setImmediate as turn } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect } from '../support/assertions.js';

function counting(kind: 'sync' | 'async') {
  const seen = { fetched: 0, closed: false };
  function* sync() {
    try {
      for (;;) yield seen.fetched++;
    } finally {
      seen.closed = true;
    }
  }
  async function* async() {
    yield* sync();
  }
  return { seen, items: { sync, async }[kind]() };
}

test('steps run one at a time, in order, with their index', async () => {
  const events: string[] = [];
  const results = await collect(
    fromLoop(['a', 'b'], async (item, index) => {
      events.push(`start ${item}`);
      await turn();
      events.push(`end ${item}`);
      return item + index;
    }),
  );
  assert.equal(results, ['a0', 'b1']);
  assert.equal(events, ['start a', 'end a', 'start b', 'end b']);
});

test('two subscribers cause one run, and a later one gets only its end', async () => {
  let steps = 0;
  const run$ = fromLoop([1, 2, 3], () => ++steps);
  const both = Promise.all([collect(run$.pipe(take(1))), collect(run$)]);
  assert.is(steps, 0);
  assert.equal(await both, [[1], [1, 2, 3]]);
  assert.equal(await collect(run$), []);
  assert.is(steps, 3);
});

test('leaving before the start runs nothing, and keeps the run for the next subscriber', async () => {
  let steps = 0;
  const run$ = fromLoop([1, 2], () => ++steps);
  run$.subscribe().unsubscribe();
  await turn();
  assert.is(steps, 0);
  assert.equal(await collect(run$), [1, 2]);
});

for (const kind of ['sync', 'async'] as const) {
  test(`when the last subscriber leaves, a ${kind} iterator is closed with nothing fetched ahead`, async () => {
    const { seen, items } = counting(kind);
    const run$ = fromLoop(items, (item) => item);
    assert.equal(await collect(run$.pipe(take(3))), [0, 1, 2]);
    assert.equal(await collect(run$), []);
    assert.equal(seen, { fetched: 3, closed: true });
  });

  test(`stop() completes every subscriber of a ${kind} loop, once its iterator is closed`, async () => {
    const { seen, items } = counting(kind);
    const run$ = fromLoop(items, (item) => item);
    run$.subscribe((item) => item === 2 && run$.stop());
    assert.equal(await collect(run$), [0, 1, 2]);
    assert.equal(seen, { fetched: 3, closed: true });
  });

  test(`a timer fires during an endless ${kind} loop`, async () => {
    const { seen, items } = counting(kind);
    const run$ = fromLoop(items, (item) => item);
    const first = firstValueFrom(run$);
    await collect(run$.pipe(takeUntil(defer(() => first.then(() => firstValueFrom(timer(5)))))));
    await collect(run$);
    assert.ok(seen.closed);
  });

  test(`an error in a step closes a ${kind} iterator and reaches later subscribers too`, async () => {
    const { seen, items } = counting(kind);
    const run$ = fromLoop(items, () => Promise.reject(new SyntaxError('mine')));
    await assertFails(run$, 'SyntaxError', /^mine$/);
    await assertFails(run$, 'SyntaxError', /^mine$/);
    assert.equal(seen, { fetched: 1, closed: true });
  });
}

test('stop() before the start runs nothing, now or later', async () => {
  let steps = 0;
  const run$ = fromLoop([1, 2], () => ++steps);
  const results = collect(run$);
  run$.stop();
  assert.equal([await results, await collect(run$)], [[], []]);
  await turn();
  assert.is(steps, 0);
});

test('stop() waits for the step in progress, but not for an item that may never come', async () => {
  let hasFinished = false;
  const busy$ = fromLoop([1, 2], async () => {
    busy$.stop();
    await turn();
    hasFinished = true;
  });
  assert.equal([await collect(busy$), hasFinished], [[], true]);

  async function* stalling() {
    yield 1;
    await new Promise(() => {});
  }
  const idle$ = fromLoop(stalling(), (item) => item);
  idle$.subscribe(() => setTimeout(() => idle$.stop(), 5));
  assert.equal(await collect(idle$), [1]);
});

test('defer makes a fresh run for retry', async () => {
  let steps = 0;
  const step = (item: number) => (++steps === 2 ? assert.unreachable() : item);
  assert.equal(await collect(defer(() => fromLoop([1, 2], step)).pipe(retry(1))), [1, 1, 2]);
});

test('without setImmediate, as in a page, the loop still runs', async () => {
  const { setImmediate } = globalThis;
  Object.assign(globalThis, { setImmediate: undefined });
  try {
    assert.equal(await collect(fromLoop([1, 2], (item) => item)), [1, 2]);
  } finally {
    Object.assign(globalThis, { setImmediate });
  }
});

test('bad arguments throw at the call', () => {
  assertThrows(() => fromLoop(5 as any, String), 'TypeError', 'fromLoop', 'Array(5).keys()');
  assertThrows(() => fromLoop(null as any, String), 'TypeError', 'iterable');
  assertThrows(() => fromLoop([], undefined as any), 'TypeError', 'step');
});

test.run();
