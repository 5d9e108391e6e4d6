// Watches model.fit: a smoothed loss, a dashboard, and a stop once the validation accuracy levels off.
import * as tf from '@tensorflow/tfjs';
import assert from 'node:assert/strict';
import { lastValueFrom } from 'rxjs';
import { earlyStopping, windowedMean } from 'rxjs-metrics';
import { serveDashboard } from 'rxjs-metrics/node';
import { fromFit } from 'rxjs-metrics/tfjs';

// Which of three numbers is the largest?
const xs = tf.randomNormal([400, 3], 0, 1, 'float32', 1);
const ys = tf.oneHot(xs.argMax(1), 3).toFloat();
const model = tf.sequential();
model.add(tf.layers.dense({ inputShape: [3], units: 3, activation: 'softmax', kernelInitializer: 'zeros' }));
model.compile({ optimizer: tf.train.sgd(0.5), loss: 'categoricalCrossentropy', metrics: ['accuracy'] });

const log$ = fromFit(model, xs, ys, { epochs: 500, validationSplit: 0.25, shuffle: false });
const loss$ = log$.pipe(windowedMean(20, { select: 'loss' }));

const dashboard = await serveDashboard({ log: log$, 'mean loss': loss$ });
console.log(`Watch at ${dashboard.url}`);

log$
  .pipe(earlyStopping({ select: 'val_acc', patience: 3 }))
  .subscribe(({ value, best }) => console.log(`validation accuracy ${value.toFixed(2)}, best ${best.toFixed(2)}`));

// earlyStopping ends the training for every subscriber, so these streams complete too.
const [{ epoch, metrics }, loss] = await Promise.all([lastValueFrom(log$), lastValueFrom(loss$)]);
console.log(`Stopped after ${epoch + 1} of 500 epochs, with a loss of ${loss.toFixed(3)}`);
await dashboard.close(); // Without this the page stays up.

assert.ok(epoch < 50 && metrics.val_acc > 0.9);
