// Each operator off its plain case: the time of a batch of 1024×32, as a multiple of that of the same batch in float32.
import { spawnSync } from 'node:child_process';
import type { OperatorFunction } from 'rxjs';
import * as metrics from 'rxjs-metrics';
import { chosenRows, printTable, raceRepeated, ratio, type Row } from '../harness.js';
import { random, randomMask, randomNormal, randomTensor, subscribed, type Tensor } from '../workloads/data.js';
import { makeLivedIn } from '../workloads/lived-in.js';

const ROWS = 1024;
const FEATURES = 32;
const shape = [ROWS, FEATURES];
const plain = randomNormal(shape);
const others = randomNormal(shape);
const classOfRow = (classes: number) => Int32Array.from({ length: ROWS }, () => random() * classes);
const targets = classOfRow(FEATURES);
const groups = classOfRow(4);
const mask = randomMask([ROWS]);
const weights = randomTensor([ROWS]);
const edges = Array.from({ length: 65 }, (_, index) => index / 8 - 4);

interface Variant {
  readonly name: string;
  readonly input?: Tensor | Record<string, Tensor>;
  readonly options?: object;
}

const half = (start: number): Tensor => ({
  data: plain.data.subarray(start, start + plain.data.length / 2),
  shape: [ROWS / 2, FEATURES],
});

const variants: Variant[] = [
  { name: 'uint8', input: randomTensor(shape, Uint8Array) },
  { name: 'float64', input: { data: Float64Array.from(plain.data), shape } },
  { name: 'strided', input: { ...plain, stride: [1, ROWS] } },
  { name: 'mask', options: { mask: () => mask } },
  { name: 'weight', options: { weight: () => weights } },
  { name: 'record', input: { first: half(0), second: half(plain.data.length / 2) } },
  { name: '4 groups', options: { groupBy: () => groups } },
  { name: 'window', options: { window: 20 } },
  { name: 'decay', options: { decay: 0.99 } },
];

interface Subject {
  readonly name: string;
  readonly operator: (options: object) => unknown;
  /** The variants that it does not take. */
  readonly lacks?: string[];
}

const byFeature = { featureAxis: -1 };
const paired = (second: unknown) => ({ predictions: (input: Tensor) => input, targets: () => second as Tensor });
const subjects: Subject[] = [
  {
    name: 'windowedMean',
    operator: (options) => metrics.windowedMean(20, { ...byFeature, ...options }),
    lacks: ['window', 'decay'],
  },
  {
    name: 'smoothedMean',
    operator: (options) => metrics.smoothedMean(0.9, { ...byFeature, ...options }),
    lacks: ['window', 'decay'],
  },
  { name: 'scanMoments', operator: (options) => metrics.scanMoments(options) },
  { name: 'scanHistogram', operator: (options) => metrics.scanHistogram({ edges, ...options }) },
  { name: 'scanQuantiles', operator: (options) => metrics.scanQuantiles(options) },
  { name: 'scanDistribution', operator: (options) => metrics.scanDistribution(options) },
  { name: 'scanCovariance', operator: (options) => metrics.scanCovariance(options) },
  {
    name: 'scanClassification',
    operator: (options) => metrics.scanClassification({ from: 'logits', ...paired(targets), ...options }),
    lacks: ['record'],
  },
  {
    name: 'scanRegression',
    operator: (options) => metrics.scanRegression({ ...paired(others), ...options }),
    lacks: ['record'],
  },
  { name: 'standardizeOnline', operator: (options) => metrics.standardizeOnline(options), lacks: ['4 groups'] },
];

function feedOf({ operator }: Subject, { input = plain, options = {} }: Omit<Variant, 'name'>) {
  const { feed } = subscribed(operator(options) as OperatorFunction<unknown, unknown>, input);
  feed(25);
  return feed;
}

const WITHOUT_WASM = '--without-webassembly';

/** The ms of each plain case, in a process that has no WebAssembly. */
function timesWithoutWasm(): Record<string, number> {
  const args = [...process.execArgv, process.argv[1], WITHOUT_WASM];
  return JSON.parse(spawnSync(process.execPath, args, { encoding: 'utf8' }).stdout);
}

async function survey(subject: Subject, withoutWasm: number): Promise<Row> {
  const taken = variants.filter(({ name }) => !subject.lacks?.includes(name));
  const contenders = Object.fromEntries(taken.map((variant) => [variant.name, feedOf(subject, variant)]));
  const times = await raceRepeated<string>({ plain: feedOf(subject, {}), ...contenders }, { rounds: 5 });
  return {
    Operator: `\`${subject.name}\``,
    'Plain, µs': Number((times.plain * 1000).toPrecision(2)),
    ...Object.fromEntries(variants.map(({ name }) => [name, name in times ? ratio(times[name] / times.plain) : ''])),
    'no wasm': ratio(withoutWasm / times.plain),
  };
}

if (process.argv.includes(WITHOUT_WASM)) {
  Reflect.deleteProperty(WebAssembly, 'Module');
  makeLivedIn();
  const contenders = Object.fromEntries(chosenRows(subjects).map((subject) => [subject.name, feedOf(subject, {})]));
  console.log(JSON.stringify(await raceRepeated(contenders, { rounds: 5 })));
} else {
  const withoutWasm = timesWithoutWasm();
  makeLivedIn();
  const rows: Row[] = [];
  for (const subject of chosenRows(subjects)) rows.push(await survey(subject, withoutWasm[subject.name]));
  printTable('Off the plain case, as a multiple of its time', rows);
}
