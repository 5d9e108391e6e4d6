// Under a decay, a value that is not finite shows until its weight is below rounding, and then leaves no trace.
import { of, tap } from 'rxjs';
import * as library from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, collect, plain } from '../support/assertions.js';

const { classificationMetrics, quantile } = library;
const pairs = { predictions: (row) => [row], targets: () => [[1, 2]] };
const average = library.defineStatistic({
  name: 'average',
  of: ([value]: number[]) => ({ sum: value, weight: 1 }),
  merge: (a, b) => ({ sum: a.sum + b.sum, weight: a.weight + b.weight }),
  scale: ({ sum, weight }, factor) => ({ sum: sum * factor, weight: weight * factor }),
});

/** Each takes rows of two features. `read` gives numbers that a bad value in the first feature spoils. */
const subjects: Record<string, [operator: (options) => any, read: (stats) => unknown[]]> = {
  moments: [library.scanMoments, ({ mean, std }) => [mean, std]],
  'moments of order 4': [(options) => library.scanMoments({ ...options, order: 4 }), ({ kurtosis }) => [kurtosis]],
  quantiles: [library.scanQuantiles, (stats) => [quantile(stats, 0.4), stats.min, stats.max]],
  distribution: [library.scanDistribution, (stats) => [quantile(stats, 0.4), stats.min, stats.max]],
  covariance: [library.scanCovariance, ({ mean, covariance }) => [mean, covariance]],
  regression: [(options) => library.scanRegression({ ...options, ...pairs }), ({ mae, rmse }) => [mae, rmse]],
  classification: [
    (options) =>
      library.scanClassification({ ...options, ...pairs, from: 'logits', task: 'multilabel', targets: () => [[0, 1]] }),
    (stats) => [classificationMetrics(stats).logLoss, classificationMetrics(stats).f1],
  ],
  "user's statistic": [(options) => library.scanStats(average, options), ({ value }) => [value.sum / value.weight]],
};

const rowAt = (step: number) => [1 + ((step * 7) % 5), 1 + ((step * 3) % 4)];
const rows = (length: number) => Array.from({ length }, (_, step) => rowAt(step));
const isFinite = (values: unknown[]) => values.map(plain).flat(3).every(Number.isFinite);

/** Both halve the weights at each input. */
const decays = {
  'a factor': () => 0.5,
  'a half-life'() {
    let time = 0;
    return { halfLife: 10, clock: { now: () => time }, tick: () => (time += 10) };
  },
};

async function resultsOf(operator, makeDecay, inputs: number[][]): Promise<any[]> {
  const given = makeDecay();
  const decay = given.tick ? { halfLife: given.halfLife, clock: given.clock } : given;
  return collect(
    of(...inputs).pipe(
      tap(() => given.tick?.()),
      operator({ decay }),
    ),
  );
}

for (const [name, [operator, read]] of Object.entries(subjects)) {
  for (const [decayName, makeDecay] of Object.entries(decays)) {
    test(`${name} under ${decayName}: NaN and Infinity show, and are gone once their weight is below rounding`, async () => {
      const expected = read((await resultsOf(operator, makeDecay, rows(70))).at(-1)).map(plain);
      // An infinite logit for a target of 0 has an infinite loss, but −∞ is right.
      for (const bad of name === 'classification' ? [NaN, Infinity] : [NaN, Infinity, -Infinity]) {
        const results = await resultsOf(operator, makeDecay, rows(70).with(5, [bad, rowAt(5)[1]]));
        // After n more inputs the first six hold about 2⁻ⁿ of the weight.
        const spoilt = results.flatMap((stats, step) => (step >= 5 && !isFinite(read(stats)) ? [step] : []));
        assert.equal([spoilt[0], spoilt.at(-1), spoilt.length], [5, 57, 53], `${bad}`);
        assertClose(read(results.at(-1)).map(plain), expected, 1e-13);
        assertClose(results.at(-1).count, 2);
      }
    });
  }

  test(`${name} under decay 0: a NaN is gone at the next input`, async () => {
    const results = await resultsOf(operator, () => 0, [rowAt(0), [NaN, 1], rowAt(0)]);
    assert.equal(read(results[2]).map(plain), read(results[0]).map(plain));
  });
}

test('a feature recovers by itself, while another stays NaN', async () => {
  const inputs = rows(80).map(([first, second], step) => [step === 3 ? NaN : first, step % 10 === 0 ? NaN : second]);
  for (const name of ['moments', 'quantiles', 'distribution', 'regression']) {
    const [operator, read] = subjects[name];
    const [found, expected] = await Promise.all(
      [inputs, rows(80)].map(async (each) => read((await resultsOf(operator, () => 0.5, each)).at(-1))[0]),
    );
    assertClose(plain(found), [plain(expected)[0], NaN], 1e-13, name);
  }
});

test('a second NaN starts the wait anew, in a stream of numbers too', async () => {
  const values = Array.from({ length: 100 }, (_, step) => (step === 0 || step === 40 ? NaN : 3));
  const means = (await collect(of(...values).pipe(library.scanMoments({ decay: 0.5 })))).map(({ mean }) => mean);
  assert.equal([means.findIndex(Number.isFinite), means.at(-1)], [93, 3]);
});

test('a statistic with no name recovers too', async () => {
  const bare = { of: (value: number) => value, merge: (a, b) => a + b, scale: (sum, factor) => sum * factor };
  const sums = await collect(of(NaN, ...Array(60).fill(1)).pipe(library.scanStats(bare, { decay: 0.5 })));
  assertClose([sums[1], sums.at(-1)], [NaN, 2]);
});

test('a checkpoint that holds a NaN recovers', async () => {
  const [resumeFrom] = await collect(of(NaN).pipe(library.scanMoments({ decay: 0.5 })));
  const results = await collect(of(...Array(60).fill(3)).pipe(library.scanMoments({ decay: 0.5, resumeFrom })));
  assert.is(results.at(-1)!.mean, 3);
});

test("a merged total forgets a worker's NaN when that has aged below rounding", async () => {
  const at = async (time: number, value: number) =>
    (await collect(of(value).pipe(library.scanMoments({ decay: { halfLife: 1, clock: { now: () => time } } }))))[0];
  assert.ok(Number.isNaN(library.combineStats(await at(0, NaN), await at(50, 3)).mean));
  assert.is(library.combineStats(await at(0, NaN), await at(60, 3)).mean, 3);
});

test('without a decay a NaN stays, however light', async () => {
  const weight = (value: number) => (Number.isNaN(value) ? 1e-30 : 1);
  const results = await collect(of(NaN, 1, 2).pipe(library.scanMoments({ weight })));
  assert.ok(Number.isNaN(results.at(-1)!.mean));
});

test.run();
