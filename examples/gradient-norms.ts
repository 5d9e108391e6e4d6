// A hand-written loop that follows the gradient norm of each layer, and shows it vanish through deep sigmoids.
import * as tf from '@tensorflow/tfjs';
import assert from 'node:assert/strict';
import { lastValueFrom, tap } from 'rxjs';
import { batches, fromLoop, readTensors, throttleLatest, windowedMean } from 'rxjs-metrics';

const rows = Array.from({ length: 64 }, (_, row) => [Math.sin(row), Math.cos(3 * row)]);
const data = { xs: rows, ys: rows.map(([a, b]) => [a * b]) };

const dense = (name: string, units: number, seed: number, more = {}) =>
  tf.layers.dense({ name, units, kernelInitializer: tf.initializers.glorotUniform({ seed }), ...more });
const model = tf.sequential({
  layers: [
    dense('first', 8, 1, { activation: 'sigmoid', inputShape: [2] }),
    dense('second', 8, 2, { activation: 'sigmoid' }),
    dense('third', 8, 3, { activation: 'sigmoid' }),
    dense('output', 1, 4),
  ],
});
const optimizer = tf.train.sgd(0.1);
const tensorsBefore = tf.memory().numTensors;

const norms$ = fromLoop(
  batches(data, { batchSize: 16, epochs: 10, shuffle: true, seed: 1, dtype: 'float32' }),
  ({ xs, ys }) =>
    tf.tidy(() => {
      const { grads } = optimizer.computeGradients(() => {
        const predictions = model.apply(tf.tensor(xs.data, xs.shape)) as tf.Tensor;
        return predictions.sub(tf.tensor(ys.data, ys.shape)).square().mean();
      });
      optimizer.applyGradients(Object.entries(grads).map(([name, tensor]) => ({ name, tensor })));
      return Object.fromEntries(model.layers.map(({ name }) => [name, grads[`${name}/kernel`].norm().asScalar()]));
    }),
);

const last = await lastValueFrom(
  norms$.pipe(
    readTensors({ dispose: true }),
    windowedMean(20), // Each key has its own window.
    throttleLatest(250),
    tap((norms) =>
      console.log(
        Object.entries(norms)
          .map(([name, norm]) => `${name} ${norm.toExponential(1)}`)
          .join('  '),
      ),
    ),
  ),
);
assert.ok(last.first > 0 && last.first < last.output / 10);
assert.equal(tf.memory().numTensors, tensorsBefore);
