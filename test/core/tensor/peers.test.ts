// The libraries that cannot load where code generation is forbidden.
import * as tf from '@tensorflow/tfjs';
import ndarray from 'ndarray';
import { of, tap } from 'rxjs';
import { moments, scanMoments, standardize, toNdarray, windowedMean } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect, plain } from '../../support/assertions.js';

test('views of a scijs ndarray are read through their strides', () => {
  const grid = ndarray(
    Float32Array.from({ length: 12 }, (_, index) => index),
    [3, 4],
  );
  assert.equal(plain(moments(grid.transpose(1, 0)).mean), [1.5, 5.5, 9.5]);
  assert.equal(plain(moments(grid.lo(1, 1).step(-1, 2)).mean), [7, 9]);
  assert.equal(moments(grid.pick(2, 3)).mean, 11);
});

test('outputs are real scijs ndarrays', async () => {
  const [mean] = await collect(
    of([
      [1, 2],
      [3, 4],
    ]).pipe(windowedMean(2)),
  );
  assert.equal(plain(mean.transpose(1, 0).pick(0)), [1, 3]);
  assert.is(Object.getPrototypeOf(mean), Object.getPrototypeOf(ndarray(new Float64Array(4), [2, 2])));
});

test("moments of a TF.js tensor agree with TF.js's own, which leaves the tensor alive and unchanged", () => {
  const images = tf.randomNormal([4, 5, 6, 3], 10, 2, 'float32', 1);
  const before = images.arraySync();
  const { mean, variance } = tf.moments(images, [0, 1, 2]);
  const stats = moments(images);
  assertClose([plain(stats.mean), plain(stats.variance)], [mean.arraySync(), variance.arraySync()], 1e-5);
  assert.equal(images.arraySync(), before);
});

test('TF.js scalars, integers, booleans and variables are read', async () => {
  const inputs = of<any[]>(tf.scalar(3), tf.scalar(4, 'int32'), tf.scalar(true), tf.variable(tf.scalar(8)));
  assert.equal(await collect(inputs.pipe(windowedMean(2))), [3, 3.5, 2.5, 4.5]);
});

test('a standardized batch goes straight back into TF.js', async () => {
  const batch = tf.tensor2d([
    [1, 10],
    [3, 30],
  ]);
  const [scaled]: any[] = await collect(of(batch).pipe(standardize(moments(batch))));
  assert.equal(tf.tensor(scaled.data, scaled.shape).arraySync(), [
    [-1, -1],
    [1, 1],
  ]);
});

test('a disposed tensor is an error, and earlier snapshots stay whole', async () => {
  const [alive, disposed] = [tf.tensor2d([[1], [3]]), tf.tensor2d([[5]])];
  disposed.dispose();
  const seen: any[] = [];
  await assertFails(
    of(alive, disposed).pipe(
      scanMoments(),
      tap((stats) => seen.push(stats)),
    ),
    'TypeError',
    'input 1',
    'disposed',
  );
  assert.equal(
    seen.map(({ count, mean }) => [count, plain(mean)]),
    [[2, [2]]],
  );
});

test('TF.js tensors of text or complex numbers are refused', () => {
  assertThrows(() => toNdarray(tf.tensor(['a'])), 'TypeError', 'string');
  assertThrows(() => toNdarray(tf.complex([1], [2])), 'TypeError', 'complex64');
});

test.run();
