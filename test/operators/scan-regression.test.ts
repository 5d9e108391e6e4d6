import { readFileSync } from 'node:fs';
import { of } from 'rxjs';
import { scanRegression, toFeatures } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, plain } from '../support/assertions.js';
import { chunksOf, lastOf } from '../support/splits.js';
import { flat } from '../support/tensors.js';

const cases = JSON.parse(readFileSync('test/operators/fixtures/evaluation-cases.json', 'utf8'));
const evaluate = (predictions, targets, options?) => lastOf([{ predictions, targets }], scanRegression(options));

for (const { name, predictions, targets, weight, expected } of cases.regression) {
  test(`the metrics agree with scikit-learn: ${name}`, async () => {
    for (const batchSize of [1, 7, 1000]) {
      const pick = (list) => (rows: number[]) => rows.map((row) => list[row]);
      const options = { predictions: pick(predictions), targets: pick(targets), weight: weight && pick(weight) };
      const stats = await lastOf(chunksOf([...targets.keys()], batchSize), scanRegression(options));
      for (const [result, values] of Object.entries(expected)) assertClose(flat(stats[result]), values, 1e-9, result);
    }
  });
}

test('the values do not depend on the offset or the scale', async () => {
  for (const offset of [0, 1e5, 1e15]) {
    const inputs = [1, 2, 3, 4].map((step) => ({
      targets: offset + step,
      predictions: offset + (step === 4 ? 6 : step),
    }));
    const { r2, explainedVariance, pearson, bias } = await lastOf(inputs, scanRegression());
    assertClose([r2, explainedVariance, pearson, bias], [0.2, 0.4, 8 / Math.sqrt(70), 0.5]);
  }
  assertClose(
    (
      await evaluate(
        [1, 2, 3, 6].map((value) => value * 2 ** -60),
        [1, 2, 3, 4],
      )
    ).pearson,
    8 / Math.sqrt(70),
  );
});

test('a constant target gives an r2 of 1 if exact and else 0', async () => {
  const targets = Array(300).fill(0.1);
  const [exact, off] = [await evaluate(targets, targets), await evaluate(targets.with(0, 0.2), targets)];
  assert.equal([exact.r2, exact.explainedVariance, exact.pearson, off.r2], [1, 1, NaN, 0]);
});

test('a column beside a list is one output, and nothing else is broadcast', async () => {
  assert.is((await evaluate([[1], [4]], [1, 2])).mae, 1);
  assert.is((await evaluate([1, 4], [[1], [2]])).mae, 1);
  const input$ = of({
    predictions: [
      [1, 2],
      [3, 4],
    ],
    targets: [1, 2],
  });
  await assertFails(input$.pipe(scanRegression()), 'ShapeError', 'input 0', '[2, 2]', 'got [2]');
});

test('a non-finite value on either side shows, is skipped for its output alone, or is refused', async () => {
  const sides = [
    [
      [1, NaN],
      [2, 5],
    ],
    [
      [0, 0],
      [0, 0],
    ],
  ];
  for (const [predictions, targets] of [sides, sides.toReversed()]) {
    assertClose(plain((await evaluate(predictions, targets)).mae), [1.5, NaN]);
    const { mae, counts, skipped } = await evaluate(predictions, targets, { nonFinite: 'skip' });
    assert.equal([plain(mae), plain(counts), skipped], [[1.5, 5], [2, 1], 1]);
    await assertFails(
      evaluate(predictions, targets, { nonFinite: 'error', featureNames: ['a', 'b'] }),
      'RangeError',
      '"b"',
    );
  }
});

test('[N, 1] on both sides gives numbers, unless the axis is asked for or a checkpoint has it', async () => {
  const column = (...values: number[]) => values.map((value) => [value]);
  const [predictions, targets] = [column(1, 4), column(1, 2)];
  assert.is((await evaluate(predictions, targets)).mae, 1);
  assert.is((await evaluate(predictions, targets, { weight: () => column(1, 3) })).mae, 1.5);
  assert.is((await evaluate(toFeatures({ y: 3, id: 9 }, ['id', 'y']), [[1]], { featureNames: ['y'] })).mae, 2);
  const kept = await evaluate(predictions, targets, { featureAxis: -1 });
  assert.equal(plain(kept.mae), [1]);
  assert.equal(plain((await evaluate(column(4), column(0), { resumeFrom: kept })).mae), [2]);
});

test.run();
