import { detectDrift, scanCovariance, scanDistribution, scanMoments } from 'rxjs-metrics';
import { toPrometheus } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertThrows } from '../support/assertions.js';
import { lastOf } from '../support/splits.js';
import { normalFrom } from '../support/tensors.js';

const normal = normalFrom(61);
const listOf = <T>(length: number, make: () => T) => Array.from({ length }, make);
const verdictOn = (inputs: unknown[], reference, options?) => lastOf(inputs, detectDrift(reference, options));

/** Two features that nearly agree: the std of their difference is 0.1. */
function twins(gap = 0): number[] {
  const shared = normal();
  return [shared, shared + 0.1 * normal() + gap];
}
const training = listOf(5000, twins);
const reference = await lastOf([training], scanCovariance({ featureNames: ['a', 'b'] }));

test('a shift that no feature shows by itself is found, and its score is the Mahalanobis distance', async () => {
  const rows = listOf(1000, () => twins(0.1));
  assert.not.ok((await verdictOn(rows, await lastOf([training], scanMoments()))).drifted);
  const drift = await verdictOn(rows, reference);
  assert.equal([drift.names, drift.causes], [['mean vector'], ['mean']]);
  // Three standard errors.
  assert.ok(Math.abs(drift.scores - 1) < 0.11, `${drift.scores}`);
  assert.match(toPrometheus({ drift }), 'drift_alarm{feature="mean vector"} 1');
  assert.not.ok((await verdictOn(rows, reference, { threshold: 1.5 })).drifted);
});

test('a shift that is significant but small is no drift', async () => {
  const { drifted, pValues } = await verdictOn([listOf(20_000, () => twins(0.012))], reference);
  assert.ok(!drifted && pValues < 1e-4, `${pValues}`);
});

test('named inputs are matched by name', async () => {
  const data = Float64Array.from(listOf(1000, () => [7, ...twins().reverse()]).flat());
  assert.not.ok((await verdictOn([{ data, shape: [1000, 3], featureNames: ['c', 'b', 'a'] }], reference)).drifted);
});

test('constants and flat directions raise no alarm under rounding, and do when they move', async () => {
  const flat = (gap: number, constant: number) => () => {
    const [first, second] = [normal(), normal()];
    return [first, second, gap - first - second, constant, 0];
  };
  const flatReference = await lastOf([listOf(2000, flat(0, 0.1))], scanCovariance());
  const drifts = async (draw) => (await verdictOn([listOf(1000, draw)], flatReference)).drifted;
  assert.not.ok(await drifts(() => flat(0, 0.1)().map(Math.fround)));
  assert.ok(await drifts(flat(0.05, 0.1)));
  assert.ok(await drifts(flat(0, 0.2)));
});

test('a gross shift is found also where each sample comes 20 times, and so is a burst', async () => {
  const vector = (shift: number) => listOf(100, () => shift + normal());
  const wide = await lastOf([listOf(500, () => vector(0))], scanCovariance());
  const repeated = listOf(50, () => new Array(20).fill(vector(3))).flat();
  assert.ok((await verdictOn([repeated], wide)).drifted);
  assert.ok((await verdictOn([[...listOf(800, () => vector(0)), ...listOf(200, () => vector(100))]], wide)).drifted);
});

test('a NaN is a drift, unless its sample is skipped as a whole', async () => {
  const rows = [...listOf(900, twins), ...listOf(100, () => [50, NaN])];
  assert.equal((await verdictOn([rows], reference)).causes, ['non-finite']);
  assert.not.ok((await verdictOn([rows], reference, { nonFinite: 'skip' })).drifted);
});

test('too few samples for the features are refused, with advice that works', async () => {
  const vectors = (length: number) => listOf(length, () => listOf(50, normal));
  const few = await lastOf([vectors(50)], scanCovariance());
  assertThrows(() => detectDrift(few), 'RangeError', '50 features, got 50', '250 or more', 'scanDistribution()');
  for (const advised of [
    await lastOf([vectors(250)], scanCovariance()),
    await lastOf([vectors(50)], scanDistribution()),
  ]) {
    assert.not.ok((await verdictOn([vectors(1000)], advised)).drifted);
  }
  const lopsided = await lastOf(
    [vectors(100)],
    scanCovariance({ weight: () => listOf(100, () => Math.exp(3 * normal())) }),
  );
  assertThrows(() => detectDrift(lopsided), 'RangeError', 'weights that are worth');
});

test.run();
