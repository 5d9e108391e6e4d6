// Trains a network to tell a disc from the ring around it, and posts its log and its evaluation after each epoch.
import * as tf from '@tensorflow/tfjs';
import { concatMap, filter, map, of } from 'rxjs';
import { scanClassification, type Classification } from 'rxjs-metrics';
import { fromFit } from 'rxjs-metrics/tfjs';

/** A snapshot is plain data, so it can be posted as it is. */
export interface Progress {
  step: number;
  metrics: Record<string, number>;
  snapshots: { heldOut: Classification };
}

// So small a model is faster without the GPU.
await tf.setBackend('cpu');

function points(count: number, seed: number): [tf.Tensor, tf.Tensor] {
  const xs = tf.randomNormal([count, 2], 0, 1, 'float32', seed);
  return [xs, xs.square().sum(1, true).greater(1.4).cast('float32')];
}
const [training, heldOut] = [points(256, 1), points(200, 2)];

const dense = (units: number, activation: 'relu' | 'sigmoid', inputShape?: number[]) =>
  tf.layers.dense({ units, activation, inputShape, kernelInitializer: tf.initializers.glorotUniform({ seed: 1 }) });
const model = tf.sequential({ layers: [dense(16, 'relu', [2]), dense(1, 'sigmoid')] });
model.compile({ optimizer: tf.train.adam(0.02), loss: 'binaryCrossentropy', metrics: ['accuracy'] });

function evaluate() {
  const predictions = tf.tidy(() => (model.predict(heldOut[0]) as tf.Tensor).dataSync());
  const evaluation = scanClassification({ from: 'probabilities', classes: ['disc', 'ring'] });
  return of({ predictions, targets: heldOut[1].dataSync() }).pipe(evaluation);
}

fromFit(model, ...training, { epochs: 25, batchSize: 32, validationData: heldOut })
  .pipe(
    filter(({ phase }) => phase === 'epoch'),
    concatMap(({ step, metrics }) =>
      evaluate().pipe(map((heldOut): Progress => ({ step, metrics, snapshots: { heldOut } }))),
    ),
  )
  .subscribe((progress) => postMessage(progress));
