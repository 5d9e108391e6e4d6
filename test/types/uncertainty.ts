import type { NdArray } from 'ndarray';
import { map, type Observable } from 'rxjs';
import {
  confidenceInterval,
  mergeStats,
  rankingMetrics,
  scanComparison,
  scanMoments,
  type Classification,
  type ConfidenceInterval,
  type Histogram,
  type PairedComparison,
  type RankingMetrics,
} from 'rxjs-metrics';
import { typeOf } from './expect.js';

declare const losses$: Observable<number>;
declare const items$: Observable<{ old: boolean; tuned: number | undefined; topic: string }>;
declare const queries$: Observable<{ retrieved: string[]; relevant: Record<string, number> }>;
declare const stats: Classification;
declare const histogram: Histogram;

typeOf(losses$.pipe(scanMoments(), map(confidenceInterval))).emits<ConfidenceInterval>();
typeOf(confidenceInterval(stats, { metric: 'top5' }).low).is<number>();
typeOf(confidenceInterval(stats, { metric: 'f1', average: null }).low).is<NdArray<Float64Array>>();
typeOf(confidenceInterval({ web: stats }).web).is<ConfidenceInterval>();
// @ts-expect-error: it has no interval
confidenceInterval(stats, { metric: 'logLoss' });
// @ts-expect-error: nor has this kind
confidenceInterval(histogram);

const comparison$ = items$.pipe(scanComparison({ a: 'old', b: (item) => item.tuned }));
typeOf(comparison$.pipe(mergeStats())).emits<PairedComparison>();
typeOf(comparison$.pipe(map(confidenceInterval))).emits<ConfidenceInterval>();
typeOf(items$.pipe(scanComparison({ a: 'old', b: 'tuned', groupBy: (item) => item.topic }))).emits<
  Record<string, PairedComparison>
>();
// @ts-expect-error: misspelt
items$.pipe(scanComparison({ a: 'old', b: 'tunned' }));

typeOf(queries$.pipe(map((query) => rankingMetrics(query)))).emits<RankingMetrics>();
typeOf(
  queries$.pipe(
    map((query) => rankingMetrics(query)),
    scanMoments({ select: 'ndcg' }),
    map(confidenceInterval),
  ),
).emits<ConfidenceInterval>();
// @ts-expect-error: k is an option
rankingMetrics({ retrieved: [1], relevant: new Set([1]) }, 5);
// @ts-expect-error: one id is no list
rankingMetrics({ retrieved: [1], relevant: 'id' });
// @ts-expect-error: the level is an option
confidenceInterval(stats, 99);
