import * as tf from '@tensorflow/tfjs';
import { firstValueFrom, lastValueFrom, of, Subject, switchMap, take, takeUntil, tap, timer, share } from 'rxjs';
import { evaluateBatches } from 'rxjs-metrics';
import { setImmediate as turn } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { useSlowBackend } from '../support/slow-backend.js';

tf.env().set('IS_TEST', true);
const first = (batch: any) => batch.data[0];

const data = {
  xs: Array.from({ length: 11 }, (_, row) => [Math.sin(row), Math.cos(3 * row)]),
  ys: Array.from({ length: 11 }, (_, row) => [row / 4]),
};

function newModel() {
  const kernelInitializer = tf.initializers.glorotUniform({ seed: 1 });
  const layers = [
    tf.layers.dense({ units: 3, inputShape: [2], activation: 'tanh', kernelInitializer }),
    tf.layers.dense({ units: 1, kernelInitializer }),
  ];
  const model = tf.sequential({ layers });
  const rowLosses = (xs: tf.Tensor, ys: tf.Tensor) => (model.apply(xs) as tf.Tensor).sub(ys).square();
  const measure = (xs: tf.Tensor, ys: tf.Tensor) => {
    const { value, grads } = tf.variableGrads(() => rowLosses(xs, ys).mean());
    return { loss: value, gradients: grads, inputGradients: { xs: tf.grad((x) => rowLosses(x, ys).sum())(xs) } };
  };
  const evaluate = ({ xs, ys }: any) =>
    tf.tidy(() => measure(tf.tensor(xs.data, xs.shape), tf.tensor(ys.data, ys.shape)));
  return { measure, evaluate };
}

function assertNear(actual: any, expected: tf.Tensor) {
  assert.equal(actual.shape, expected.shape);
  expected.dataSync().forEach((value: number, index: number) => assert.ok(Math.abs(actual.data[index] - value) < 2e-6));
}

test('with a TF.js model, every batch size gives the loss and gradients of one whole pass', async () => {
  const { measure, evaluate } = newModel();
  const whole = measure(tf.tensor(data.xs), tf.tensor(data.ys));
  const before = tf.memory().numTensors;
  for (const batchSize of [1, 2, 4, 10, 11, 50, undefined]) {
    const options = { batchSize, inputGradients: ['xs'], dtype: 'float32', dispose: true } as const;
    const result = await lastValueFrom(evaluateBatches(data, evaluate, options));
    assert.equal([result.count, result.total], [11, 11]);
    assertClose(result.loss, whole.loss.arraySync(), 1e-6);
    assert.equal(Object.keys(result.gradients), Object.keys(whole.gradients));
    for (const [name, gradient] of Object.entries(whole.gradients)) assertNear(result.gradients[name], gradient);
    assertNear(result.inputGradients.xs, whole.inputGradients.xs);
  }
  assert.is(tf.memory().numTensors, before);
});

test("TF.js's peak memory follows the batch size, not the data set", async () => {
  const { evaluate } = newModel();
  async function peakOf(rows: number, batchSize: number) {
    const zeros = (width: number) => ({ data: new Float32Array(rows * width), shape: [rows, width] });
    const pass$ = evaluateBatches({ xs: zeros(2), ys: zeros(1) }, evaluate, { batchSize, dispose: true });
    const before = tf.memory().numBytes;
    return (await tf.profile(() => lastValueFrom(pass$) as any)).peakBytes - before;
  }
  const peak = await peakOf(200, 100);
  assert.is(await peakOf(1000, 100), peak);
  assert.ok((await peakOf(1000, 1000)) > 8 * peak);
});

test('results on a GPU are fetched without blocking', async () => {
  await useSlowBackend();
  const evaluate = (batch: any) => ({ loss: tf.scalar(first(batch)), gradients: [tf.tensor1d([first(batch)])] });
  const { loss, gradients } = await lastValueFrom(evaluateBatches([1, 3], evaluate, { batchSize: 1, dispose: true }));
  assert.equal([loss, gradients.map(plain)], [2, [[2]]]);
  await tf.setBackend('cpu');
});

test('each batch counts by its rows, and earlier results survive a reused buffer', async () => {
  const buffer = new Float32Array(1);
  const xs = [...Array(8).fill(1), ...Array(8).fill(2), 6, 6];
  const evaluate = (batch: any) => ({
    loss: first(batch.xs),
    gradients: { w: buffer.fill(first(batch.xs)), b: 1 },
    inputGradients: batch,
  });
  const results$ = evaluateBatches({ xs }, evaluate, { batchSize: 8, inputGradients: ['xs'] });
  for (const results of [await collect(results$), await collect(results$)]) {
    assert.equal(
      results.map(({ count, loss, gradients, inputGradients }) => [
        count,
        loss,
        plain(gradients.w),
        gradients.b,
        plain(inputGradients.xs),
      ]),
      [
        [8, 1, [1], 1, xs.slice(0, 8)],
        [16, 1.5, [1.5], 1, xs.slice(0, 16)],
        [18, 2, [2], 1, xs],
      ],
    );
  }
});

test('means lose nothing to large terms, and follow NumPy on non-finite ones', async () => {
  const meanOf = async (values: number[]) => {
    const { loss, gradients } = await lastValueFrom(
      evaluateBatches(values, (batch) => ({ loss: first(batch), gradients: batch }), { batchSize: 1 }),
    );
    assertClose(plain(gradients), [loss], 0);
    return loss;
  };
  assert.is(await meanOf([1e18, 3, -1e18]), 1);
  assert.is(await meanOf([1, Infinity, 2]), Infinity);
  assertClose([await meanOf([-Infinity, Infinity]), await meanOf([NaN, 1])], [NaN, NaN]);
});

