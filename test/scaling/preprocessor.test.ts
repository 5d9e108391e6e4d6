import { readFileSync } from 'node:fs';
import { lastValueFrom, of } from 'rxjs';
import { moments, parseStats, preprocessor, scanProfile, serializeStats } from 'rxjs-metrics';
import { decodeStats, encodeStats } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertThrows, plain } from '../support/assertions.js';
import { listOf } from '../support/lists.js';

const cases = JSON.parse(readFileSync('test/scaling/fixtures/preprocessor-cases.json', 'utf8'));
const profile = (rows: object[], options = {}) => lastValueFrom(of(rows).pipe(scanProfile(options)));
const training = await profile(cases.training);

for (const scale of ['standard', 'robust', 'minMax'] as const) {
  test(`'${scale}' gives scikit-learn's features to a float32's rounding, also from a saved profile`, () => {
    for (const stats of [training, parseStats(serializeStats(training)), decodeStats(encodeStats(training, 'npz'))]) {
      const { featureNames, transform } = preprocessor(stats, { scale });
      const features = transform(cases.new);
      assert.equal([[...featureNames], [...features.featureNames]], [cases.featureNames, cases.featureNames]);
      assert.instance(features.data, Float32Array);
      assertClose(plain(features), cases.features[scale], 2 ** -23);
    }
  });
}

test("between two values, the median and the quartiles are NumPy's 'inverted_cdf', where scikit-learn interpolates", async () => {
  const { values, quartiles, imputed } = cases.even;
  const stats = await profile(values.map((x) => ({ x })));
  const [low, median, high] = quartiles;
  assert.is.not(median, imputed);
  assert.is(preprocessor(stats, { scale: 'minMax' }).transform({}).data[0], Math.fround((median - 1) / 7));
  assert.is(preprocessor(stats, { scale: 'robust' }).transform({ x: 8 }).data[0], (8 - median) / (high - low));
});

test('columns picks and orders the features, and other keys are passed over', () => {
  const { featureNames, transform } = preprocessor(training, { columns: ['member', 'constant'] });
  assert.equal([...featureNames], ['member=no', 'member=yes', 'constant']);
  assert.equal(plain(transform({ constant: 9n, member: 'yes', age: 'any', extra: {} })), [[0, 1, 2]]);
  assert.equal(plain(transform([{ member: NaN, constant: NaN }, { age: 3 }])), [
    [0, 0, 0],
    [0, 0, 0],
  ]);
  assert.equal(transform([]).shape, [0, 3]);
});

test('dates, identifiers and empty columns are left out by default, and refused by name', async () => {
  const rows = listOf(30, (row) => ({ id: row, at: new Date(row), notes: null, size: row }));
  const stats = await profile(rows);
  assert.equal([...preprocessor(stats).featureNames], ['size']);
  assertThrows(() => preprocessor(stats, { columns: ['at'] }), 'TypeError', '"at"', 'dates');
  assertThrows(() => preprocessor(stats, { columns: ['notes'] }), 'TypeError', '"notes"', 'missing');
  assertThrows(() => preprocessor(stats, { columns: ['id'] }), 'TypeError', `types: {"id": 'category'}`);
  assert.is(preprocessor(await profile(rows, { types: { id: 'category' } })).featureNames.length, 31);
  assertThrows(() => preprocessor(stats, { columns: ['Size'] }), 'RangeError', '"Size"', '"size"');
  assertThrows(() => preprocessor(stats, { columns: ['size', 'size'] }), 'RangeError', 'twice');
  assertThrows(() => preprocessor(moments(1)), 'TypeError', 'scanProfile');
  const empty = await profile([]);
  assertThrows(() => preprocessor(empty), 'RangeError', 'no columns');
});

test('a column with more categories than the profile knows exactly is refused by name, and the advice works', async () => {
  const rows = listOf(50, (row) => ({ shop: `s${row % 5}`, size: row }));
  const stats = await profile(rows, { maxCategories: 4 });
  assertThrows(() => preprocessor(stats), 'RangeError', '"shop"', 'about 5', 'maxCategories', 'columns');
  assert.is(preprocessor(stats, { columns: ['size'] }).featureNames.length, 1);
  assert.is(preprocessor(await profile(rows, { maxCategories: 5 })).featureNames.length, 6);
});

test('a column with an infinity is refused by name, and the advice works', async () => {
  const rows = [{ x: 1 }, { x: 3 }, { x: Infinity }];
  const stats = await profile(rows);
  assertThrows(() => preprocessor(stats), 'RangeError', '"x"', "nonFinite: 'skip'");
  assert.is(preprocessor(await profile(rows, { nonFinite: 'skip' })).transform({ x: 4 }).data[0], 2);
});

test('a request that would silently get other features than in training is refused, by row and column', () => {
  const { transform } = preprocessor(training);
  assertThrows(() => transform([{}, { age: '41' }]), 'TypeError', 'row 1', '"age"', '"41"');
  assertThrows(() => transform({ city: 10001 }), 'TypeError', '"city"', 'a string', '10001');
  assertThrows(() => transform({ city: ['Oslo'] }), 'TypeError', '"city"');
  for (const age of [Infinity, 1e300]) assertThrows(() => transform({ age }), 'RangeError', '"age"');
  assertThrows(() => transform({ Age: 41, city: 'Oslo' }), 'TypeError', '"age"', '"Age"');
  assertThrows(() => transform({ rows: cases.new }), 'TypeError', 'some of "age"');
  assertThrows(() => transform([[41]]), 'TypeError', 'row 0');
  assertThrows(() => transform('{"age": 41}'), 'TypeError', 'a row or a list');
});

test.run();
