// Simulated traffic for detectDrift. The tests run a few windows of each kind, and the benchmark many.
import { count, lastValueFrom, of } from 'rxjs';
import { detectDrift, scanDistribution, scanMoments, type AnyStats } from 'rxjs-metrics';
import { normalFrom, randomFrom } from './tensors.js';

/** Starts a series, and gives its values one by one. */
type Source = () => () => number;

export interface Scenario {
  readonly name: string;
  readonly training: Source;
  /** By default the same. */
  readonly live?: Source;
  readonly weight?: () => number;
  /** The least and the largest share of windows that may alarm. */
  readonly alarms: readonly [number, number];
}

export const WINDOW = 1000;
const REFERENCE_SIZE = 5000;

const normal = normalFrom(21);
const uniform = randomFrom(22);

const independent: Source = () => normal;
const lognormal = () => Math.exp(normal());
const studentT3: Source = () => () => normal() / Math.sqrt((normal() ** 2 + normal() ** 2 + normal() ** 2) / 3);

/** With a std of 1. */
const autocorrelated: Source = () => {
  let value = normal();
  return () => (value = 0.9 * value + Math.sqrt(1 - 0.81) * normal());
};

const repeated =
  (draw: () => number): Source =>
  () => {
    let [value, index] = [0, 0];
    return () => (index++ % 20 === 0 ? (value = draw()) : value);
  };

const changed =
  (source: Source, change: (value: number) => number): Source =>
  () => {
    const next = source();
    return () => change(next());
  };

const burst: Source = () => {
  let index = -Math.floor(uniform() * (WINDOW - 299));
  return () => normal() + (++index > 0 && index <= 300 ? 100 : 0);
};

const tenths: Source = () => () => Math.ceil(4 * uniform()) / 10;
const flag = (share: number) => () => Number(uniform() < share);

const same = (name: string, training: Source, more?: Partial<Scenario>): Scenario => ({
  name: `No change: ${name}`,
  training,
  alarms: [0, 0.02],
  ...more,
});

const WEIGHTS = {
  '': undefined,
  ', every weight 0.001': () => 0.001,
  ', every weight 100': () => 100,
  ', lognormal weights': lognormal,
};

export const scenarios: Scenario[] = [
  ...Object.entries(WEIGHTS).map(([name, weight]) => same(`independent${name}`, independent, { weight })),
  same('autocorrelated at 0.9', autocorrelated),
  same('each sample 20 times', repeated(normal)),
  same('t(3)', studentT3),
  same('lognormal', () => lognormal),
  same('rounded to float32', independent, { live: changed(independent, Math.fround) }),
  same('four tenths, rounded to float32', tenths, { live: changed(tenths, Math.fround) }),
  same('100 codes', () => () => Math.floor(100 * uniform() ** 2)),
  same('a flag set in 0.1 %', () => flag(0.001)),
  same('a flag set in 20 %, each sample 20 times', repeated(flag(0.2))),
  ...Object.entries(WEIGHTS).flatMap(([name, weight]): Scenario[] => [
    {
      name: `Shifted by 0.5 std${name}`,
      training: independent,
      live: changed(independent, (x) => x + 0.5),
      weight,
      alarms: [0.95, 1],
    },
    {
      name: `Twice the spread${name}`,
      training: independent,
      live: changed(independent, (x) => 2 * x),
      weight,
      alarms: [0.95, 1],
    },
  ]),
  {
    name: 'Autocorrelated at 0.9, shifted by 1 std',
    training: autocorrelated,
    live: changed(autocorrelated, (x) => x + 1),
    alarms: [0.9, 1],
  },
  { name: 'A burst of 300 samples, 100 stds off', training: independent, live: burst, alarms: [1, 1] },
];

const columnOf = (length: number, draw: () => number) => ({
  data: Float64Array.from({ length }, draw),
  shape: [length, 1],
});

export const gatherers = { moments: scanMoments, distribution: scanDistribution };

/**
 * The share of full windows that alarm under the default settings. They share no sample, and are spread over several
 * references, as one that is unlucky raises the rate of all its windows.
 */
export async function alarmRate(
  { training, live = training, weight }: Scenario,
  kind: keyof typeof gatherers,
  { references, windowsForEach, samples = WINDOW }: { references: number; windowsForEach: number; samples?: number },
): Promise<number> {
  const options = { weight: weight && (() => columnOf(samples, weight)) };
  let alarms = 0;
  for (let trial = 0; trial < references; trial++) {
    const gather = gatherers[kind] as typeof scanMoments;
    const reference: AnyStats = await lastValueFrom(of(columnOf(REFERENCE_SIZE, training())).pipe(gather()));
    const watch = detectDrift(reference, options);
    for (let window = 0; window < windowsForEach; window++) {
      alarms += await lastValueFrom(
        of(columnOf(samples, live())).pipe(
          watch,
          count(({ drifted }) => drifted),
        ),
      );
    }
  }
  return alarms / (references * windowsForEach);
}
