import * as tf from '@tensorflow/tfjs';
import type { NdArray } from 'ndarray';
import type { Tensor as OnnxTensor } from 'onnxruntime-common';
import { merge, of, pipe, type Observable, type OperatorFunction } from 'rxjs';
import {
  combineStats,
  mergeStats,
  moments,
  momentsFrom,
  parseStats,
  RunningMoments,
  sampleVariance,
  scanMoments,
  scanStats,
  smoothedMean,
  WindowedMean,
  windowedMean,
  type HigherMoments,
  type LogEntry,
  type Moments,
  type ScanMomentsOptions,
} from 'rxjs-metrics';
import { typeOf } from './expect.js';

type Values = NdArray<Float64Array>;
interface Logs {
  loss: number;
  val?: number | null;
  grads: Float32Array;
}
declare const number$: Observable<number>;
declare const matrix$: Observable<number[][]>;
declare const ndarray$: Observable<NdArray<Float32Array>>;
declare const logs$: Observable<Logs>;
declare const entry$: Observable<LogEntry>;
declare const onnx$: Observable<OnnxTensor>;

// Outputs mirror inputs.
typeOf(number$.pipe(windowedMean(5))).emits<number>();
typeOf(of(true, null).pipe(smoothedMean(0.5))).emits<number>();
typeOf(matrix$.pipe(windowedMean({ duration: 5 }))).emits<Values>();
typeOf(matrix$.pipe(windowedMean(5, { reuseOutput: true }))).emits<Values>();
typeOf(logs$.pipe(windowedMean(5))).emits<{ loss: number; val?: number | undefined; grads: Values }>();
typeOf(number$.pipe(scanMoments())).emits<Moments<number>>();
typeOf(matrix$.pipe(scanMoments({ order: 4 }))).emits<HigherMoments<Values>>();
logs$.pipe(scanMoments()).subscribe(({ loss, val, grads }) => {
  typeOf(loss).is<Moments<number>>();
  typeOf(val).is<Moments<number> | undefined>();
  typeOf(grads.mean).is<Values>();
});

// The rank decides, where the type tells it.
typeOf(ndarray$.pipe(windowedMean(5))).emits<number | Values>();
typeOf(onnx$.pipe(scanMoments())).emits<Moments<number | Values>>();
typeOf(ndarray$.pipe(scanMoments({ featureAxis: null }))).emits<Moments<number>>();
typeOf(of(tf.scalar(1)).pipe(windowedMean(5))).emits<number>();
typeOf(of(tf.tensor2d([[1]])).pipe(windowedMean(5))).emits<Values>();
typeOf(of(tf.tensor([1])).pipe(windowedMean(5))).emits<number | Values>();
typeOf(moments({ xs: [[1]], ys: [1] }, { featureAxis: { ys: null } }).ys.mean).is<number>();
typeOf(moments({ xs: [[1]], ys: [1] }, { featureAxis: { ys: null } }).xs.mean).is<Values>();

// Callbacks get their types from the source.
typeOf(entry$.pipe(windowedMean(5, { select: (entry) => entry.metrics }))).emits<{ [name: string]: number }>();
typeOf(logs$.pipe(smoothedMean(0.9, { select: (logs) => logs.val }))).emits<number>();
typeOf(logs$.pipe(scanMoments({ select: (logs) => logs.grads, weight: (logs) => logs.loss, featureAxis: null }))).emits<
  Moments<number>
>();
typeOf(number$.pipe(scanMoments({ mask: (loss) => loss < 10, resetOn: (loss) => loss.toFixed() }))).emits<
  Moments<number>
>();
typeOf(
  number$.pipe(scanStats({ of: (loss) => [loss], merge: (older: number[], newer: number[]) => [...older, ...newer] })),
).emits<number[]>();
typeOf(
  logs$.pipe(scanStats({ of: (loss: number) => loss, merge: Math.max }, { select: (logs) => logs.val })),
).emits<number>();

// An operator in a variable stays generic.
const recent = windowedMean(5, { nonFinite: 'skip', resetOn: entry$ });
typeOf(number$.pipe(recent)).emits<number>();
typeOf(matrix$.pipe(recent)).emits<Values>();
export const annotated: OperatorFunction<number, Moments<number>> = scanMoments();

const smooth = pipe(windowedMean(3), smoothedMean(0.5));
typeOf(number$.pipe(smooth)).emits<number>();

// Options in a variable have a type to name.
const options: ScanMomentsOptions<number> = { window: 5 };
number$.pipe(scanMoments(options)).subscribe(({ mean }) => typeOf(mean).is<number>());

// Merging keeps the type.
const shard$ = matrix$.pipe(scanMoments());
typeOf(merge(shard$, shard$).pipe(mergeStats())).emits<Moments<Values>>();
typeOf(shard$.pipe(mergeStats(shard$, moments([[1]]), { origin: 'all' }))).emits<Moments<Values>>();
typeOf(shard$.pipe(mergeStats(moments([[1]])))).emits<Moments<Values>>();
logs$.pipe(scanMoments(), mergeStats({ origin: 'all' })).subscribe(({ loss }) => typeOf(loss.mean).is<number>());
typeOf(combineStats(moments(1), moments(2))).is<Moments<number>>();

// Without streams.
typeOf(new WindowedMean(5).append(1).mean()).is<number | undefined>();
typeOf(new WindowedMean<Float32Array>(5).mean()).is<Values | undefined>();
typeOf(new RunningMoments({ featureAxis: null }).add([1]).build()).is<Moments<number>>();
typeOf(new RunningMoments<Logs>().build().loss).is<Moments<number>>();
typeOf(sampleVariance(momentsFrom({ mean: [1], std: [1] }))).is<Values>();
const stored = parseStats('');
number$.pipe(scanMoments({ resumeFrom: stored }));
sampleVariance(parseStats<Moments<NdArray>>(''));

// @ts-expect-error Text is no input.
of('0.5').pipe(windowedMean(5));
// @ts-expect-error Nor is a list of it.
of(['0.5']).pipe(scanMoments());
// @ts-expect-error Nor a record with text or a nested record.
entry$.pipe(scanMoments());
// @ts-expect-error Nor text that `select` picks.
entry$.pipe(windowedMean(5, { select: (entry) => entry.phase }));
// @ts-expect-error Nor text beside a callback.
of('0.5').pipe(scanMoments({ weight: (text) => text.length }));
// @ts-expect-error The means have no origin.
windowedMean(5, { origin: 'a' });
// @ts-expect-error Only snapshots merge.
number$.pipe(mergeStats());
// @ts-expect-error Snapshots are readonly.
moments(1).mean = 2;
// @ts-expect-error A std or a variance is needed.
momentsFrom({ mean: 1 });
