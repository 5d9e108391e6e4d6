// Shows the size of each layer's gradients vanish through deep sigmoids, and lets `diagnose` say so.
import * as tf from '@tensorflow/tfjs';
import assert from 'node:assert/strict';
import { firstValueFrom } from 'rxjs';
import { diagnose } from 'rxjs-metrics';
import { fromFit } from 'rxjs-metrics/tfjs';

const layer = (activation: 'sigmoid' | 'linear') => tf.layers.dense({ units: 8, inputShape: [8], activation });
const model = tf.sequential({ layers: [...Array(8).fill('sigmoid').map(layer), layer('linear')] });
model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
const xs = tf.randomNormal([32, 8]);

const log$ = fromFit(model, xs, xs, { epochs: 10, watchLayers: { every: 3 } });
log$.subscribe(
  ({ layers }) =>
    layers && console.log(...Object.values(layers).map(({ gradients }) => gradients!.std.toExponential(0))),
);

const { problem, message } = await firstValueFrom(log$.pipe(diagnose()));
console.log(message);
assert.equal(problem, 'vanishing-gradients');
