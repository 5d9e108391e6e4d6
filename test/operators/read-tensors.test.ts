import * as tf from '@tensorflow/tfjs';
import { Tensor as OnnxTensor } from 'onnxruntime-common';
import { concat, map, of, range, Subject, take, tap, throwError } from 'rxjs';
import { earlyStopping, fromLoop, readTensors } from 'rxjs-metrics';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { useSlowBackend } from '../support/slow-backend.js';

tf.env().set('IS_TEST', true);
const liveTensors = () => tf.memory().numTensors;

for (const [where, useBackend] of Object.entries({ CPU: () => tf.setBackend('cpu'), GPU: useSlowBackend })) {
  test(`${where} tensors emitted inside tidy are read in order, and none is left`, async () => {
    await useBackend();
    const before = liveTensors();
    const source = new Subject<any>();
    const results = collect(source.pipe(readTensors()));
    for (const x of [1, 2, 3]) tf.tidy(() => source.next(tf.scalar(x).square()));
    source.next(16);
    source.complete();
    assert.equal(await results, [1, 4, 9, 16]);
    assert.is(liveTensors(), before);
  });

  test(`${where} tensors in records and lists are read and disposed, and the rest passes through`, async () => {
    await useBackend();
    const weight = tf.tidy(() => tf.variable(tf.scalar(7)));
    const before = liveTensors();
    const loss = tf.scalar(2);
    const model = new (class Model {
      weight = weight;
    })();
    const input = {
      loss,
      again: loss,
      grads: { w: tf.tensor([[1, 2]]) },
      outs: [tf.scalar(3), 4],
      weight,
      model,
      tags: ['a'],
      gap: null,
    };
    const [{ grads, ...rest }] = await collect(of(input).pipe(readTensors({ dispose: true })));
    assert.equal(plain(grads.w), [[1, 2]]);
    assert.equal(rest, { loss: 2, again: 2, outs: [3, 4], weight: 7, model, tags: ['a'], gap: null });
    assert.is(rest.model, model);
    assert.is(liveTensors(), before);
  });

  test(`without dispose, a ${where} tensor stays alive and shares no memory with the result`, async () => {
    await useBackend();
    const tensor = tf.tensor1d([1, 2]);
    const [result] = await collect(of(tensor).pipe(readTensors()));
    result.data.fill(0);
    assert.equal([...(await tensor.data())], [1, 2]);
  });

  test(`a bad ${where} tensor is named, after the results before it, and leaks nothing`, async () => {
    await useBackend();
    const before = liveTensors();
    const seen: unknown[] = [];
    const inputs = of({ a: tf.scalar(1) }, { a: tf.tensor(['text']), b: tf.scalar(2) });
    const read$ = inputs.pipe(
      readTensors({ dispose: true }),
      tap((result) => seen.push(result)),
    );
    await assertFails(read$, 'TypeError', 'readTensors: input 1: key "a"');
    assert.equal(seen, [{ a: 1 }]);
    assert.is(liveTensors(), before);

    const disposed = tf.scalar(1);
    disposed.dispose();
    await assertFails(of(disposed).pipe(readTensors()), 'TypeError', 'disposed');
  });
}

test('an error of the source waits for a read, however long the queue behind that is', async () => {
  await useSlowBackend();
  let count = 0;
  const source = concat(
    of(tf.scalar(1)),
    range(20_000),
    throwError(() => new SyntaxError('mine')),
  );
  await assertFails(
    source.pipe(
      readTensors({ dispose: true }),
      tap(() => count++),
    ),
    'SyntaxError',
    /^mine$/,
  );
  assert.is(count, 20_001);
});

test('reads that are under way at an unsubscription still free their tensors', async () => {
  await useSlowBackend();
  const before = liveTensors();
  await collect(
    range(4).pipe(
      map((x) => tf.scalar(x)),
      readTensors({ dispose: true }),
      take(1),
    ),
  );
  for (let tries = 0; liveTensors() > before && tries < 1000; tries++) await sleep(2);
  assert.is(liveTensors(), before);
});

test('CPU tensors keep in step with a synchronous loop, which may reuse its buffer', async () => {
  await tf.setBackend('cpu');
  const buffer = new Float32Array(1);
  let steps = 0;
  const loss$ = fromLoop([5, 3, 4, 4, 1, 1], (loss) => {
    steps++;
    return tf.tensor(buffer.fill(loss), []);
  });
  const states = await collect(loss$.pipe(readTensors({ dispose: true }), earlyStopping({ patience: 2 })));
  assert.equal([steps, states.map(({ value }) => value)], [4, [5, 3, 4, 4]]);
});

test('arrays are copied on arrival, and a synchronous source stops with its subscriber', async () => {
  const buffer = new Float64Array(1);
  const results = await collect(
    range(1, 1e6).pipe(
      map((x) => buffer.fill(x)),
      readTensors(),
      take(2),
    ),
  );
  assert.equal([results.map(plain), buffer[0]], [[[1], [2]], 2]);
});

test('a GPU tensor of ONNX Runtime is downloaded, also inside one of Transformers.js', async () => {
  let disposed = 0;
  const onGpu = () =>
    OnnxTensor.fromGpuBuffer({ size: 8, mapState: 'unmapped' } as any, {
      dataType: 'float32',
      dims: [1, 2],
      download: async () => Float32Array.of(1, 2),
      dispose: () => void disposed++,
    });
  const inner = onGpu();
  const wrapped = { ort_tensor: inner, dispose: () => inner.dispose() };
  const results = await collect(of(onGpu(), wrapped).pipe(readTensors({ dispose: true })));
  assert.equal([results.map(plain), disposed], [[[[1, 2]], [[1, 2]]], 2]);
});

test('bad options throw at the call', () => {
  assertThrows(() => readTensors({ free: true } as any), 'TypeError', 'readTensors', '"free"');
});

test('arrays of different shapes are a list of tensors, not one ragged tensor', async () => {
  const gradients = [
    [
      [1, 2],
      [3, 4],
    ],
    Float32Array.of(5, 6),
  ];
  const [read] = await collect<any>(of({ gradients }).pipe(readTensors()));
  assert.equal(read.gradients.map(plain), [
    [
      [1, 2],
      [3, 4],
    ],
    [5, 6],
  ]);
});

test.run();
