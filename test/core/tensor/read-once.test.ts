import { moments, momentsFrom, scanMoments } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { plain } from '../../support/assertions.js';
import { lastOf } from '../../support/splits.js';

/** As an array of jax-js, which reading uses up. */
function readableOnce(values: number[], shape = [values.length]): any {
  let isUsed = false;
  function dataSync() {
    if (isUsed) throw new Error('the tensor was read twice');
    isUsed = true;
    return Float32Array.from(values);
  }
  return { shape, data: async () => dataSync(), dataSync };
}

const matrix = () => readableOnce([1, 10, 3, 30], [2, 2]);

test('a tensor is read once, alone or in a record', async () => {
  assert.equal(plain(moments(matrix()).mean), [2, 20]);
  assert.equal(plain((moments({ x: matrix() }) as any).x.mean), [2, 20]);
  assert.equal(plain((await lastOf([{ x: matrix() }], scanMoments())).x.mean), [2, 20]);
});

test('a weight that the keys of a record share is read once', () => {
  const { a, b } = moments({ a: [[1], [5]], b: [[2], [6]] }, { weight: readableOnce([3, 1]) });
  assert.equal([plain(a.mean), plain(b.mean)], [[2], [3]]);
});

test('momentsFrom reads each of its tensors once', () => {
  const { mean, variance } = momentsFrom({ mean: readableOnce([1, 2]), std: readableOnce([3, 4]) });
  assert.equal([...plain(mean), ...plain(variance)], [1, 2, 9, 16]);
});

test.run();
