// Trains three deep networks on the penguins, and shows in the dashboard why two of them fail.
// Usage: npx tsx examples/penguins/deep.ts
import * as tf from '@tensorflow/tfjs';
import { moments, standardScaler } from 'rxjs-metrics';
import { serveDashboard } from 'rxjs-metrics/node';
import { fromFit } from 'rxjs-metrics/tfjs';
import { CREDIT, loadPenguins, rawMeasurements, SPECIES, type Penguins } from './data.js';

const DEPTH = 8;

tf.enableProdMode(); // Silences the advice to install tfjs-node.
const birds = loadPenguins();
const [training, heldOut] = [birds.training, birds.heldOut].map(rawMeasurements);
const scaler = standardScaler(moments(training.xs));

function tensorsOf({ xs, ys }: Penguins): [tf.Tensor, tf.Tensor] {
  return [tf.tensor(Float32Array.from(scaler.transform(xs).data), xs.shape), tf.tensor(ys)];
}

function train({ activation, lr }: { activation: 'relu' | 'sigmoid'; lr: number }) {
  const model = tf.sequential();
  for (let depth = 1; depth <= DEPTH; depth++) {
    const kernelInitializer = tf.initializers.heNormal({ seed: depth });
    const shape = depth === DEPTH ? { name: 'output', units: SPECIES.length, activation: 'softmax' as const } : {};
    const inputShape = depth === 1 ? [training.xs.shape[1]] : undefined;
    model.add(
      tf.layers.dense({ name: `hidden${depth}`, units: 12, activation, kernelInitializer, inputShape, ...shape }),
    );
  }
  model.compile({ optimizer: tf.train.sgd(lr), loss: 'categoricalCrossentropy', metrics: ['accuracy'] });
  const options = { epochs: 40, batchSize: 32, validationData: tensorsOf(heldOut), watchLayers: { every: 5 } };
  return fromFit(model, ...tensorsOf(training), options);
}

const params = {
  relu: { activation: 'relu', lr: 0.02 },
  sigmoid: { activation: 'sigmoid', lr: 0.02 },
  'relu, fast': { activation: 'relu', lr: 2 },
} as const;
const runs = Object.fromEntries(Object.entries(params).map(([name, design]) => [name, train(design)]));
const { url } = await serveDashboard(runs, { title: 'Palmer penguins: why do two of these networks fail?', params });
console.log(`Watch it at ${url} until you press Ctrl+C.\n${CREDIT}`);
