import type { NdArray } from 'ndarray';
import type { Observable } from 'rxjs';
import {
  correlation,
  mergeStats,
  moments,
  parseStats,
  quantile,
  robustScaler,
  scanCovariance,
  scanHistogram,
  scanQuantiles,
  type Covariance,
  type Histogram,
  type LogEntry,
  type Quantiles,
  type Snapshot,
} from 'rxjs-metrics';
import { typeOf } from './expect.js';

type Figures = NdArray<Float64Array>;
declare const loss$: Observable<number>;
declare const matrix$: Observable<number[][]>;
declare const tensor$: Observable<NdArray>;
declare const record$: Observable<{ loss: number; xs: Float32Array; val?: number }>;
declare const log$: Observable<LogEntry>;
const edges = [0, 1];

typeOf(loss$.pipe(scanQuantiles())).emits<Quantiles<number>>();
typeOf(matrix$.pipe(scanQuantiles({ relativeError: 0.1 }), mergeStats())).emits<Quantiles<Figures>>();
typeOf(tensor$.pipe(scanQuantiles())).emits<Quantiles>();
typeOf(matrix$.pipe(scanHistogram({ edges, featureAxis: null }))).emits<Histogram<number>>();
typeOf(matrix$.pipe(scanCovariance({ weight: (rows) => rows.length }))).emits<Covariance<Figures>>();
typeOf(log$.pipe(scanCovariance({ select: ({ metrics }) => [metrics.loss, metrics.acc] }))).emits<
  Covariance<Figures>
>();
record$.pipe(scanHistogram({ edges })).subscribe(({ loss, xs, val }) => {
  typeOf(loss.below).is<number>();
  typeOf(loss.bins).is<Figures>();
  typeOf(xs).is<Histogram<Figures>>();
  typeOf(val).is<Histogram<number> | undefined>();
});

const sketch = parseStats<Quantiles<number>>('');
typeOf(quantile(sketch, 0.5)).is<number>();
typeOf(quantile(sketch, [0.25, 0.75])).is<[number, number]>();
typeOf(quantile(sketch, edges)).is<number[]>();
typeOf(correlation(parseStats<Covariance<NdArray>>(''))).is<NdArray>();
typeOf(robustScaler({ loss: sketch }).transform({ loss: 1, name: 'a' }).loss).is<number>();

declare const snapshot: Snapshot;
if (snapshot.kind === 'histogram') typeOf(snapshot).is<Histogram>();

// @ts-expect-error A histogram needs edges.
scanHistogram({});
// @ts-expect-error Moments hold no quantiles.
quantile(moments(1), 0.5);
// @ts-expect-error An entry has text and a nested record, so it needs select.
log$.pipe(scanQuantiles());
