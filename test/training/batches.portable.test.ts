import fc from 'fast-check';
import { batches } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertThrows, plain } from '../support/assertions.js';

const upTo = (length: number) => Float64Array.from({ length }, (_, index) => index);
const rowsOf = (data: any, options?: any) => [...batches(data, options)].map(plain);
const sizesOf = (rows: number, options?: any) => rowsOf(upTo(rows), options).map((batch) => batch.length);

test('the last batch is short, unless it is dropped or the sizes are balanced', () => {
  assert.equal(sizesOf(10, { batchSize: 8 }), [8, 2]);
  assert.equal(sizesOf(10, { batchSize: 8, dropLast: true }), [8]);
  assert.equal(sizesOf(10, { batchSize: 8, balance: true }), [5, 5]);
  assert.equal(sizesOf(10, { batchSize: 4, balance: true }), [4, 3, 3]);
  assert.equal(sizesOf(70), [32, 32, 6]);
});

test('each epoch has every row once, and the keys of a record stay aligned', () => {
  const size = fc.integer({ min: 1, max: 30 });
  const property = fc.property(size, size, fc.boolean(), fc.boolean(), (rows, batchSize, shuffle, balance) => {
    const data = { xs: Array.from(upTo(rows), (row) => [row, -row - 1]), ys: upTo(rows) };
    const all = batches(data, { batchSize, shuffle, balance, epochs: 2, seed: rows });
    const list = [...all];
    assert.is(all.batchesPerEpoch, Math.ceil(rows / batchSize));
    for (const epoch of [list.slice(0, all.batchesPerEpoch), list.slice(all.batchesPerEpoch)]) {
      const ys: number[] = epoch.flatMap((batch) => plain(batch.ys));
      assert.equal(
        epoch.flatMap((batch) => plain(batch.xs)),
        ys.map((row) => [row, -row - 1]),
      );
      assert.equal(shuffle ? ys.sort((a, b) => a - b) : ys, [...upTo(rows)]);
    }
    const sizes = list.map((batch) => batch.ys.size);
    assert.ok(Math.max(...sizes) <= (balance ? Math.min(batchSize, Math.min(...sizes) + 1) : batchSize));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a batch is a view of exactly its size, even when dtype names the type that the data has', () => {
  const data = Float32Array.of(9, 1, 2, 3, 4, 5, 6);
  const tensor = { data, shape: [3, 2], stride: [2, 1], offset: 1 };
  const [, last] = batches(tensor, { batchSize: 2, dtype: 'float32' });
  assert.is(last.data.buffer, data.buffer);
  assert.equal([last.offset, last.shape, [...last.data]], [0, [1, 2], [5, 6]]);
});

test('strided data comes out row-major, shuffled or not', () => {
  const transposed = { data: Uint8Array.of(1, 2, 3, 4, 5, 6), shape: [3, 2], stride: [-1, 3], offset: 2 };
  assert.equal(
    [...batches(transposed, { batchSize: 2 })].map(({ data }) => data),
    [Uint8Array.of(3, 6, 2, 5), Uint8Array.of(1, 4)],
  );
  assert.equal(rowsOf(transposed, { shuffle: true })[0].sort(), [
    [1, 4],
    [2, 5],
    [3, 6],
  ]);
});

test('a seed repeats the shuffle at each iteration, while epochs and other seeds differ', () => {
  const seeded = batches(upTo(30), { shuffle: true, seed: 0, epochs: 2 });
  const [first, second] = [...seeded].map(plain);
  assert.equal([...seeded].map(plain), [first, second]);
  assert.not.equal(first, second);
  for (const seed of [1, -1, 2 ** 32, undefined]) assert.not.equal(rowsOf(upTo(30), { shuffle: true, seed })[0], first);
});

test('a seed without shuffle is refused, unless shuffling is turned off in so many words', () => {
  assertThrows(() => batches(upTo(3), { seed: 1 }), 'TypeError', 'batches', 'shuffle: true');
  assert.equal(rowsOf(upTo(3), { shuffle: false, seed: 1 }), [[0, 1, 2]]);
});

test('a shuffle favours no order', () => {
  const counts = new Map<string, number>();
  for (const { data } of batches(upTo(3), { shuffle: true, seed: 5, epochs: 6000 })) {
    counts.set(data.join(), (counts.get(data.join()) ?? 0) + 1);
  }
  const chiSquare = [...counts.values()].reduce((total, count) => total + (count - 1000) ** 2 / 1000, 0);
  assert.is(counts.size, 6);
  assert.ok(chiSquare < 20.5, `${chiSquare} is past the 99.9th percentile for 5 degrees of freedom`);
});

test('dtype converts all keys or some, and never turns a gap into 0', () => {
  const [batch] = batches({ xs: [[0.5], [null]], ys: [1, 0], id: [7, 8] }, { dtype: { xs: 'float32', ys: 'int32' } });
  assert.equal([batch.xs.dtype, batch.ys.dtype, batch.id.dtype], ['float32', 'int32', 'float64']);
  assert.equal([batch.xs, batch.ys, batch.id].map(plain), [
    [[0.5], [NaN]],
    [1, 0],
    [7, 8],
  ]);
  assertThrows(() => [...batches({ ys: [1, null] }, { dtype: 'int32' })], 'RangeError', 'batches: key "ys"', 'NaN');
});

test('endless epochs go on, but end at once where there is no batch', () => {
  const [, , third] = batches([1, 2], { epochs: Infinity });
  assert.equal(plain(third), [1, 2]);
  assert.equal(rowsOf([], { epochs: Infinity }), []);
  assert.equal(rowsOf([1], { epochs: Infinity, batchSize: 2, dropLast: true }), []);
});

test('bad data and options throw at the call', () => {
  const call = (data: any, options?: any) => () => batches(data, options);
  assertThrows(call({ xs: [[1], [2]], ys: [1] }), 'ShapeError', 'key "ys"', '2 rows', '[1]');
  assertThrows(call({ xs: [1], rate: 2 }), 'ShapeError', 'key "rate"', 'single number');
  assertThrows(call({ xs: [1], name: 'a' }), 'TypeError', 'key "name"');
  assertThrows(call({}), 'TypeError', 'a record of tensors');
  assertThrows(call([1], { batchSize: 0 }), 'RangeError', 'batchSize');
  assertThrows(call([1], { epochs: 1.5 }), 'RangeError', 'epochs');
  assertThrows(call([1], { size: 2 }), 'TypeError', 'unknown option "size"');
  assertThrows(call([1], { balance: true, dropLast: true }), 'TypeError', 'balance or dropLast');
  assertThrows(call([1], { dtype: 'float' }), 'RangeError', 'dtype');
  assertThrows(call({ xs: [1] }, { dtype: { x: 'int32' } }), 'TypeError', '(xs)', '"x"');
});

test('a shuffled batch is a copy, even of one row, so it may be changed in place', () => {
  const data = upTo(3);
  for (const batch of batches(data, { batchSize: 2, shuffle: true })) batch.data.fill(-1);
  assert.equal([...data], [0, 1, 2]);
});

test.run();
