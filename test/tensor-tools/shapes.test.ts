import * as tf from '@tensorflow/tfjs';
import ndarray from 'ndarray';
import { Tensor as OnnxTensor } from 'onnxruntime-common';
import { map, of, range, take, tap } from 'rxjs';
import { checkShape } from 'rxjs-metrics';
import { addBatchAxis, assertShape, clampBounds, fill, formatShape, shapeSize, totalSize } from 'rxjs-metrics/tensor';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { useSlowBackend } from '../support/slow-backend.js';

tf.env().set('IS_TEST', true);
const zeros = (...shape: number[]) => ({ data: new Float32Array(shapeSize(shape)), shape });

test('the size of a shape is the product of its axes, and 1 for none', () => {
  assert.equal(
    [0, 1, 2, 3, -1, -3].map((axis) => shapeSize([2, 3, 4], axis)),
    [24, 12, 4, 1, 4, 24],
  );
  assert.equal([shapeSize([]), shapeSize([3, 0]), totalSize([]), totalSize([[2, 3], [], [4]])], [1, 0, 0, 11]);
  assert.equal([formatShape([]), formatShape([null, 3])], ['[]', '[*, 3]']);
  assertThrows(() => shapeSize([2], 2), 'RangeError', 'shapeSize', '-1 to 1');
  assertThrows(() => shapeSize([null, 2] as any), 'TypeError', 'shape');
  assertThrows(() => totalSize([[2], [-1]]), 'RangeError', 'shapes[1]');
  assertThrows(() => formatShape(zeros(2) as any), 'TypeError', 'formatShape');
});

test('clampBounds cuts all four edges, and leaves its argument alone', () => {
  assert.equal(clampBounds(Object.freeze([-1, -2, 30, 40]), [10, 20]), [0, 0, 10, 20]);
  assert.equal(clampBounds(Int32Array.of(1, 2, 3, 4), [10, 20]), [1, 2, 3, 4]);
  assert.equal(clampBounds([12, -9, 15, -3], [10, 20]), [10, 0, 10, 0]);
  assertThrows(() => clampBounds([5, 0, 4, 1], [9, 9]), 'RangeError', 'row0 ≤ row1');
  assertThrows(() => clampBounds([0, 0, NaN, 1], [9, 9]), 'RangeError', 'NaN');
  assertThrows(() => clampBounds([0, 0, 1, 1], [9, 9, 3]), 'TypeError', '[rows, cols]');
});

test('addBatchAxis shares the memory of any store, through any strides', () => {
  for (const store of [Float32Array.of(0, 1, 2, 3, 4), [0, 1, 2, 3, 4]]) {
    const batch = addBatchAxis(ndarray(store, [2, 2], [-1, 2], 2));
    assert.equal(plain(batch), [
      [
        [2, 4],
        [1, 3],
      ],
    ]);
    batch.set(0, 1, 1, 9);
    assert.is(store[3], 9);
  }
  assert.equal(
    [3, [1, 2], BigInt64Array.of(5n)].map((x) => plain(addBatchAxis(x))),
    [[3], [[1, 2]], [[5]]],
  );
});

test('fill writes only the elements of a view, in any store', () => {
  const backing = [1, 1, 1, 1, 1, 1];
  const generic = {
    length: 6,
    get: (at: number) => backing[at],
    set: (at: number, value: number) => (backing[at] = value),
  };
  for (const data of [new Int8Array(6).fill(1), [1, 1, 1, 1, 1, 1], new BigInt64Array(6).fill(1n), generic]) {
    const view = { data, shape: [2, 2], stride: [-3, 1], offset: 4 };
    assert.is(fill(view, -7), view);
    assert.equal(Array.from((data === generic ? backing : data) as any, Number), [1, -7, -7, 1, -7, -7]);
  }
  assert.equal(fill([[1, null], Float32Array.of(3, 4)], 5), [[5, 5], Float32Array.of(5, 5)]);
  assert.equal([...fill(new OnnxTensor('float32', [1, 2], [2]), NaN).data], [NaN, NaN]);
  assert.equal([...fill(ndarray(new Float64Array(3), [2], [2]), 1).data], [1, 0, 1]);
});

