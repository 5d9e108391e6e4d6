// What watching layers costs. What the findings add to the command is in compare.ts.
import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { lastValueFrom } from 'rxjs';
import { fromFit } from 'rxjs-metrics/tfjs';
import { printTable, race, ratio, type Row } from '../harness.js';

const { layers } = tf;

/** The wasm back end cannot train a convolution. */
const NETWORKS = [
  {
    name: 'two convolutions on 12×12',
    backend: 'cpu',
    create: () => [
      layers.conv2d({ inputShape: [12, 12, 1], filters: 4, kernelSize: 3, activation: 'relu' }),
      layers.maxPooling2d({ poolSize: 2 }),
      layers.conv2d({ filters: 8, kernelSize: 3, activation: 'relu' }),
      layers.flatten(),
    ],
  },
  {
    name: 'two dense layers of 256',
    backend: 'wasm',
    create: () => [256, 256].map((units) => layers.dense({ inputShape: [256], units, activation: 'relu' })),
  },
  {
    name: 'one dense layer of 16',
    backend: 'wasm',
    create: () => [layers.dense({ inputShape: [4], units: 16, activation: 'relu' })],
  },
];

const [steps, batchSize] = [20, 16];
const rows: Row[] = [];
for (const { name, backend, create } of NETWORKS) {
  await tf.setBackend(backend);
  const model = tf.sequential({ layers: [...create(), layers.dense({ units: 1 })] });
  model.compile({ optimizer: tf.train.adam(1e-4), loss: 'meanSquaredError' });
  const xs = tf.randomNormal([steps * batchSize, ...(model.inputs[0].shape.slice(1) as number[])]);
  const ys = tf.randomNormal([steps * batchSize, 1]);
  const fit = () => model.fit(xs, ys, { batchSize, verbose: 0 });
  const watch = (watchLayers: true | { every: number }) => () =>
    lastValueFrom(fromFit(model, xs, ys, { batchSize, verbose: 0, watchLayers }));
  const times = await race(
    { fit, again: fit, watched: watch(true), always: watch({ every: 1 }) },
    { rounds: 31, warmUps: 5 },
  );
  rows.push({
    Network: `${name}, ${backend}`,
    'fit, ms a step': (times.fit / steps).toFixed(2),
    'The same again': ratio(times.again / times.fit),
    watchLayers: ratio(times.watched / times.fit),
    'With every: 1': ratio(times.always / times.fit),
  });
}
printTable('What watching layers costs', rows);
