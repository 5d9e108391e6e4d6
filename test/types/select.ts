import type { NdArray } from 'ndarray';
import type { Observable } from 'rxjs';
import {
  detectSpikes,
  earlyStopping,
  parseStats,
  scanDistribution,
  scanHistogram,
  scanMoments,
  scanStats,
  smoothedMean,
  windowedMean,
  type Distribution,
  type Histogram,
  type LogEntry,
  type Moments,
  type Spike,
  type StoppingState,
} from 'rxjs-metrics';
import { typeOf } from './expect.js';

declare const entry$: Observable<LogEntry>;
declare const batch$: Observable<{ xs: number[][]; loss: number; source: string }>;

typeOf(entry$.pipe(windowedMean(20, { select: 'loss' }))).emits<number>();
typeOf(entry$.pipe(smoothedMean(0.9, { select: 'loss', weight: (entry) => entry.size ?? 1 }))).emits<number>();
typeOf(entry$.pipe(scanMoments({ select: 'loss', resetOn: (entry) => entry.epoch }))).emits<Moments<number>>();
typeOf(entry$.pipe(scanHistogram({ select: 'loss', edges: [0, 1] }))).emits<Histogram<number>>();
typeOf(entry$.pipe(scanStats({ of: (loss: number) => loss, merge: Math.max }, { select: 'loss' }))).emits<number>();
typeOf(entry$.pipe(earlyStopping({ select: 'val_acc', patience: 3 }))).emits<StoppingState>();
typeOf(entry$.pipe(detectSpikes({ select: 'loss' }))).emits<Spike>();

typeOf(batch$.pipe(scanMoments({ select: 'xs' }))).emits<Moments<NdArray<Float64Array>>>();
typeOf(batch$.pipe(scanDistribution({ select: 'loss', groupBy: (batch) => batch.source }))).emits<
  Record<string, Distribution<number>>
>();
// @ts-expect-error A typed record has no such field.
batch$.pipe(windowedMean(20, { select: 'los' }));
// @ts-expect-error A histogram needs its edges.
scanHistogram();

const madeAhead = windowedMean(20, { select: 'loss' });
typeOf(entry$.pipe(madeAhead)).emits<number>();

typeOf(parseStats('').kind === 'distribution').is<boolean>();
