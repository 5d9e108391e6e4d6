import { asyncScheduler, from, map, range, take, tap } from 'rxjs';
import { throttleLatest } from 'rxjs-metrics';
import { TestScheduler } from 'rxjs/testing';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertThrows, collect } from '../support/assertions.js';

const marbles = [
  ['the first, the newest of each period and the last', 'a-b-c-------d-e|', 'a----c------d--(e|)'],
  ['a last value only once', 'a------b-|', 'a------b-|'],
  ['a held value before an error', 'a-b#', 'a--(b#)'],
  ['one value a period from a steady source', 'ab-cdef-ghij', 'a----e----i----j'],
  ['nothing for an empty source', '--|', '--|'],
];
for (const [name, source, expected] of marbles) {
  test(`throttleLatest emits ${name}`, () => {
    new TestScheduler(assert.equal).run(({ cold, expectObservable }) => {
      expectObservable(cold(source).pipe(throttleLatest(5))).toBe(expected);
    });
  });
}

test('unsubscribing cancels the timer and leaves the source', () => {
  const scheduler = new TestScheduler(assert.equal);
  scheduler.run(({ cold, expectObservable, expectSubscriptions }) => {
    const source = cold('ab');
    expectObservable(source.pipe(throttleLatest(50)), '---!').toBe('a');
    expectSubscriptions(source.subscriptions).toBe('^--!');
  });
  assert.is(scheduler.now(), 3);
});

function throttled(times: number[]) {
  let now = 0;
  const clock = { now: () => now, schedule: asyncScheduler.schedule.bind(asyncScheduler) };
  return collect(
    from(times).pipe(
      map((time) => (now = time)),
      throttleLatest(10, clock),
    ),
  );
}

test('it reads the clock inside a synchronous loop', async () => {
  assert.equal(await throttled([0, 4, 8, 12, 16, 20, 24, 28]), [0, 12, 24, 28]);
});

test('a clock that is set back does not silence it', async () => {
  assert.equal(await throttled([1000, 5, 6, 15, 16]), [1000, 5, 15, 16]);
});

test('undefined is a value like any other', async () => {
  assert.equal(await collect(from([1, 2, undefined]).pipe(throttleLatest(1e12))), [1, undefined]);
});

test('it stops a synchronous source', async () => {
  let made = 0;
  assert.equal(
    await collect(
      range(1, 1e6).pipe(
        tap(() => made++),
        throttleLatest(0),
        take(3),
      ),
    ),
    [1, 2, 3],
  );
  assert.is(made, 3);
});

test('bad arguments throw at the call', () => {
  assertThrows(() => throttleLatest(-1), 'RangeError', 'throttleLatest', 'ms');
  assertThrows(() => throttleLatest(1, { leading: true } as any), 'TypeError', 'scheduler');
});

test.run();
