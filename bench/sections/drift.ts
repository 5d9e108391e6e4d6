// How often detectDrift alarms, on seeded windows that share no sample, against a reference of 5,000 samples.
import { count, lastValueFrom, map, of, range } from 'rxjs';
import { detectDrift, scanDistribution } from 'rxjs-metrics';
import { printTable, type Row } from '../harness.js';
import { normal, random, type Tensor } from '../workloads/data.js';

type Draw = () => number;

const tableOf = (rows: number, features: number, draw: Draw): Tensor => ({
  data: Float64Array.from({ length: rows * features }, draw),
  shape: [rows, features],
});

const REFERENCES = 20;
const WINDOWS_FOR_EACH = 25;

/** Over several references, as one that is unlucky raises the rate of all its windows. */
async function alarmRate(rows: number, features: number, before: Draw, after: Draw): Promise<string> {
  let alarms = 0;
  for (let trial = 0; trial < REFERENCES; trial++) {
    const reference = await lastValueFrom(of(tableOf(5000, features, before)).pipe(scanDistribution()));
    const windows$ = range(WINDOWS_FOR_EACH).pipe(map(() => tableOf(rows, features, after)));
    const verdicts$ = windows$.pipe(detectDrift(reference, { window: 1 }));
    alarms += await lastValueFrom(verdicts$.pipe(count(({ drifted }) => drifted)));
  }
  return `${((100 * alarms) / (REFERENCES * WINDOWS_FOR_EACH)).toFixed(1)} %`;
}

const rows: Row[] = [];
for (const [samples, features] of [
  [100, 1],
  [100, 100],
  [1000, 1],
  [1000, 10],
  [1000, 100],
  [20_000, 1],
  [20_000, 10],
]) {
  const Alarms = await alarmRate(samples, features, normal, normal);
  rows.push({ Change: 'None', Samples: samples, Features: features, Alarms });
}

const changes: Record<string, Draw> = {
  'A shift of 0.5 std': () => normal() + 0.5,
  'A doubled spread': () => 2 * normal(),
  'Two modes, same mean and std': () => (random() < 0.5 ? -0.95 : 0.95) + Math.sqrt(1 - 0.95 ** 2) * normal(),
  '20 % missing': () => (random() < 0.2 ? NaN : normal()),
};
const trials: [string, Draw, Draw][] = [
  ...Object.entries(changes).flatMap(([name, changed]) =>
    [0, 1000].map((mean): [string, Draw, Draw] => [
      `${name}, at ${mean}`,
      () => mean + normal(),
      () => mean + changed(),
    ]),
  ),
  ['Lognormal values doubled', () => Math.exp(normal()), () => 2 * Math.exp(normal())],
];
for (const [Change, before, after] of trials) {
  rows.push({ Change, Samples: 1000, Features: 1, Alarms: await alarmRate(1000, 1, before, after) });
}
printTable(`Alarms of \`detectDrift\` in ${REFERENCES * WINDOWS_FOR_EACH} windows`, rows);
