import { from, map } from 'rxjs';
import { detectDrift, moments, scanDistribution, scanQuantiles } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertThrows, collect } from '../support/assertions.js';
import { lastOf } from '../support/splits.js';
import { normalFrom, randomFrom } from '../support/tensors.js';

const normal = normalFrom(11);
const uniform = randomFrom(12);
const table = (rows: number, features: number, draw: (feature: number) => number) => ({
  data: Float64Array.from({ length: rows * features }, (_, at) => draw(at % features)),
  shape: [rows, features],
});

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

test('it judges once a bucket and at the end, unless emit says otherwise', async () => {
  for (const operator of [scanDistribution, scanQuantiles] as any[]) {
    const reference = await lastOf(Array.from({ length: 500 }, normal), operator());
    let fed = 0;
    const judgedAt = (options?) =>
      collect(
        from(Array(250)).pipe(
          map((_, index) => ((fed = index + 1), 5)),
          detectDrift(reference, options),
          map(({ drifted }: any) => drifted && fed),
        ),
      );
    assert.equal(await judgedAt(), [100, 200, 250]);
    assert.equal(await judgedAt({ emit: { every: 120 } }), [120, 240, 250]);
  }
});

test('each group is judged apart, against either kind of reference', async () => {
  const training = Array.from({ length: 2000 }, normal);
  const inputs = Array.from({ length: 1000 }, (_, at) =>
    at % 2 ? { site: 'broken', x: 9 + normal() } : { site: 'sound', x: normal() },
  );
  const options = { select: ({ x }) => x, groupBy: ({ site }) => site, window: { samples: 200, buckets: 4 } };
  for (const reference of [await lastOf(training, scanDistribution()), moments(training, { featureAxis: null })]) {
    const { broken, sound } = await lastOf(inputs, detectDrift(reference, options));
    assert.equal([broken.drifted, sound.drifted], [true, false]);
  }
});

test('against moments a time window is full once its duration has passed, and names the features', async () => {
  let time = 0;
  const reference = moments([[0], [2]], { featureNames: ['age'] });
  const drift$ = from([0, 600, 1200]).pipe(
    map((at) => ((time = at), [50])),
    detectDrift(reference, { window: { duration: 1000, clock: { now: () => time } } }),
  );
  assert.equal(
    (await collect(drift$)).map(({ names }) => names),
    [[], [], ['age']],
  );
});

test('an option for the other kind of reference is refused', async () => {
  const distribution = await lastOf([1], scanDistribution());
  assertThrows(() => detectDrift(distribution, { threshold: 3 }), 'TypeError', 'threshold', 'alpha');
  assertThrows(() => detectDrift(moments(1), { alpha: 0.1 }), 'TypeError', 'alpha', 'scanDistribution');
});

test('a distribution with no names gives indexes as names, and moments with none give no such key', async () => {
  const rows = (raise: number) => table(200, 2, (feature) => normal() + feature * raise);
  const [byDistribution] = await collect(
    from([rows(9)]).pipe(detectDrift(await lastOf([rows(0)], scanDistribution()))),
  );
  assert.equal((byDistribution as any).names, ['1']);
  const [byMoments] = await collect(from([rows(9)]).pipe(detectDrift(moments(rows(0)), { window: 1 })));
  assert.equal(Object.keys(byMoments), ['drifted', 'features', 'scores']);
});

test.run();
