// Windows of every kind, filled and then turned over twice: the mean input, the slowest one, and the memory held.
import { Subject, type OperatorFunction } from 'rxjs';
import * as metrics from 'rxjs-metrics';
import { chosenRows, now, printTable, type Row } from '../harness.js';
import { heldKilobytes } from '../memory.js';
import { random, randomNormal } from '../workloads/data.js';
import { makeLivedIn } from '../workloads/lived-in.js';

interface Case {
  readonly name: string;
  /** The inputs that fill the window. */
  readonly inputs: number;
  readonly operator: unknown;
  readonly input: () => unknown;
}

const edges = Array.from({ length: 33 }, (_, index) => index / 4 - 4);
const row = () => randomNormal([1, 20]);
const number = () => randomNormal([1]).data[0];
const scored = () => ({ predictions: randomNormal([1, 10]), targets: [Math.floor(10 * random())] });
const predicted = () => ({ predictions: row(), targets: row() });

/** A millisecond passes with each input. */
let time = 0;
const clock = { now: () => time };

const window = 10_000;
const ofRows = (name: string, operator: unknown, input: () => unknown = row): Case => ({
  name: `\`${name}\`, 10,000 rows`,
  inputs: window,
  operator,
  input,
});

const cases: Case[] = [
  ofRows('windowedMean', metrics.windowedMean(window)),
  ofRows('scanMoments', metrics.scanMoments({ window })),
  ofRows('scanHistogram', metrics.scanHistogram({ edges, window })),
  ofRows('scanCovariance', metrics.scanCovariance({ window })),
  ofRows('scanQuantiles', metrics.scanQuantiles({ window })),
  ofRows('scanDistribution', metrics.scanDistribution({ window })),
  ofRows('scanClassification', metrics.scanClassification({ from: 'logits', window }), scored),
  ofRows('scanRegression', metrics.scanRegression({ window }), predicted),
  {
    name: '`scanQuantiles`, 30,000 numbers',
    inputs: 30_000,
    operator: metrics.scanQuantiles({ window: 30_000 }),
    input: number,
  },
  {
    name: '`scanQuantiles`, ten minutes of 1,000 numbers a second in 10 buckets',
    inputs: 600_000,
    operator: metrics.scanQuantiles({ window: { duration: 600_000, buckets: 10, clock }, emit: { every: 1000 } }),
    input: () => Math.exp(number()),
  },
];

async function measure({ name, inputs, operator, input }: Case): Promise<Row> {
  const before = await heldKilobytes();
  const source = new Subject<unknown>();
  let outputs = 0;
  const subscription = source.pipe(operator as OperatorFunction<unknown, unknown>).subscribe(() => outputs++);
  let total = 0;
  let slowest = 0;
  for (let index = 0; index < 3 * inputs; index++, time++) {
    const next = input();
    const started = now();
    source.next(next);
    const elapsed = now() - started;
    total += elapsed;
    slowest = Math.max(slowest, elapsed);
  }
  const held = (await heldKilobytes()) - before;
  if (subscription.closed || outputs === 0) throw new Error(`${name} did not run`);
  subscription.unsubscribe();
  return {
    Window: name,
    'µs an input': Number(((total * 1000) / (3 * inputs)).toPrecision(2)),
    'Slowest, ms': Number(slowest.toPrecision(2)),
    'MB held': held < 500 ? 'under 1' : Math.round(held / 1000),
  };
}

makeLivedIn();
const rows: Row[] = [];
for (const one of chosenRows(cases)) rows.push(await measure(one));
printTable('Long windows; a row has 20 features, or 10 logits', rows);