test('evaluate is told which input gradients to give, and by default gets one batch', async () => {
  const requests: unknown[] = [];
  const evaluate = (batch: any, request: unknown) => ({ loss: requests.push(request), inputGradients: batch });
  assert.equal(await collect(evaluateBatches(data, evaluate)), [
    { count: 11, total: 11, loss: 1, gradients: undefined, inputGradients: undefined },
  ]);
  const { inputGradients } = await lastValueFrom(evaluateBatches(data, evaluate, { inputGradients: ['ys'] }));
  assert.equal(requests, [{ inputGradients: [] }, { inputGradients: ['ys'] }]);
  assert.equal(Object.keys(inputGradients), ['ys']);
  assert.equal(await collect(evaluateBatches([], evaluate)), []);
});

test('new data replaces the old, once the call of evaluate that is under way has ended', async () => {
  const data$ = new Subject<number[]>();
  const events: string[] = [];
  async function evaluate(batch: any) {
    events.push(`start ${first(batch)}`);
    if (first(batch) === 2) {
      data$.next([10, 20]);
      data$.complete();
      await firstValueFrom(timer(5));
    }
    events.push(`end ${first(batch)}`);
    return { loss: first(batch) };
  }
  const results = collect(evaluateBatches(data$, evaluate, { batchSize: 1 }));
  data$.next([99]);
  data$.next([1, 2, 3]);
  assert.equal(
    (await results).map(({ count, total, loss }) => [count, total, loss]),
    [
      [1, 3, 1],
      [1, 2, 10],
      [2, 2, 15],
    ],
  );
  assert.equal(
    events,
    [1, 2, 10, 20].flatMap((value) => [`start ${value}`, `end ${value}`]),
  );
});

test('unsubscribing stops the pass, and timers fire during one', async () => {
  let calls = 0;
  const endless = { data: new Float32Array(1), shape: [1e12], stride: [0], offset: 0 };
  const results$ = evaluateBatches(endless, () => ({ loss: ++calls }), { batchSize: 1 });
  await collect(results$.pipe(take(3)));
  await turn();
  assert.is(calls, 3);
  const shared$ = results$.pipe(share());
  await collect(
    shared$.pipe(
      takeUntil(
        shared$.pipe(
          take(1),
          switchMap(() => timer(1)),
        ),
      ),
    ),
  );
});

test('a bad result names its batch and its place, after the results before it', async () => {
  const failing = (results: any[], options = {}) =>
    evaluateBatches({ xs: [1, 2] }, () => results.shift(), { batchSize: 1, ...options });
  const seen: unknown[] = [];
  const grown$ = failing([
    { loss: 1, gradients: { w: [1] } },
    { loss: 1, gradients: { w: [1, 2] } },
  ]);
  await assertFails(
    grown$.pipe(tap(({ count }) => seen.push(count))),
    'ShapeError',
    'evaluateBatches: batch 1: gradients: key "w"',
    '[1]',
    '[2]',
  );
  assert.equal(seen, [1]);
  await assertFails(failing([{ loss: 1, gradients: { w: 1 } }, { loss: 1 }]), 'TypeError', 'gradients["w"]', 'zeros');
  await assertFails(failing([{ loss: 1 }, { loss: 1, gradients: { w: 1 } }]), 'TypeError', 'key "w"', 'zeros');
  await assertFails(failing([{ value: 1 }]), 'TypeError', '{loss', '{value}');
  await assertFails(failing([{ loss: [1, 2] }]), 'ShapeError', 'loss', 'mean over the batch');
  const asked = { inputGradients: ['xs'] };
  await assertFails(failing([{ loss: 1 }], asked), 'TypeError', 'inputGradients', 'key "xs"');
  await assertFails(failing([{ loss: 1, inputGradients: { xs: [[1]] } }], asked), 'ShapeError', 'key "xs"', '[1, 1]');
  await assertFails(
    evaluateBatches([1], () => Promise.reject(new SyntaxError('mine'))),
    'SyntaxError',
    /^mine$/,
  );
});

test('bad data goes to the error channel, and bad options throw at the call', async () => {
  const evaluate = () => ({ loss: 1 });
  await assertFails(evaluateBatches({ xs: [1], ys: [1, 2] }, evaluate), 'ShapeError', 'evaluateBatches', 'key "ys"');
  await assertFails(
    evaluateBatches(of({ xs: [1] }), evaluate, { inputGradients: ['x' as any] }),
    'TypeError',
    '(xs)',
    '"x"',
  );
  for (const options of [{ inputGradients: ['x'] }, { dtype: { x: 'float32' } }] as any[]) {
    assertThrows(() => evaluateBatches({ xs: [1] }, evaluate, options), 'TypeError', 'evaluateBatches', '(xs)', '"x"');
    assertThrows(() => evaluateBatches([1], evaluate, options), 'TypeError', 'single tensor');
  }
  assertThrows(() => evaluateBatches([1], evaluate, { batchSize: 0.5 }), 'RangeError', 'batchSize');
  assertThrows(() => evaluateBatches([1], evaluate, { dtype: 'half' as any }), 'RangeError', 'dtype');
  assertThrows(() => evaluateBatches([1], evaluate, { shuffle: true } as any), 'TypeError', '"shuffle"');
  assertThrows(() => evaluateBatches([1], undefined as any), 'TypeError', 'evaluate');
});

test.run();