test('fill refuses what it cannot really write', () => {
  assertThrows(() => fill(tf.zeros([2]) as any, 1), 'TypeError', 'fill', 'tf.fill');
  assertThrows(() => fill(3 as any, 1), 'TypeError', 'a tensor');
  assertThrows(() => fill({ type: 'float16', dims: [1], data: new Uint16Array(1) }, 1), 'TypeError', 'float16');
  assertThrows(() => fill([1], '2' as any), 'TypeError', 'value');
  for (const value of [NaN, 256, -1, 0.5]) assertThrows(() => fill(Buffer.alloc(1), value), 'RangeError', 'Uint8Array');
});

test('assertShape matches rank and lengths, with null for any length', () => {
  assertShape(zeros(4, 3), [null, 3]);
  assertShape(zeros(0, 3), [3], { ignoreBatch: true });
  assertShape(5, []);
  assertThrows(() => assertShape(zeros(4, 3), [4]), 'ShapeError', 'expected shape [4], got [4, 3]');
  assertThrows(
    () => assertShape(zeros(3), [3], { ignoreBatch: true, name: 'x' }),
    'ShapeError',
    'x: expected shape [*, 3], got [3]',
  );
  assertThrows(() => assertShape([[1, 2], [3]], [2, 2]), 'ShapeError', 'ragged');
});

test('assertShape names the variable and the place in a list or record', () => {
  const list = [zeros(2, 3), zeros(2, 5)];
  assertShape(list, [[3], [5]], { ignoreBatch: true });
  assertShape({ xs: zeros(2), id: 'a' }, { xs: [2] });
  assertThrows(
    () =>
      assertShape(
        list,
        [
          [2, 3],
          [2, 4],
        ],
        { name: 'weights' },
      ),
    'ShapeError',
    'weights[1]',
    '[2, 4], got [2, 5]',
  );
  assertThrows(() => assertShape(list, [[2, 3]], { name: 'weights' }), 'ShapeError', 'weights', 'list of 1', 'got 2');
  assertThrows(() => assertShape(zeros(2), [[2]]), 'TypeError', 'a list');
  assertThrows(() => assertShape({ xs: zeros(2) }, { xs: [3] }), 'ShapeError', 'key "xs"');
  assertThrows(() => assertShape({ xs: zeros(2) }, { ys: [2] }), 'TypeError', 'key "ys"', 'undefined');
});

test('assertShape reads nothing from a GPU', async () => {
  await useSlowBackend();
  const onnx = OnnxTensor.fromGpuBuffer({} as any, { dataType: 'float32', dims: [1, 2] });
  assertShape([tf.zeros([3]), onnx, { ort_tensor: onnx }], [[3], [1, 2], [1, 2]]);
});

test('checkShape passes inputs through, and names the first that does not fit', async () => {
  const good = zeros(32, 784);
  const seen: unknown[] = [];
  const checked$ = of(good, zeros(32, 783)).pipe(
    checkShape([null, 784]),
    tap((input) => seen.push(input)),
  );
  await assertFails(checked$, 'ShapeError', 'checkShape: input 1: expected shape [*, 784], got [32, 783]');
  assert.ok(seen.length === 1 && seen[0] === good);
});

test('checkShape stops a synchronous source, and refuses bad arguments at the call', async () => {
  let made = 0;
  assert.equal(
    await collect(
      range(1e6).pipe(
        map(() => made++),
        checkShape([]),
        take(2),
      ),
    ),
    [0, 1],
  );
  assert.is(made, 2);
  assertThrows(() => checkShape([-1, 3]), 'RangeError', 'checkShape', 'null for any length');
  assertThrows(() => checkShape([1], { batch: true } as any), 'TypeError', '"batch"');
});

test.run();
