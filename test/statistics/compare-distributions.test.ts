import { compareDistributions, scanDistribution, scanQuantiles } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose } from '../support/assertions.js';
import { lastOf } from '../support/splits.js';

const pooled = (values, options?, gather: any = scanDistribution) =>
  lastOf([values], gather({ featureAxis: null, ...options }));
const compare = async (before, after, ...how): Promise<any> =>
  compareDistributions(await pooled(before, ...how), await pooled(after, ...how));
const times = (count: number, value: number): number[] => Array(count).fill(value);
const upTo = (length: number, start = 0) => Array.from({ length }, (_, index) => start + index);

test('values that differ only by the rounding of float32 are the same, on either side or mixed', async () => {
  const doubles = upTo(400).map((index) => [0.1, 0.2, 0.3, 0.4][index % 4]);
  const singles = Float32Array.from(doubles);
  for (const gather of [scanDistribution, scanQuantiles]) {
    for (const [before, after] of [
      [doubles, singles],
      [singles, doubles],
      [doubles, [...doubles, ...singles]],
    ]) {
      const { ks, pValue, psi } = await compare(before, after, {}, gather);
      assert.equal([ks, pValue, psi], [0, 1, 0]);
    }
  }
});

test('values that float32 cannot tell apart stay apart while both sides hold them', async () => {
  const stamps = upTo(20, 1.7e9);
  assert.is((await compare(stamps, upTo(20, 1.7e9 + 10))).ks, 0.5);
  assert.is((await compare(stamps, Float32Array.from(stamps))).ks, 0);
  assert.is((await compare([1e300], [2e300])).ks, 1);
});

test('a value that fills several deciles does not hide a change from psi', async () => {
  const { psi } = await compare([...times(95, 1), ...times(5, 0)], [...times(50, 1), ...times(50, 0)]);
  assertClose(psi, 0.45 * Math.log(0.5 / 0.05) + 0.45 * Math.log(0.95 / 0.5));
  for (const moved of [2, 4]) {
    assertClose((await compare(times(100, 3), times(100, moved))).psi, 2 * 0.995 * Math.log(200));
  }
});

test('the p-value of samples that do not overlap is twice the chance of their order', async () => {
  assertClose((await compare(upTo(5, 1), [6, 7, 8])).pValue, 2 / 56);
  assertClose((await compare(upTo(1000), [2000])).pValue, 2 / 1001);
});

test('a change in the share of missing values is in the result', async () => {
  const [before, after] = [29, 64].map((missing) => [...upTo(100 - missing), ...times(missing, NaN)]);
  for (const gather of [scanDistribution, scanQuantiles]) {
    for (const nonFinite of ['propagate', 'skip']) {
      const { missingChange, missingPValue } = await compare(before, after, { nonFinite }, gather);
      // SciPy's chi2.sf of the table's G statistic over Williams's correction.
      assertClose([missingChange, missingPValue], [0.35, 5.806200969893227e-7], 1e-9);
    }
  }
  const { missingChange, missingPValue } = await compare([1, 2], [3]);
  assert.equal([missingChange, missingPValue], [0, 1]);
});

test('the scale of the weights changes nothing', async () => {
  const [before, after] = [[...upTo(40), NaN], upTo(30, 20)];
  const plain = Object.values(await compare(before, after));
  for (const scale of [1e-200, 0.001, 100])
    assertClose(Object.values(await compare(before, after, { weight: () => scale })), plain, 1e-9);
});

test.run();
