import { EMPTY, from, of, range, tap } from 'rxjs';
import { earlyStopping } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect } from '../support/assertions.js';

const states = (values: any[], options: any) => collect(from(values).pipe(earlyStopping(options)));
const bests = async (values: any[], options: any) => (await states(values, options)).map(({ best }) => best);

test('it completes with the value that uses up its patience', async () => {
  assert.equal(await states([5, 3, 3, 4, 1], { patience: 2 }), [
    { value: 5, best: 5, bestIndex: 0, improved: true, stopped: false },
    { value: 3, best: 3, bestIndex: 1, improved: true, stopped: false },
    { value: 3, best: 3, bestIndex: 1, improved: false, stopped: false },
    { value: 4, best: 3, bestIndex: 1, improved: false, stopped: true },
  ]);
});

test('an improvement restores all patience', async () => {
  assert.equal(await bests([5, 6, 4, 6, 3, 6, 6, 0], { patience: 2 }), [5, 5, 4, 4, 3, 3, 3]);
});

test('small gains add up until they pass minDelta, in either mode and at either sign', async () => {
  assert.equal(await bests([10, 9.5, 9, 8.5], { patience: 3, minDelta: 1 }), [10, 10, 10, 8.5]);
  assert.equal(await bests([-10, -9.5, -9, -8.5], { patience: 3, minDelta: 1, mode: 'max' }), [-10, -10, -10, -8.5]);
});

test('NaN and the worst infinity never improve, and leave no damage', async () => {
  assert.equal(await bests([NaN, Infinity, 4, NaN, 3], { patience: 3 }), [NaN, NaN, 4, 4, 3]);
  const [last] = await states([-Infinity], { patience: 1, mode: 'max' });
  assert.equal(last, { value: -Infinity, best: NaN, bestIndex: -1, improved: false, stopped: true });
});

test('a missing value uses no patience, and bestIndex counts inputs', async () => {
  const entries = [{}, { val: 2 }, null, { val: null }, { val: 1 }, {}, { val: 1 }, { val: 0 }];
  const all = await states(entries, { patience: 1, select: (entry: any) => entry.val });
  assert.equal(
    all.map(({ bestIndex }) => bestIndex),
    [1, 4, 4],
  );
});

test('each subscriber starts afresh, and stops a synchronous source', async () => {
  let made = 0;
  const states$ = range(1, 1e6).pipe(
    tap(() => made++),
    earlyStopping({ patience: 2 }),
  );
  assert.equal(await collect(states$), await collect(states$));
  assert.is(made, 6);
  assert.equal(await collect(EMPTY.pipe(earlyStopping({ patience: 1 }))), []);
});

test('a tensor of rank 0 is a number, and anything larger is refused', async () => {
  assert.equal(await bests([{ data: [2], shape: [] }, true], { patience: 1 }), [2, 1]);
  await assertFails(states([1, { loss: 1 }], { patience: 1 }), 'TypeError', 'earlyStopping: input 1', 'select');
  await assertFails(states([[1, 2]], { patience: 1 }), 'ShapeError', '[2]');
  await assertFails(of<any>('1').pipe(earlyStopping({ patience: 1 })), 'TypeError', '"1"');
});

test('bad options throw at the call', () => {
  const call = (options?: any) => () => earlyStopping(options);
  assertThrows(call(), 'TypeError', 'earlyStopping', 'patience');
  assertThrows(call({ patience: 0 }), 'RangeError', 'patience');
  assertThrows(call({ patience: 1, minDelta: -1 }), 'RangeError', 'minDelta');
  assertThrows(call({ patience: 1, mode: 'auto' }), 'RangeError', "'min', 'max'");
  assertThrows(call({ patience: 1, monitor: 'loss' }), 'TypeError', '"monitor"', 'select');
});

test.run();
