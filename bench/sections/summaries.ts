// What one input costs in quantiles, histograms, covariance and fourth-order moments, as the stream grows.
import { from, lastValueFrom, map, range, type OperatorFunction } from 'rxjs';
import { scanCovariance, scanDistribution, scanHistogram, scanMoments, scanQuantiles } from 'rxjs-metrics';
import { printTable, race, ratio } from '../harness.js';

// A Cauchy distribution: both signs and heavy tails, which fill about a thousand bins.
const values = Float64Array.from({ length: 2 ** 16 }, (_, index) => Math.tan(index * index));
const numberAt = (index: number) => values[index % values.length];
const batchAt = (index: number) => ({ data: values.subarray((index % 128) * 512).subarray(0, 512), shape: [32, 16] });
const edges = Array.from({ length: 33 }, (_, index) => index / 4 - 4);

type Subject = [name: string, inputAt: (index: number) => unknown, operator: unknown, short: number];
const subjects: Subject[] = [
  ['scanQuantiles, numbers', numberAt, scanQuantiles(), 100_000],
  ['scanQuantiles, numbers, window 100', numberAt, scanQuantiles({ window: 100 }), 2000],
  // Its cost follows the bins in use, which level off once the oldest decay away: after about 1000 inputs here.
  ['scanQuantiles, numbers, decay 0.5', numberAt, scanQuantiles({ decay: 0.5 }), 4000],
  ['scanQuantiles, [32, 16]', batchAt, scanQuantiles(), 300],
  ['scanDistribution, numbers, decay 0.999', numberAt, scanDistribution({ decay: 0.999 }), 2000],
  ['scanHistogram, numbers', numberAt, scanHistogram({ edges }), 10_000],
  ['scanHistogram, [32, 16]', batchAt, scanHistogram({ edges }), 1000],
  ['scanCovariance, [32, 16]', batchAt, scanCovariance(), 500],
  ['scanMoments of order 4, numbers', numberAt, scanMoments({ order: 4 }), 2000],
];

const run = (length: number, inputAt: Subject[1], operator: unknown) =>
  lastValueFrom(range(length).pipe(map(inputAt), operator as OperatorFunction<unknown, unknown>));

// First, while the shared code has met only one statistic, as in a program that uses only this one.
const LENGTH = 1_000_000;
// A plain array is the cheapest source, so that the map is really bare.
const numbers$ = from(Array.from({ length: LENGTH }, (_, index) => numberAt(index)));
const scalar = await race({
  map: () => lastValueFrom(numbers$.pipe(map((value) => value + 1))),
  sketch: () => lastValueFrom(numbers$.pipe(scanQuantiles())),
});
printTable('scanQuantiles of numbers against a bare map', [
  {
    'map, ns a value': ((scalar.map / LENGTH) * 1e6).toFixed(0),
    'scanQuantiles, ns a value': ((scalar.sketch / LENGTH) * 1e6).toFixed(0),
    ratio: ratio(scalar.sketch / scalar.map),
  },
]);

const GROWTH = 10;
const rows = [];
for (const [name, inputAt, operator, short] of subjects) {
  // Both sides handle the same number of inputs, in many short streams or in one long one.
  const times = await race(
    {
      async short() {
        for (let stream = 0; stream < GROWTH; stream++) await run(short, inputAt, operator);
      },
      long: () => run(short * GROWTH, inputAt, operator),
    },
    { rounds: 3, warmUps: 1 },
  );
  rows.push({
    operator: name,
    inputs: short * GROWTH,
    'µs an input': ((times.long / (short * GROWTH)) * 1e3).toFixed(2),
    'against a stream a tenth as long': ratio(times.long / times.short),
  });
}
printTable('The cost of one input as the stream grows', rows);
