// Full-batch gradient descent on a data set that the model sees only 64 rows at a time.
import * as tf from '@tensorflow/tfjs';
import assert from 'node:assert/strict';
import { lastValueFrom, takeWhile } from 'rxjs';
import { evaluateBatches, fromLoop } from 'rxjs-metrics';

const rows = Array.from({ length: 150 }, (_, row) => [Math.sin(row), Math.cos(3 * row)]);
const data = { xs: rows, ys: rows.map(([a, b]) => [2 * a - 3 * b]) };
const weights = tf.tidy(() => tf.variable(tf.zeros([2, 1])));

// Each subscription is one pass, with the weights as they are then.
const pass$ = evaluateBatches(
  data,
  ({ xs, ys }) =>
    tf.tidy(() => {
      const lossOf = (w: tf.Tensor) =>
        tf.tensor(xs.data, xs.shape).matMul(w).sub(tf.tensor(ys.data, ys.shape)).square().mean();
      const { value, grad } = tf.valueAndGrad(lossOf)(weights);
      return { loss: value, gradients: grad as tf.Tensor2D };
    }),
  { batchSize: 64, dtype: 'float32', dispose: true },
);

const loss$ = fromLoop(Array(100).keys(), async (step) => {
  const { loss, gradients } = await lastValueFrom(pass$);
  tf.tidy(() => weights.assign(weights.sub(tf.tensor([...gradients.data], gradients.shape).mul(0.5))));
  if (step % 5 === 0) console.log(`step ${step}: loss ${loss.toExponential(2)}`);
  return loss;
});
await lastValueFrom(loss$.pipe(takeWhile((loss) => loss > 1e-9)));

const [a, b] = weights.dataSync();
console.log(`y = ${a.toFixed(3)} a + ${b.toFixed(3)} b`);
assert.ok(Math.abs(a - 2) < 1e-3 && Math.abs(b + 3) < 1e-3);
assert.equal(tf.memory().numTensors, 1);
