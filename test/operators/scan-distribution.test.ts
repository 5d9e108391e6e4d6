import { readFileSync } from 'node:fs';
import {
  compareDistributions,
  minMaxScaler,
  moments,
  quantile,
  robustScaler,
  scanDistribution,
  scanQuantiles,
  standardScaler,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertThrows, plain } from '../support/assertions.js';
import { lastOf } from '../support/splits.js';
import { normalFrom } from '../support/tensors.js';

const { cases, shares } = JSON.parse(readFileSync('test/operators/fixtures/distribution-cases.json', 'utf8'));
const pooled = (values, options?, operator: any = scanDistribution) =>
  lastOf([values], operator({ featureAxis: null, ...options }));

for (const { name, reference, current, quantiles, ks, wasserstein, psi, exactPValue } of cases) {
  test(`quantiles are NumPy's inverted_cdf, at any scale of weights: ${name}`, async () => {
    for (const options of [{}, { weight: () => 1 }, { weight: () => 0.001 }]) {
      assertClose(quantile(await pooled(reference, options), shares as number[]), quantiles, 0);
    }
  });

  test(`compareDistributions agrees with SciPy, and never overstates ks once binned: ${name}`, async () => {
    const found: any = compareDistributions(await pooled(reference), await pooled(current));
    assertClose([found.ks, found.pValue, found.wasserstein, found.psi], [ks, exactPValue, wasserstein, psi], 1e-9);
    for (const [operator, options] of [
      [scanDistribution, { maxBins: 16 }],
      [scanDistribution, { maxBins: 220 }],
      [scanQuantiles, {}],
      [scanQuantiles, { maxBins: 5 }],
    ]) {
      const [before, after] = [await pooled(reference, options, operator), await pooled(current, options, operator)];
      assert.ok((compareDistributions(before, after).ks as number) <= ks + 1e-15);
      assert.is(compareDistributions(before, before).ks, 0);
    }
  });
}

test('quantiles are right in rank at any offset, for heavy tails and beside a far outlier', async () => {
  const normal = normalFrom(1);
  for (const draw of [normal, () => 1e9 + normal(), () => Math.exp(3 * normal()), () => normal() / normal()]) {
    const values = Float64Array.from({ length: 50_000 }, draw).fill(1e300, 0, 1);
    const distribution = await pooled(values);
    values.sort();
    for (const q of [0, 0.001, 0.25, 0.5, 0.99, 1]) {
      const [found, exact] = [quantile(distribution, q) as number, values[Math.max(0, Math.ceil(q * 50_000) - 1)]];
      assert.ok(Math.abs(found - exact) <= distribution.relativeError * Math.abs(exact), `${found}, not ${exact}`);
      assert.ok(Math.abs(values.findIndex((value) => value >= found) / 50_000 - q) < 0.001);
    }
  }
});

test('a window is exact again once the many values have left it', async () => {
  const many = Array.from({ length: 100 }, (_, index) => index / 7);
  const { relativeError, max } = await lastOf(
    [many, [1, 2], [3]],
    scanDistribution({ featureAxis: null, maxBins: 16, window: 2 }),
  );
  assert.equal([relativeError, max], [0, 3]);
});

test('non-finite values are weighed for each feature, when skipped too', async () => {
  const rows = [
    [1, NaN],
    [2, Infinity],
    [3, 5],
  ];
  const [shown, skipped] = await Promise.all(
    [undefined, 'skip'].map((nonFinite: any) => lastOf([rows], scanDistribution({ nonFinite }))),
  );
  assert.equal([shown.nonFinite, shown.counts, quantile(shown, 0.5)].map(plain), [
    [0, 2],
    [3, 3],
    [2, NaN],
  ]);
  assert.equal([skipped.nonFinite, skipped.counts, quantile(skipped, 0.5)].map(plain), [
    [0, 2],
    [3, 1],
    [2, 5],
  ]);
});

test('scaling all weights alike moves no quantile', async () => {
  for (const operator of [scanDistribution, scanQuantiles]) {
    for (const weight of [1, 0.3, 0.1, 1e-9, 7.7]) {
      const stats = await pooled([1, 2, 3, 4, 5, 6], { weight: () => weight }, operator);
      assert.equal(
        quantile(stats, [1 / 6, 0.5, 2 / 3]).map((value) => Math.round(value as number)),
        [1, 3, 4],
      );
    }
  }
});

test('robustScaler is right far from 0 with a distribution, and refuses bins that are too coarse', async () => {
  const years = [1000, 1002, 1004, 1006, 1008];
  assert.equal(plain(robustScaler(await pooled(years)).transform(years)), [-1, -0.5, 0, 0.5, 1]);
  assertClose(robustScaler(await pooled([1, 2, 3, 4, 5], {}, scanQuantiles)).transform(5), 1, 0.05);
  const sketch = await pooled(years, {}, scanQuantiles);
  assertThrows(() => robustScaler(sketch), 'RangeError', 'robustScaler:', 'feature 0', 'scanDistribution()');

  const normal = normalFrom(2);
  const cauchy = Array.from({ length: 5000 }, () => 1e9 + normal() / normal());
  const coarse = await pooled(cauchy, { maxBins: 16 });
  assertThrows(() => robustScaler(coarse), 'RangeError', 'maxBins');
  // The quartiles of the standard Cauchy distribution are ±1.
  assertClose(robustScaler(await pooled(cauchy, { maxBins: 8192 })).transform(1e9 + 20), 10, 0.1);
});

test('robustScaler divides a feature that is mostly 0 by 1, and offers wider quantiles for another such value', async () => {
  const rain = Array.from({ length: 20_000 }, (_, index) => (index % 5 === 0 ? index / 7 : 0));
  assert.equal(plain(robustScaler(await pooled(rain)).transform([0, 3])), [0, 3]);

  const imputed = await pooled(rain.map((value, index) => 5000 + (index % 2 ? value : -value)));
  assertThrows(() => robustScaler(imputed), 'RangeError', 'wider quantiles');
  // A tenth of the values lies evenly on each side, out to 20,000 / 7.
  assertClose(robustScaler(imputed, { quantiles: [0.05, 0.95] }).transform(5000 + 20_000 / 7), 1, 0.01);
});

test('features are compared by name, and other kinds or shapes are refused', async () => {
  const named = (rows, featureNames) => lastOf([rows], scanDistribution({ featureNames }));
  const reference = await named([[1, 10]], ['a', 'b']);
  assert.equal(plain(compareDistributions(reference, await named([[13, 1]], ['b', 'a'])).wasserstein), [0, 3]);
  const [single, sketch] = [await pooled([1]), await pooled([1], {}, scanQuantiles)];
  assertThrows(() => compareDistributions(reference, single), 'ShapeError', '[2]');
  assertThrows(() => compareDistributions(single, sketch), 'TypeError', 'one kind');
  assertThrows(() => compareDistributions(single, moments(1) as any), 'TypeError', 'current', "'moments'");
});

test('a scaler of moments that is given a distribution offers the one that takes it', async () => {
  const distribution = await pooled([1, 2, 3]);
  for (const scaler of [standardScaler, minMaxScaler] as ((stats: any) => unknown)[]) {
    assertThrows(() => scaler(distribution), 'TypeError', "'distribution'", 'scanMoments()', 'robustScaler()');
  }
});

test.run();
