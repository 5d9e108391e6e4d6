import type { NdArray } from 'ndarray';
import type { Observable } from 'rxjs';
import {
  combineStats,
  defineStatistic,
  mergeStats,
  scanMoments,
  scanStats,
  smoothedMean,
  standardScaler,
  toFeatures,
  windowedMean,
  type CustomSnapshot,
  type Moments,
} from 'rxjs-metrics';
import { typeOf } from './expect.js';

type Values = NdArray<Float64Array>;
declare const batch$: Observable<{ xs: number[][]; ys: Int32Array; losses: number[]; loss: number; source: string }>;
declare const text$: Observable<string>;
declare const request: unknown;
declare const stats: Moments<Values>;

typeOf(batch$.pipe(scanMoments({ select: (b) => b.xs, groupBy: (b) => b.ys }), mergeStats())).emits<
  Record<string, Moments<Values>>
>();
// With a key for each row a list is a column of samples, and with one key it is one sample.
typeOf(batch$.pipe(scanMoments({ select: (b) => b.losses, groupBy: (b) => b.ys }))).emits<
  Record<string, Moments<number>>
>();
typeOf(batch$.pipe(scanMoments({ select: (b) => b.losses, groupBy: (b) => b.source }))).emits<
  Record<string, Moments<Values>>
>();
typeOf(
  batch$.pipe(windowedMean({ samples: 9, buckets: 3 }, { select: (b) => b.loss, groupBy: (b) => b.source })),
).emits<Record<string, number>>();
typeOf(batch$.pipe(smoothedMean({ halfLife: 9 }, { select: (b) => b.loss, emit: { every: 2 } }))).emits<number>();
typeOf(
  standardScaler(stats)
    .transform(toFeatures({ age: 1 }, stats.featureNames))
    .get(0, 0),
).is<number>();
toFeatures(request, ['age']);

const letters = defineStatistic({ name: 'letters', of: (text: string) => text.length, merge: (a, b) => a + b });
typeOf(text$.pipe(scanStats(letters), mergeStats({ statistics: [letters] }))).emits<CustomSnapshot<number>>();
typeOf(batch$.pipe(scanStats(letters, { select: (b) => b.source, groupBy: (b) => b.loss }))).emits<
  Record<string, CustomSnapshot<number>>
>();
typeOf(combineStats(stats, stats)).is<Moments<Values>>();

// @ts-expect-error There is no such emit.
scanMoments({ emit: 'first' });
// @ts-expect-error Buckets need a duration or samples.
scanMoments({ window: { buckets: 10 } });
// @ts-expect-error The statistic takes text.
batch$.pipe(scanStats(letters, { select: (b) => b.loss }));
