import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { rowMajorView, toFloat64 } from '../../src/core/tensor/index.js';
import { Dependence } from '../../src/drift/dependence.js';
import { lastRows } from '../../src/drift/last-rows.js';
import { normalFrom } from '../support/tensors.js';

const batchOf = (data: Float64Array, shape: number[], featureAxis: number) => ({
  values: rowMajorView(data, shape),
  featureAxes: [featureAxis],
  features: shape[featureAxis],
  weights: undefined,
  mask: undefined,
  skipNonFinite: false,
});

test('the last rows of images are the bottom of each channel of the last one', () => {
  const indexes = new Float64Array(3 * 2 * 4 * 2).map((_, index) => index);
  const { values } = lastRows(batchOf(indexes, [3, 2, 4, 2], 1), 3)!;
  assert.equal([...toFloat64(values)], [36, 37, 38, 39, 44, 45, 46, 47]);
});

test('a long batch that ends in a constant is judged by what came before', () => {
  const normal = normalFrom(71);
  const repeated = Array.from({ length: 500 }, () => new Array(20).fill(normal())).flat();
  const dependence = new Dependence(1);
  dependence.addBatch(batchOf(Float64Array.from([...repeated, ...new Array(5000).fill(0)]), [15_000, 1], 1));
  assert.ok(dependence.independenceOf(0) <= 1 / 20);
});

test.run();
