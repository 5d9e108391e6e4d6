// What masks, weights and the other options of scanMoments cost, beside the same batch without them.
import { scanMoments, type ScanMomentsOptions } from 'rxjs-metrics';
import { checkClose, printTable, raceRepeated, ratio, type Row } from '../harness.js';
import { randomMask, randomTensor, sizeOf, subscribed, type Tensor } from '../workloads/data.js';
import { makeLivedIn } from '../workloads/lived-in.js';

const rows: Row[] = [];

/** `weightAt` gives the weight of the value at an index, from which a plain loop gets the mean to check against. */
async function compare(
  name: string,
  batch: Tensor,
  axis: number,
  options: ScanMomentsOptions<Tensor, number>,
  weightAt: (index: number) => number = () => 1,
) {
  const { shape, data } = batch;
  const plain = subscribed(scanMoments({ featureAxis: axis }), randomTensor(shape));
  const optioned = subscribed(scanMoments({ featureAxis: axis, ...options }), batch);
  const times = await raceRepeated({ plain: plain.feed, optioned: optioned.feed });

  const depth = sizeOf(shape.slice(axis + 1));
  const [sums, weights] = [0, 0].map(() => new Float64Array(shape[axis]));
  data.forEach((value, index) => {
    const feature = Math.floor(index / depth) % shape[axis];
    weights[feature] += weightAt(index);
    if (weightAt(index) > 0) sums[feature] += weightAt(index) * value;
  });
  const expected = sums.map((sum, feature) => sum / weights[feature]);
  checkClose(name, (optioned.latest().mean as Tensor).data, expected, 1e-12);
  rows.push({ Batch: shape.join('×'), With: name, 'Time, of plain': ratio(times.optioned / times.plain) });
}

/** A mask or weights, of which `placeOf` picks the element for an index of the batch. */
function weighted(name: string, shape: number[], axis: number, weights: Tensor, placeOf: (index: number) => number) {
  const options = { [name.includes('mask') ? 'mask' : 'weight']: () => weights };
  return compare(name, randomTensor(shape), axis, options, (index) => weights.data[placeOf(index)]);
}

makeLivedIn();
const table = [4096, 128];
const rowOf = (width: number) => (index: number) => Math.floor(index / width);
await weighted('mask [N]', table, 1, randomMask([4096]), rowOf(128));
await weighted('mask [N]', [65536, 3], 1, randomMask([65536]), rowOf(3));
await weighted('mask [N,T] on [N,T,F]', [64, 200, 32], 2, randomMask([64, 200]), rowOf(32));
const stepOf = (index: number) => rowOf(32 * 200)(index) * 200 + (index % 200);
await weighted('mask [N,T] on [N,F,T]', [64, 32, 200], 1, randomMask([64, 200]), stepOf);
await weighted('full mask, uint8', table, 1, randomMask(table), rowOf(1));
await weighted('full mask, float32', table, 1, randomMask(table, Float32Array), rowOf(1));
await weighted('weights [N]', table, 1, randomTensor([4096]), rowOf(128));

const gappy = randomTensor(table);
for (let index = 0; index < gappy.data.length; index += 97) gappy.data[index] = NaN;
await compare("'skip', 1 % NaN", gappy, 1, { nonFinite: 'skip' }, (index) => Number(index % 97 !== 0));
await compare("'skip', no NaN", randomTensor(table), 1, { nonFinite: 'skip' });
await compare("'error'", randomTensor(table), 1, { nonFinite: 'error' });
await compare('window 20', randomTensor(table), 1, { window: 20 });
await compare('decay', randomTensor(table), 1, { decay: 0.99 });
await compare('window 20, around 1000', randomTensor(table, Float32Array, 1000), 1, { window: 20 });
printTable('Options of `scanMoments` on float32', rows);
