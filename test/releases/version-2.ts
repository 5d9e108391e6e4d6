import { lastValueFrom, of } from 'rxjs';
import {
  defineStatistic,
  scanClassification,
  scanDistribution,
  scanMoments,
  scanRegression,
  scanStats,
} from 'rxjs-metrics';
import { decodeStats } from 'rxjs-metrics/formats';

export const words = defineStatistic({
  name: 'words',
  of: (word: string) => ({ all: [word], lengths: Uint8Array.of(word.length) }),
  merge: (a, b) => ({ all: [...a.all, ...b.all], lengths: Uint8Array.of(...a.lengths, ...b.lengths) }),
});

const origin = 'rank-0';
// prettier-ignore
const rows = [[1, 0.1], [2, NaN], [6, 0.6]];
// prettier-ignore
const scores = [[0.75, 0.25], [0.5, 0.5], [0.125, 0.875], [0.625, 0.375]];
const preprocessor = { image_mean: [0.5, 0.25, 0], image_std: [1, 2, 4], do_rescale: true, rescale_factor: 1 / 255 };

/** All that needs version 2. The files `fixtures/version-2.*` hold it as that version first wrote it. */
export const everythingNew = async () => ({
  distribution: await lastValueFrom(
    of(rows).pipe(scanDistribution({ origin, featureNames: ['größe', '__proto__'], nonFinite: 'skip' })),
  ),
  classification: await lastValueFrom(
    of({ predictions: scores, targets: [0, 0, 1, 1] }).pipe(
      scanClassification({ origin, from: 'probabilities', classes: ['cat', 'dog'], topK: [1] }),
    ),
  ),
  regression: await lastValueFrom(of({ predictions: [2, 2, 8], targets: [1, 2, 6] }).pipe(scanRegression({ origin }))),
  custom: await lastValueFrom(of('a', 'bc').pipe(scanStats(words, { origin }))),
  decayed: await lastValueFrom(
    of(4).pipe(scanMoments({ origin, decay: { halfLife: 10, clock: { now: () => 1000 } } })),
  ),
  grouped: (await lastValueFrom(of(4, 8).pipe(scanMoments({ origin, groupBy: () => 'web' })))).web,
  pixels: decodeStats(new TextEncoder().encode(JSON.stringify(preprocessor))),
});
