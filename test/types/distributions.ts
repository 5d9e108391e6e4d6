import type { NdArray } from 'ndarray';
import type { Observable } from 'rxjs';
import {
  compareDistributions,
  correlation,
  detectDrift,
  mergeStats,
  moments,
  parseStats,
  quantile,
  robustScaler,
  scanCovariance,
  scanDistribution,
  scanHistogram,
  scanQuantiles,
  type Covariance,
  type Distribution,
  type Drift,
  type Histogram,
  type LogEntry,
  type Quantiles,
  type Snapshot,
} from 'rxjs-metrics';
import { typeOf } from './expect.js';

type Values = NdArray<Float64Array>;
declare const loss$: Observable<number>;
declare const matrix$: Observable<number[][]>;
declare const tensor$: Observable<NdArray>;
declare const record$: Observable<{ loss: number; xs: Float32Array; val?: number }>;
declare const log$: Observable<LogEntry>;
const edges = [0, 1];

typeOf(loss$.pipe(scanQuantiles())).emits<Quantiles<number>>();
typeOf(matrix$.pipe(scanQuantiles({ relativeError: 0.1 }), mergeStats())).emits<Quantiles<Values>>();
typeOf(tensor$.pipe(scanQuantiles())).emits<Quantiles>();
typeOf(matrix$.pipe(scanHistogram({ edges, featureAxis: null }))).emits<Histogram<number>>();
typeOf(matrix$.pipe(scanCovariance({ weight: (rows) => rows.length }))).emits<Covariance<Values>>();
typeOf(log$.pipe(scanCovariance({ select: ({ metrics }) => [metrics.loss, metrics.acc] }))).emits<Covariance<Values>>();
record$.pipe(scanHistogram({ edges })).subscribe(({ loss, xs, val }) => {
  typeOf(loss.below).is<number>();
  typeOf(loss.bins).is<Values>();
  typeOf(xs).is<Histogram<Values>>();
  typeOf(val).is<Histogram<number> | undefined>();
});

const sketch = parseStats<Quantiles<number>>('');
typeOf(quantile(sketch, 0.5)).is<number>();
typeOf(quantile(sketch, [0.25, 0.75])).is<[number, number]>();
typeOf(quantile(sketch, edges)).is<number[]>();
typeOf(correlation(parseStats<Covariance<NdArray>>(''))).is<NdArray>();
typeOf(robustScaler({ loss: sketch }).transform({ loss: 1, name: 'a' }).loss).is<number>();

typeOf(loss$.pipe(scanDistribution())).emits<Distribution<number>>();
typeOf(matrix$.pipe(scanDistribution({ featureNames: ['a'] }), mergeStats())).emits<Distribution<Values>>();
const distribution = parseStats<Distribution<Values>>('');
typeOf(quantile(distribution, 0.5)).is<Values>();
typeOf(compareDistributions(distribution, distribution).ks).is<Values>();
typeOf(matrix$.pipe(detectDrift(distribution))).emits<Drift<Values>>();
typeOf(record$.pipe(detectDrift(distribution, { select: (r) => r.xs, groupBy: (r) => r.loss }))).emits<
  Record<string, Drift<Values>>
>();

declare const snapshot: Snapshot;
if (snapshot.kind === 'histogram') typeOf(snapshot).is<Histogram>();

if (snapshot.kind === 'distribution') typeOf(snapshot).is<Distribution>();

// @ts-expect-error A histogram needs edges.
scanHistogram({});
// @ts-expect-error Moments hold no quantiles.
quantile(moments(1), 0.5);
// @ts-expect-error An entry has text and a nested record, so it needs select.
log$.pipe(scanQuantiles());
