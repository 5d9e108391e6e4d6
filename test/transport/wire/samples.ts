import { lastValueFrom, of } from 'rxjs';
import { scanCovariance, scanHistogram, scanMoments, scanQuantiles } from 'rxjs-metrics';

const rows$ = of([
  [1, 0.1],
  [2, 0.2],
  [6, 0.6],
]);
const origin = 'rank-0';

/** A record with a snapshot of every kind. `fixtures/version-1.bin` holds it as version 1 first wrote it. */
export const everyKind = async () => ({
  moments: await lastValueFrom(rows$.pipe(scanMoments({ origin, order: 4 }))),
  quantiles: await lastValueFrom(rows$.pipe(scanQuantiles({ origin }))),
  histogram: await lastValueFrom(rows$.pipe(scanHistogram({ origin, edges: [0, 1.5, 10] }))),
  covariance: await lastValueFrom(rows$.pipe(scanCovariance({ origin }))),
  loss: await lastValueFrom(of(4, 8).pipe(scanMoments({ origin }))),
});
