import { from, map } from 'rxjs';
import { compareDistributions, detectDrift, scanDistribution, scanQuantiles } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, collect } from '../support/assertions.js';
import { lastOf } from '../support/splits.js';
import { normalFrom, randomFrom } from '../support/tensors.js';

const normal = normalFrom(11);
const uniform = randomFrom(12);
const table = (rows: number, features: number, draw: (feature: number) => number) => ({
  data: Float64Array.from({ length: rows * features }, (_, at) => draw(at % features)),
  shape: [rows, features],
});

/** The verdict on one window of numbers. */
async function judge(training, live, options = {}, gather: any = scanDistribution): Promise<any> {
  return lastOf([live], detectDrift(await lastOf([training], gather({ featureAxis: null, ...options })), options));
}

/** The verdicts on windows that share no sample. */
async function verdicts(reference, windows: number, rows: number, draw: (feature: number) => number): Promise<any[]> {
  const windows$ = from(Array(windows)).pipe(map(() => table(rows, reference.counts.size, draw)));
  return collect(windows$.pipe(detectDrift(reference, { window: 1 })));
}

for (const [rows, features, windows] of [
  [100, 1, 2000],
  [100, 100, 200],
  [1000, 10, 300],
  [20_000, 1, 50],
]) {
  test(`with no change at most 2 % of windows of ${rows} samples and ${features} features alarm`, async () => {
    const reference = await lastOf([table(5000, features, normal)], scanDistribution());
    const alarms = (await verdicts(reference, windows, rows, normal)).filter(({ drifted }) => drifted);
    assert.ok(alarms.length <= 0.02 * windows, `${alarms.length} of ${windows}`);
  });
}

const changes: Record<string, () => number> = {
  'a shift of 0.5 std': () => normal() + 0.5,
  'a doubled spread': () => 2 * normal(),
  'two modes with the same mean and std': () => (uniform() < 0.5 ? -0.95 : 0.95) + Math.sqrt(1 - 0.95 ** 2) * normal(),
  '20 % missing values': () => (uniform() < 0.2 ? NaN : normal()),
};
const trials: [string, () => number, () => number][] = [
  ...Object.entries(changes).flatMap(([name, changed]) =>
    [0, 1000].map((mean): any => [`${name} at a mean of ${mean}`, () => mean + normal(), () => mean + changed()]),
  ),
  ['a doubling of lognormal values', () => Math.exp(normal()), () => 2 * Math.exp(normal())],
];

for (const [name, before, after] of trials) {
  test(`${name} is found by name in at least 95 % of windows of 1,000`, async () => {
    const reference = await lastOf([table(5000, 3, before)], scanDistribution({ featureNames: ['a', 'b', 'c'] }));
    const found = await verdicts(reference, 60, 1000, (feature) => (feature === 1 ? after() : before()));
    assert.ok(found.filter(({ names }) => names.join() === 'b').length >= 57);
  });
}

test('a change that is significant but small is no drift', async () => {
  const reference = await lastOf([table(20_000, 1, normal)], scanDistribution());
  const found = await verdicts(reference, 10, 20_000, () => normal() + 0.03);
  assert.ok(found.some(({ pValues }) => pValues.get(0) < 0.01));
  assert.not.ok(found.some(({ drifted }) => drifted));
});

test('values that differ only by the rounding of float32 raise no alarm', async () => {
  const tenths = Array.from({ length: 1000 }, (_, at) => [0.1, 0.2, 0.3, 0.4][at % 4]);
  const { drifted, scores } = await judge(tenths, Float32Array.from(tenths));
  assert.equal([drifted, scores], [false, 0]);
});

test('of 40 codes every second one vanishes, which the order of the values hides', async () => {
  const codes = (step: number) => Array.from({ length: 1000 }, () => step * Math.floor((uniform() * 40) / step));
  for (const gather of [scanDistribution, scanQuantiles]) {
    const { causes, scores } = await judge(codes(1), codes(2), {}, gather);
    assert.equal(causes, ['shares']);
    assert.ok(scores > 0.3 && scores <= 0.55, String(scores));
    assert.not.ok((await judge(codes(1), codes(1), {}, gather)).drifted);
  }
});

test('a flag that is set half as often, and a constant that has moved, are found', async () => {
  const flags = (share: number) => Array.from({ length: 1000 }, () => Number(uniform() < share));
  assert.ok((await judge(flags(0.95), flags(0.5))).drifted);
  assert.ok((await judge(Array(1000).fill(3), Array(100).fill(2))).drifted);
  const burst = Array.from({ length: 1000 }, (_, at) => (at >= 350 && at < 650 ? 2 : 3));
  assert.ok((await judge(Array(1000).fill(3), burst)).drifted);
});

test('missing values are found against a distribution or a sketch, skipped or not, even if none is left', async () => {
  const draws = (missing: number) => Array.from({ length: 1000 }, () => (uniform() < missing ? NaN : normal()));
  for (const gather of [scanDistribution, scanQuantiles]) {
    for (const options of [{}, { nonFinite: 'skip' }]) {
      assert.equal((await judge(draws(0.29), draws(0.64), options, gather)).causes, ['missing']);
      assert.equal((await judge(draws(0.29), draws(0.29), options, gather)).causes, []);
      const { causes, scores } = await judge(draws(0), draws(1), options, gather);
      assert.equal([causes, scores], [['missing'], 1]);
    }
  }
});

test('a sketch that is too coarse to show a change is refused, and a distribution shows it', async () => {
  const years = (first: number) => Array.from({ length: 1000 }, () => first + Math.floor(uniform() * (2021 - first)));
  await assertFails(
    judge(years(2000), years(2010), {}, scanQuantiles),
    'RangeError',
    '2000 to 2020',
    'scanDistribution()',
  );
  assert.ok((await judge(years(2000), years(2010))).drifted);
  assert.ok((await judge(Array(100).fill(2000), years(2010), {}, scanQuantiles)).drifted);
});

test("a small window has SciPy's exact p-value", async () => {
  assertClose((await judge([1, 2, 3, 4, 5], [6, 7, 8])).pValues, 2 / 56);
  assertClose((await judge([...Array(1000).keys()], [2000])).pValues, 2 / 1001);
});

test('the score is the ks of compareDistributions, whether the window keeps values or bins', async () => {
  const draws = (length: number, mean: number) => Array.from({ length }, () => Math.round(100 * (mean + normal())));
  const gathered = (values: number[]) => lastOf([values], scanDistribution({ featureAxis: null }));
  const [training, live] = [draws(2000, 0), draws(6000, 0.3)];
  const reference = await gathered(training);
  const inBatches = Array.from({ length: 60 }, (_, at) => live.slice(100 * at, 100 * at + 100));
  const roads: [unknown[], object, number][] = [
    [live, {}, 1000],
    [live.slice(-150), { window: 77 }, 77],
    [live, { window: { samples: 5000, buckets: 10 } }, 5000],
    [inBatches, { window: 45 }, 4500],
    [inBatches, { weight: () => 2 }, 1000],
    [inBatches, { mask: (batch) => (inBatches.indexOf(batch) % 3 ? undefined : 1) }, 1000],
    [[live], {}, 6000],
  ];
  for (const [inputs, options, held] of roads) {
    const { scores } = await lastOf(inputs, detectDrift(reference, options));
    assertClose(scores, compareDistributions(reference, await gathered(live.slice(-held))).ks, 1e-12);
  }
});

test.run();
