import * as tf from '@tensorflow/tfjs';
import { varianceGradient } from 'rxjs-metrics/tensor';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

tf.env().set('IS_TEST', true);

test("varianceGradient agrees with TF.js's autodiff over every choice of axes", () => {
  const x = tf.randomNormal([3, 4, 5], 0, 1, 'float32', 1);
  for (const axis of [[0], [1], [2], [0, 1], [0, 2], [1, 2], [0, 1, 2]]) {
    for (const biasCorrected of [true, false]) {
      const n = axis.reduce((count, reduced) => count * x.shape[reduced], 1);
      const varianceOf = (t: tf.Tensor) => tf.moments(t, axis).variance.mul(biasCorrected ? n / (n - 1) : 1);
      const upstream = tf.randomNormal(varianceOf(x).shape, 0, 1, 'float32', 2);
      const expected = tf.grad(varianceOf)(x, upstream).dataSync();
      const { data, shape } = varianceGradient(x, upstream, { axis, biasCorrected });
      assert.equal(shape, x.shape);
      assert.ok(
        data.every((value, index) => Math.abs(value - expected[index]) < 1e-6),
        `axis ${axis}`,
      );
    }
  }
});

test.run();
