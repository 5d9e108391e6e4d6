import type { NdArray } from 'ndarray';
import { of } from 'rxjs';
import {
  calibrationCurve,
  classificationMetrics,
  combineStats,
  compareDistributions,
  confidenceInterval,
  confusionMatrix,
  correlation,
  fromLoop,
  mergeStats,
  moments,
  parseStats,
  quantile,
  rocCurve,
  sampleVariance,
  scanMoments,
  serializeStats,
  standardize,
  standardScaler,
  type Distribution,
  type Moments,
  type RankedNdArray,
  type Stats,
} from 'rxjs-metrics';
import { decodeStats, decodeTensor, encodeStats, encodeTensor, type Dl4jNormalizer } from 'rxjs-metrics/formats';
import { checkpoint, loadStats, readBatches, saveStats } from 'rxjs-metrics/node';
import { typeOf } from './expect.js';

declare const bytes: Uint8Array;
interface Split {
  xs: number[][];
  ys: Float32Array;
}
declare const split: Split;

typeOf(decodeTensor(bytes)).is<NdArray<RankedNdArray['data']>>();
typeOf(decodeStats(bytes)).is<Stats>();
typeOf(decodeStats({ mean: bytes, std: new ArrayBuffer(0) })).is<Moments>();
standardScaler(decodeStats<Dl4jNormalizer>(bytes).features);
standardScaler(await loadStats('stats.npz'));
of([[1]]).pipe(scanMoments({ resumeFrom: await loadStats<Moments>('stats.npz') }));
new Blob([encodeTensor(split, 'npz'), encodeStats(moments(split), 'npz')]);
await saveStats({ mean: 'mean.bin', std: new URL('file:///std.bin') }, moments([[1]]));

typeOf(of(1).pipe(scanMoments(), checkpoint('stats.json'))).emits<Moments<number>>();
of(split)
  .pipe(scanMoments(), checkpoint('stats.json'))
  .subscribe(({ xs }) => xs.mean.get(0));
typeOf(readBatches('data.csv')).emits<RankedNdArray>();
typeOf(fromLoop(readBatches('data.csv'), (batch) => batch.shape[0])).emits<number>();
readBatches('data.npy')
  .pipe(scanMoments(), checkpoint('stats.npz'))
  .subscribe(({ mean }) => mean.get(0));

// @ts-expect-error A record of tensors needs 'npz'.
encodeTensor(split, 'npy');
// @ts-expect-error Text is no tensor.
encodeTensor({ name: 'a' }, 'npz');
// @ts-expect-error A pair of files is not replaced in one step.
checkpoint({ mean: 'mean.bin', std: 'std.bin' });
// @ts-expect-error Only snapshots can be stored.
of(1).pipe(checkpoint('stats.json'));

// A record of statistics may be declared as an interface.
interface SplitStats {
  xs: Moments;
  ys?: Moments<number>;
}
const loaded = await loadStats<SplitStats>('stats.json');
await saveStats('stats.json', parseStats<SplitStats>(serializeStats(loaded)));
encodeStats(combineStats(loaded, decodeStats<SplitStats>(bytes)), 'npz');
typeOf(of(loaded).pipe(mergeStats(), checkpoint('stats.json'))).emits<SplitStats>();
typeOf(of(loaded).pipe(mergeStats(loaded))).emits<SplitStats>();
of(split).pipe(scanMoments({ resumeFrom: loaded }));
of(split).pipe(standardize(of(loaded)));
standardScaler(loaded).transform(split);
// @ts-expect-error The promise was not awaited.
scanMoments({ resumeFrom: loadStats('stats.json') });
// @ts-expect-error A list is not a record.
standardScaler([loaded.xs]);
// @ts-expect-error These are not snapshots.
serializeStats(split);

// A checkpoint joins a stream whose type is more exact than its own.
const whole$ = of(split).pipe(scanMoments({ featureAxis: { ys: null } }), mergeStats(loaded, loadStats('stats.json')));
whole$.subscribe(({ ys }) => typeOf(ys.mean).is<number>());
typeOf(of(1).pipe(scanMoments(), mergeStats(await loadStats('stats.json'), { origin: 'all' }))).emits<
  Moments<number>
>();
// @ts-expect-error There is no such option.
of(split).pipe(scanMoments(), mergeStats(loaded, { orign: 'all' }));

// What a file holds is checked by the call that reads it, so only a type that cannot fit is refused.
const stored = await loadStats('stats.json');
typeOf(quantile(stored, 0.5)).is<number | NdArray>();
quantile(stored, [0.5, 0.9]);
compareDistributions(stored, stored);
correlation(stored);
sampleVariance(stored);
typeOf(classificationMetrics(stored).f1).is<number>();
confusionMatrix(stored).get(0, 0);
rocCurve(stored, { class: 1 });
calibrationCurve(stored);
typeOf(confidenceInterval(stored).low).is<number | NdArray>();
await saveStats('stats.json', await loadStats<Distribution<NdArray>>('stats.json'));
// @ts-expect-error Moments have no quantiles.
quantile(loaded.xs, 0.5);
// @ts-expect-error Nor has a record.
quantile({ latency: stored as Distribution }, 0.5);
// @ts-expect-error Moments are no evaluation.
classificationMetrics(loaded.xs);
// @ts-expect-error It may be absent.
rocCurve(stored as Stats | undefined);
