// Whether the cost of a value, or the memory held, grows with the stream, the window or the batch.
import { existsSync, readFileSync } from 'node:fs';
import { map, range, Subject, type OperatorFunction } from 'rxjs';
import { scanMoments, smoothedMean, standardizeOnline, windowedMean } from 'rxjs-metrics';
import { checkClose, printTable, raceRepeated, ratio, repeating, type Repeatable, type Row } from '../harness.js';
import { heldKilobytes } from '../memory.js';
import { randomTensor, subscribed, type Tensor } from '../workloads/data.js';
import { makeLivedIn } from '../workloads/lived-in.js';

makeLivedIn();
const rows: Row[] = [];

/** `prepare` gives the work at a size, and the number of values in it. */
async function tenfold(name: string, size: number, prepare: (size: number) => [Repeatable, number]) {
  const [[small, smallValues], [large, largeValues]] = [size, 10 * size].map(prepare);
  const times = await raceRepeated({ small, large });
  const [before, after] = [times.small / smallValues, times.large / largeValues];
  rows.push({
    Work: name,
    From: size,
    'ns a value': Number((before * 1e6).toPrecision(2)),
    'At ten times that': ratio(after / before),
  });
}

/** The numbers 0.5, 1.5 and so on, of which the last `window` have a known mean. */
function counting(length: number, window: number, operator: OperatorFunction<number, number | { mean: number }>) {
  const numbers = range(0, length).pipe(map((index) => index + 0.5));
  const work = repeating(() => {
    let latest: number | { mean: number } = NaN;
    numbers.pipe(operator).subscribe((output) => (latest = output));
    checkClose('the mean', [(latest as { mean?: number }).mean ?? latest], [length - window / 2], 1e-12);
  });
  return [work, length] as [Repeatable, number];
}

/** With any window full from the start. */
function feeding(operator: OperatorFunction<Tensor, unknown>, tensor: Tensor, window = 0): [Repeatable, number] {
  const { feed } = subscribed(operator, tensor);
  feed(window);
  return [feed, tensor.data.length];
}

await tenfold('`windowedMean(20)`: the stream', 50_000, (length) => counting(length, 20, windowedMean(20)));
await tenfold('`scanMoments()`: the stream', 50_000, (length) => counting(length, length, scanMoments()));
await tenfold('`windowedMean`: the window', 1000, (window) => counting(100_000, window, windowedMean(window)));
await tenfold('`scanMoments`: the window', 1000, (window) => counting(30_000, window, scanMoments({ window })));
await tenfold('`windowedMean` of [784]: the window', 20, (window) =>
  feeding(windowedMean(window), randomTensor([784]), window),
);
await tenfold('`scanMoments` of [256, 128]: the window', 20, (window) =>
  feeding(scanMoments({ window }), randomTensor([256, 128]), window),
);
await tenfold('`scanMoments` of [N, 128]: the batch', 4096, (size) =>
  feeding(scanMoments(), randomTensor([size, 128])),
);
await tenfold('`windowedMean(20)` of [N, 128] by feature: the batch', 256, (size) =>
  feeding(windowedMean(20, { featureAxis: -1 }), randomTensor([size, 128])),
);
printTable('Ten times the stream, the window or the batch', rows);

async function growthOf<Input>(name: string, operator: OperatorFunction<Input, unknown>, input: Input, inputs: number) {
  const { feed, latest } = subscribed(operator, input);
  feed(inputs);
  const before = await heldKilobytes();
  feed(9 * inputs);
  const growth = (await heldKilobytes()) - before;
  // Using the subscription again keeps it from being collected early.
  feed(1);
  if (latest() === undefined) throw new Error(`${name} emitted nothing`);
  return { Operator: name, Inputs: inputs, 'kB more after ten times as many': Math.round(growth) || 0 };
}

const batch = randomTensor([32, 16]);
printTable('Memory held', [
  await growthOf('`windowedMean(10000)` of numbers', windowedMean(10_000), 0.1, 500_000),
  await growthOf('`scanMoments()` of numbers', scanMoments(), 0.1, 500_000),
  await growthOf('`scanMoments({window: 20})` of batches', scanMoments({ window: 20 }), batch, 10_000),
  await growthOf('`standardizeOnline()` of batches', standardizeOnline(), batch, 10_000),
]);

/** Only Linux tells. */
function addressSpaceGigabytes(): number {
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
  return Number(/VmSize:\s*(\d+)/.exec(status)?.[1]) / 1e6;
}

type Mean = (options: { groupBy: () => string; maxGroups: number; emit: 'last' }) => unknown;

/** Gives each group 5 tensors, and then ends the stream. */
async function lifeOf(name: string, mean: Mean, groups: number, elements: number): Promise<Row> {
  const tensor = randomTensor([elements]);
  const [heldBefore, spaceBefore] = [await heldKilobytes(), addressSpaceGigabytes()];
  const heldMegabytes = async () => Math.round(((await heldKilobytes()) - heldBefore) / 1000) || 0;
  let sent = 0;
  let results = 0;
  const source = new Subject<Tensor>();
  const operator = mean({ groupBy: () => String(sent % groups), maxGroups: groups, emit: 'last' });
  const subscription = source
    .pipe(operator as OperatorFunction<Tensor, object>)
    .subscribe((means) => (results = Object.keys(means).length));
  for (; sent < 5 * groups; sent++) source.next(tensor);
  const [held, space] = [await heldMegabytes(), addressSpaceGigabytes() - spaceBefore];
  source.complete();
  const left = await heldMegabytes();
  if (!subscription.closed || results !== groups) throw new Error(`${name} did not give its groups`);
  return {
    Operator: name,
    Groups: groups,
    Elements: elements,
    'MB held': held,
    'GB of address space': Number.isNaN(space) ? '' : Math.max(0, space).toFixed(1),
    'MB after the end': left,
  };
}

const means: Record<string, Mean> = {
  '`windowedMean(4)`': (options) => windowedMean(4, options),
  '`smoothedMean(0.9)`': (options) => smoothedMean(0.9, options),
};
const lives: Row[] = [];
for (const [name, mean] of Object.entries(means)) {
  lives.push(await lifeOf(name, mean, 1, 1_000_000));
  lives.push(await lifeOf(name, mean, 100, 20_000));
  lives.push(await lifeOf(name, mean, 10_000, 200));
}
printTable('The means of tensors, while they run and after', lives);
