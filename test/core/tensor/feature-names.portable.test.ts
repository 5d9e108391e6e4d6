import { of } from 'rxjs';
import { batches, readTensors, toFeatures, toNdarray } from 'rxjs-metrics';
import { addBatchAxis } from 'rxjs-metrics/tensor';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertThrows } from '../../support/assertions.js';

const NAMES = ['age', 'income'];
const people = [
  { age: 20, income: 1000 },
  { age: 40, income: 3000 },
];

test('toFeatures names its columns, and keeps its own copy of the names', () => {
  const names = [...NAMES];
  const features = toFeatures(people, names);
  names.reverse();
  assert.equal(features.featureNames, NAMES);
});

test('batches keep the names, however they are cut', () => {
  const xs = toFeatures(people, NAMES);
  for (const options of [{}, { shuffle: true }, { dtype: 'float32' }] as const) {
    for (const batch of batches(xs, { batchSize: 1, ...options })) assert.equal(batch.featureNames, NAMES);
  }
  const [record] = batches({ xs, ys: [0, 1] });
  assert.equal([record.xs.featureNames, record.ys.featureNames], [NAMES, undefined]);
});

test('batches of rank 1 cut the named axis, so they have no names', () => {
  const [batch] = batches({ data: [1, 2], shape: [2], featureNames: NAMES } as any, { batchSize: 1 });
  assert.not.ok('featureNames' in batch);
});

test('toNdarray, addBatchAxis and readTensors keep the names', () => {
  const xs = toFeatures(people, NAMES);
  assert.equal(toNdarray(xs).featureNames, NAMES);
  assert.equal((addBatchAxis(xs) as any).featureNames, NAMES);
  const read: unknown[] = [];
  of({ xs })
    .pipe(readTensors())
    .subscribe((record) => read.push(record.xs.featureNames));
  assert.equal(read, [NAMES]);
});

test('names that do not fit the last axis are refused', () => {
  const tensor = { data: [1, 2, 3], shape: [1, 3] };
  assertThrows(() => toNdarray({ ...tensor, featureNames: NAMES }), 'ShapeError', '[1, 3]', '2 names');
  assertThrows(() => toNdarray({ ...tensor, featureNames: 'abc' }), 'TypeError', 'featureNames');
});

test.run();
