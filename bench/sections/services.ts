// What a service meets: one sample an input with a result for each, windows of such samples, and its slowest input.
import { lastValueFrom, of, Subject, type OperatorFunction } from 'rxjs';
import * as metrics from 'rxjs-metrics';
import { chosenRows, now, printTable, raceRepeated, ratio, type Repeatable, type Row } from '../harness.js';
import { normal, random, randomNormal } from '../workloads/data.js';
import { makeLivedIn } from '../workloads/lived-in.js';

type Operator = OperatorFunction<never, unknown>;

const rowOf = (features: number) => () => randomNormal([1, features]);
const scored = (rows: number, classes: number) => () => ({
  predictions: randomNormal([rows, classes]),
  targets: Int32Array.from({ length: rows }, () => classes * random()),
});
const distribution = (options: object): Operator => metrics.scanDistribution(options);
const classification = (options: object): Operator => metrics.scanClassification({ from: 'logits', ...options });

function feeding(operator: Operator): (input: unknown) => void {
  const source = new Subject<never>();
  let failure: unknown;
  source.pipe(operator).subscribe({ error: (error) => (failure = error) });
  return (input) => {
    source.next(input as never);
    if (failure) throw failure;
  };
}

/** Goes round the inputs. After one round, the bins are at their limit. */
function cycling(operator: Operator, inputs: readonly unknown[]): Repeatable {
  const feed = feeding(operator);
  inputs.forEach(feed);
  let next = 0;
  return (times) => {
    for (let done = 0; done < times; done++) feed(inputs[next++ % inputs.length]);
  };
}

const streams = [
  { name: '`scanDistribution` of numbers', operator: distribution, input: normal },
  { name: '`scanDistribution` of rows of 20', operator: distribution, input: rowOf(20) },
  { name: '`scanClassification` of 10 logits', operator: classification, input: scored(1, 10) },
];

makeLivedIn();
const costs: Row[] = [];
for (const { name, operator, input } of chosenRows(streams)) {
  const inputs = Array.from({ length: 6000 }, (): unknown => input());
  const feed = (options: object): Repeatable => cycling(operator(options), inputs);
  const { last, each, window, decay } = await raceRepeated(
    { last: feed({ emit: 'last' }), each: feed({}), window: feed({ window: 5000 }), decay: feed({ decay: 0.999 }) },
    { rounds: 5 },
  );
  costs.push({
    Work: name,
    'µs an input': Number((1000 * each).toPrecision(2)),
    "Of `emit: 'last'`": ratio(each / last),
    'With a window of 5,000': ratio(window / each),
    'With a decay': ratio(decay / each),
  });
}
printTable('One sample an input, with a result for each; the ratios are of time', costs);

const driftFrom = (gather: unknown) => async (): Promise<Operator> => {
  const reference = await lastValueFrom(of(randomNormal([2500, 768])).pipe((gather as typeof metrics.scanMoments)()));
  return metrics.detectDrift(reference);
};
const ofDrift = (name: string, gather: unknown) => ({
  name: `\`detectDrift\` of 768 features against ${name}`,
  start: driftFrom(gather),
  input: rowOf(768),
  inputs: 2500,
});
/** Past the 4,096 samples at which the scores of all classes reach their limit. */
const ofClasses = (rows: number) => ({
  name: `\`scanClassification\` of ${rows}×256 logits`,
  start: async () => classification({}),
  input: scored(rows, 256),
  inputs: 6400 / rows,
});

const stalls: Row[] = [];
for (const { name, start, input, inputs } of chosenRows([
  ofDrift('moments', metrics.scanMoments),
  ofDrift('a distribution', metrics.scanDistribution),
  ofDrift('a covariance', metrics.scanCovariance),
  ofClasses(1),
  ofClasses(32),
])) {
  const feed = feeding(await start());
  const times = Array.from({ length: inputs }, () => {
    const next = input();
    const started = now();
    feed(next);
    return now() - started;
  });
  stalls.push({
    Work: name,
    'Mean, ms': Number((times.reduce((sum, time) => sum + time) / inputs).toPrecision(2)),
    'Slowest, ms': Math.max(...times).toFixed(0),
  });
}
printTable('The slowest input, with garbage collection and from the first one on', stalls);
