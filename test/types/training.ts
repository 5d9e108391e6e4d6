import * as tf from '@tensorflow/tfjs';
import type { NdArray } from 'ndarray';
import { from, of, type Observable } from 'rxjs';
import {
  batches,
  checkShape,
  detectDrift,
  detectSpikes,
  earlyStopping,
  evaluateBatches,
  fromLoop,
  moments,
  readTensors,
  scanMoments,
  throttleLatest,
  windowedMean,
  type Drift,
  type LogEntry,
  type NumberArray,
  type RankedNdArray,
  type Spike,
  type StoppingState,
} from 'rxjs-metrics';
import { fromFit, fromFitDataset, type FitEntry } from 'rxjs-metrics/tfjs';
import { typeOf } from './expect.js';

interface Samples {
  xs: number[][];
  ys: Int32Array;
}
declare const samples: Samples;
declare const model: tf.LayersModel;
declare const log$: Observable<LogEntry>;
type Matrix = RankedNdArray<NumberArray, [number, number]>;
type Floats = NdArray<Float64Array>;

// batches
typeOf(from(batches(samples))).emits<{ xs: Matrix; ys: RankedNdArray<NumberArray, [number]> }>();
typeOf(from(batches(tf.zeros([2, 2]), { dtype: 'float32' }))).emits<RankedNdArray<Float32Array>>();
typeOf(from(batches(samples, { dtype: { ys: 'int32' } }))).emits<{
  xs: Matrix;
  ys: RankedNdArray<Int32Array, [number]>;
}>();
for (const { xs } of batches(samples, { dtype: 'float32' })) tf.tensor2d(xs.data, xs.shape);
// @ts-expect-error Text has no rows.
batches({ xs: [1], name: 'a' });

// fromLoop, throttleLatest and checkShape
typeOf(fromLoop(batches(samples), async ({ xs }, index) => xs.size + index)).emits<number>();
typeOf(log$.pipe(throttleLatest(5))).emits<LogEntry>();
typeOf(of(samples).pipe(checkShape({ xs: [null, 4] }))).emits<Samples>();

// readTensors
const read = readTensors();
typeOf(of(tf.scalar(1)).pipe(read)).emits<number>();
typeOf(of(tf.tensor2d([[1]])).pipe(read)).emits<Matrix>();
typeOf(of(tf.tensor([1])).pipe(read)).emits<number | RankedNdArray>();
typeOf(of({ loss: tf.scalar(1), phase: 'a', outs: [tf.scalar(1)] }).pipe(read)).emits<{
  loss: number;
  phase: string;
  outs: number[];
}>();
typeOf(of({ loss: tf.scalar(1) }).pipe(read, windowedMean(2))).emits<{ loss: number }>();

// evaluateBatches
evaluateBatches(samples, ({ xs }) => ({ loss: xs.size })).subscribe(({ loss, gradients, inputGradients }) => {
  typeOf(loss).is<number>();
  typeOf(gradients).is<undefined>();
  typeOf(inputGradients).is<undefined>();
});
evaluateBatches(
  of(samples),
  async ({ xs }) => ({
    loss: tf.tensor(xs.data, xs.shape).mean(),
    gradients: { w: xs.data, b: 1 },
    inputGradients: { xs },
  }),
  { inputGradients: ['xs'], dtype: 'float32' },
).subscribe(({ gradients, inputGradients }) => {
  typeOf(gradients).is<{ w: Floats; b: number }>();
  typeOf(inputGradients.xs).is<Floats>();
});
evaluateBatches(samples, () => {
  const { value, grads } = tf.variableGrads(() => tf.scalar(1));
  return { loss: value, gradients: grads };
}).subscribe(({ gradients }) => typeOf(gradients.kernel).is<number | Floats>());
// @ts-expect-error The data has no such key.
evaluateBatches(samples, () => ({ loss: 1 }), { inputGradients: ['zs'] });
// @ts-expect-error There is no loss.
evaluateBatches(samples, () => ({ value: 1 }));

// earlyStopping and the detectors
fromLoop([1], Number).stop();
typeOf(
  log$.pipe(earlyStopping({ patience: 1, select: 'val_acc', phase: 'epoch', stopRun: false })),
).emits<StoppingState>();
typeOf(of(1).pipe(earlyStopping({ patience: 1 }))).emits<StoppingState>();
typeOf(of(tf.scalar(1)).pipe(detectSpikes())).emits<Spike>();
typeOf(log$.pipe(earlyStopping({ patience: 1, select: (entry) => entry.metrics.val_loss }))).emits<StoppingState>();
typeOf(log$.pipe(detectSpikes({ select: (entry) => entry.size }))).emits<Spike>();
typeOf(of([1, 2]).pipe(detectDrift(moments([[1, 2]])))).emits<Drift<Floats>>();
typeOf(log$.pipe(detectDrift(moments(1), { select: (entry) => entry.metrics.loss }))).emits<Drift<number>>();
typeOf(of([1]).pipe(detectDrift(moments([[1]]), { mask: (input) => input.length }))).emits<Drift<Floats>>();
// @ts-expect-error A record needs select.
log$.pipe(earlyStopping({ patience: 1 }));
// @ts-expect-error A record needs select.
log$.pipe(detectSpikes());
// @ts-expect-error A record needs select.
log$.pipe(detectDrift(moments(1)));
// @ts-expect-error Patience is required.
earlyStopping({ mode: 'max' });

// TF.js's own types check the arguments.
const [xs, ys] = [tf.zeros([1, 1]), tf.zeros([1, 1])];
typeOf(fromFit(tf.sequential(), xs, [ys])).emits<FitEntry>();
fromFit(model, xs, ys).pipe(scanMoments({ select: (entry) => entry.metrics.loss, weight: (entry) => entry.size }));
fromFit(model, xs, ys).subscribe((entry: LogEntry) => entry);
fromFit(model, xs, ys, { validationData: [xs, ys], callbacks: { onEpochEnd: (epoch) => typeOf(epoch).is<number>() } });
fromFit(model, xs, ys, { callbacks: [tf.callbacks.earlyStopping()] });
const dataset = tf.data.array([{ xs: [1], ys: [1] }]).batch(1);
typeOf(fromFitDataset(model, dataset, { epochs: 1, validationData: dataset })).emits<FitEntry>();
// @ts-expect-error TF.js has no such option.
fromFit(model, xs, ys, { epoch: 1 });
// @ts-expect-error It needs epochs.
fromFitDataset(model, dataset, {});
