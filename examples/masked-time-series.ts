// Standardizes padded time series laid out as [N, F, T]. The padding counts for nothing and comes out as 0.
import assert from 'node:assert/strict';
import { from, lastValueFrom, toArray } from 'rxjs';
import { batches, scanMoments, standardize } from 'rxjs-metrics';

const PAD = NaN;
const patients = batches(
  {
    // Pulse and temperature over up to four hours.
    series: [
      [
        [60, 62, 64, 66],
        [36.5, 36.5, 37, 37],
      ],
      [
        [80, 84, PAD, PAD],
        [38, 39, PAD, PAD],
      ],
      [
        [74, PAD, PAD, PAD],
        [36.75, PAD, PAD, PAD],
      ],
    ],
    // [N, T]: which hours were measured.
    measured: [
      [1, 1, 1, 1],
      [1, 1, 0, 0],
      [1, 0, 0, 0],
    ],
  },
  { batchSize: 2 },
);

const stats = await lastValueFrom(
  from(patients).pipe(
    scanMoments({ select: ({ series }) => ({ series }), mask: ({ measured }) => measured, featureAxis: 1 }),
  ),
);
console.log(`${stats.series.count} measured hours, with means`, ...stats.series.mean.data);
assert.equal(stats.series.count, 7);
assert.ok([70, 37.25].every((expected, feature) => Math.abs(stats.series.mean.get(feature) - expected) < 1e-12));

// A record of statistics scales its own keys, and lets the mask through for the model.
const scaled = await lastValueFrom(
  from(patients).pipe(standardize(stats, { mask: ({ measured }) => measured }), toArray()),
);
const { series } = scaled[1];
console.log(
  'The last pulse, scaled:',
  [0, 1, 2, 3].map((hour) => series.get(0, 0, hour)),
);
assert.ok(Math.abs(series.get(0, 0, 0) - (74 - 70) / stats.series.std.get(0)) < 1e-12);
assert.equal(series.get(0, 0, 1), 0);
