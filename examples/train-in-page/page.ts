// Trains one network from three seeds, in the page itself, to tell a disc from the ring around it.
import * as tf from '@tensorflow/tfjs';
import { from } from 'rxjs';
import { batches, scanMoments } from 'rxjs-metrics';
import { mountDashboard } from 'rxjs-metrics/dashboard';
import { fromFit } from 'rxjs-metrics/tfjs';

// So small a model is faster without the GPU.
await tf.setBackend('cpu');
const xs = tf.randomNormal([640, 2], 0, 1, 'float32', 1);
const ys = xs.square().sum(1, true).greater(1.4).cast('float32');

function train(seed: number) {
  const dense = (units: number, activation: 'relu' | 'sigmoid', inputShape?: number[]) =>
    tf.layers.dense({ units, activation, inputShape, kernelInitializer: tf.initializers.glorotUniform({ seed }) });
  const model = tf.sequential({ layers: [dense(16, 'relu', [2]), dense(1, 'sigmoid')] });
  model.compile({ optimizer: tf.train.adam(0.02), loss: 'binaryCrossentropy', metrics: ['accuracy'] });
  return fromFit(model, xs, ys, { epochs: 12, batchSize: 32, validationSplit: 0.2 });
}

const inputs$ = from(batches(xs, { batchSize: 32 })).pipe(scanMoments());
const streams = { 'seed 1': train(1), 'seed 2': train(2), 'seed 3': train(3), inputs: inputs$ };
mountDashboard(document.body, streams, { title: 'Training in the page' });
