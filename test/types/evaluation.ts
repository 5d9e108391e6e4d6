import type * as tf from '@tensorflow/tfjs';
import type { NdArray } from 'ndarray';
import { map, type Observable } from 'rxjs';
import {
  classificationMetrics,
  confusionMatrix,
  earlyStopping,
  mergeStats,
  rocCurve,
  scanClassification,
  scanRegression,
  type Classification,
  type ClassificationMetrics,
  type Regression,
  type StoppingState,
} from 'rxjs-metrics';
import type { DashboardStreams } from 'rxjs-metrics/dashboard';
import { checkpoint, loadStats, writeLog } from 'rxjs-metrics/node';
import { typeOf } from './expect.js';

type Values = NdArray<Float64Array>;
declare const pairs$: Observable<{ predictions: tf.Tensor; targets: string[]; source: string }>;
declare const batch$: Observable<{ logits: number[][]; ys: Int32Array; sources: string[] }>;
declare const columns$: Observable<{ predictions: number[]; targets: number[]; site: string }>;
declare const tables$: Observable<{ predictions: number[][]; targets: number[][] }>;
declare const tensors$: Observable<{ predictions: tf.Tensor; targets: tf.Tensor }>;
declare const stats: Classification;
const from = 'logits';

typeOf(pairs$.pipe(scanClassification({ from }), mergeStats(), checkpoint('a.npz'))).emits<Classification>();
typeOf(pairs$.pipe(scanClassification({ from, groupBy: (pair) => pair.source }))).emits<
  Record<string, Classification>
>();
typeOf(
  batch$.pipe(scanClassification({ from, predictions: (b) => b.logits, targets: (b) => b.ys })),
).emits<Classification>();
pairs$.pipe(scanClassification({ from, resumeFrom: await loadStats('a.npz') }));

const metrics$ = pairs$.pipe(scanClassification({ from }), map(classificationMetrics));
typeOf(metrics$).emits<ClassificationMetrics>();
typeOf(metrics$.pipe(earlyStopping({ select: (m) => m.auroc, patience: 1 }))).emits<StoppingState>();
typeOf(metrics$.pipe(writeLog('log.jsonl'))).emits<ClassificationMetrics>();
export const streams: DashboardStreams = { metrics$, stats: pairs$.pipe(scanClassification({ from })) };

typeOf(classificationMetrics(stats, { average: 'micro' }).f1).is<number>();
typeOf(classificationMetrics(stats, { average: null }).f1).is<Values>();
typeOf(classificationMetrics(stats, { average: null }).accuracy).is<number>();
typeOf(classificationMetrics(stats).top5).is<number>();
typeOf(classificationMetrics({ web: stats })).is<Record<string, number>>();
typeOf(confusionMatrix(stats)).is<Values>();
typeOf(rocCurve(stats, { class: 'cat' }).tpr).is<Values>();
typeOf(pairs$.pipe(scanClassification({ from }), map(confusionMatrix))).emits<Values>();

typeOf(columns$.pipe(scanRegression())).emits<Regression<number>>();
typeOf(columns$.pipe(scanRegression({ groupBy: (b) => b.site }))).emits<Record<string, Regression<number>>>();
typeOf(tables$.pipe(scanRegression({ featureNames: ['x', 'y'] }))).emits<Regression<Values>>();
typeOf(tables$.pipe(scanRegression())).emits<Regression>();
typeOf(tables$.pipe(scanRegression({ featureAxis: -1 }))).emits<Regression<Values>>();
typeOf(tensors$.pipe(scanRegression())).emits<Regression>();
typeOf(tensors$.pipe(scanRegression({ featureAxis: null }))).emits<Regression<number>>();
typeOf(batch$.pipe(scanRegression({ predictions: (b) => b.logits, targets: (b) => b.ys }))).emits<Regression<number>>();

// @ts-expect-error What the predictions are is never guessed.
pairs$.pipe(scanClassification({}));
// @ts-expect-error These inputs do not say where their predictions are.
batch$.pipe(scanClassification({ from }));
// @ts-expect-error A regression has no classes.
classificationMetrics({} as Regression);
// @ts-expect-error A class is chosen with {class}.
rocCurve(stats, 2);
