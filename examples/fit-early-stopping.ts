// Watches model.fit: the mean loss of each epoch, weighted by batch size, and a stop once validation levels off.
import * as tf from '@tensorflow/tfjs';
import assert from 'node:assert/strict';
import { filter, finalize, lastValueFrom, withLatestFrom } from 'rxjs';
import { earlyStopping, scanMoments } from 'rxjs-metrics';
import { fromFit } from 'rxjs-metrics/tfjs';

const xs = tf.randomNormal([100, 3], 0, 1, 'float32', 1);
const ys = xs.matMul([[1], [-2], [3]]).add(tf.randomNormal([100, 1], 0, 0.1, 'float32', 2));
const model = tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [3], kernelInitializer: 'zeros' })] });
model.compile({ optimizer: tf.train.sgd(0.1), loss: 'meanSquaredError' });

// 80 training rows make batches of 32, 32 and 16.
const log$ = fromFit(model, xs, ys, { epochs: 500, batchSize: 32, validationSplit: 0.2, shuffle: false });

const epochSoFar$ = log$.pipe(
  filter(({ phase }) => phase === 'batch'),
  scanMoments({ select: ({ metrics }) => metrics.loss, weight: ({ size = 1 }) => size, resetOn: ({ epoch }) => epoch }),
);
const epochs: { ours: number; theirs: number }[] = [];
const printing = log$
  .pipe(
    filter(({ phase }) => phase === 'epoch'),
    withLatestFrom(epochSoFar$),
  )
  .subscribe(([{ epoch, metrics }, { mean, std }]) => {
    console.log(
      `epoch ${epoch}: loss ${mean.toFixed(4)} ± ${std.toFixed(4)}, validation ${metrics.val_loss.toFixed(4)}`,
    );
    epochs.push({ ours: mean, theirs: metrics.loss });
  });

// Training goes on while anything is subscribed, so the printing ends with the patience.
const { best, stopped } = await lastValueFrom(
  log$.pipe(
    earlyStopping({ patience: 3, minDelta: 1e-3, select: ({ metrics }) => metrics.val_loss }),
    finalize(() => printing.unsubscribe()),
  ),
);
console.log(`Stopped after ${epochs.length} of 500 epochs, with a best validation loss of ${best.toFixed(4)}`);
assert.ok(stopped && epochs.length < 50 && best < 0.05);
assert.ok(epochs.every(({ ours, theirs }) => Math.abs(ours / theirs - 1) < 1e-5));
