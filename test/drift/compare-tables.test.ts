import {
  moments,
  scanCategories,
  scanProfile,
  scanCovariance,
  scanDistribution,
  scanHistogram,
  scanQuantiles,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compareTables } from '../../src/drift/whole/compare-tables.js';
import { assertClose, assertThrows } from '../support/assertions.js';
import { lastOf } from '../support/splits.js';

const rowsOf = <Row>(length: number, row: (index: number) => Row) => Array.from({ length }, (_, index) => row(index));
const profileOf = (rows: object[], options?) => lastOf([rows], scanProfile(options));
const byName = ({ columns }) => Object.fromEntries(columns.map((column) => [column.name, column]));
const causesOf = ({ columns }) => columns.filter(({ drifted }) => drifted).map(({ name, cause }) => [name, cause]);

const older = rowsOf(1000, (i) => ({
  id: `a${i}`,
  day: new Date(Date.UTC(2024, 0, 1 + i)),
  speed: i % 200,
  city: i % 10 < 4 ? 'Oslo' : ['Rome', 'Lima'][i % 2],
  age: i % 250,
  zip: i % 7,
  steady: i % 125,
  empty: null,
  gone: 1,
}));
const newer = older.map(({ gone, ...row }, i) => ({
  came: gone,
  ...row,
  id: `b${i}`,
  day: new Date(Date.UTC(2027, 0, 1 + i)),
  speed: row.speed + 100,
  city: i % 10 < 2 ? 'Lima' : row.city,
  age: i < 250 ? null : row.age,
  zip: `0${row.zip}`,
}));

test('two profiles give the columns that came, went and changed, the largest change first', async () => {
  const change = compareTables(await profileOf(older), await profileOf(newer));
  assert.equal([change.drifted, change.added, change.removed], [true, ['came'], ['gone']]);
  assert.equal(causesOf(change), [
    ['zip', 'type'],
    ['speed', 'shape'],
    ['age', 'missing'],
    ['city', 'shares'],
  ]);
  const { zip, speed, age, city, steady } = byName(change);
  assert.equal([zip.before.type, zip.type], ['number', 'category']);
  assertClose([speed.distance, speed.before.p50, speed.after.p50], [0.5, 99, 199]);
  assertClose([age.distance, age.before.missing, age.after.missing], [0.25, 0, 0.25]);
  assert.equal(
    city.shares.find(({ category }) => category === 'Oslo'),
    { category: 'Oslo', before: 0.4, after: 0.2 },
  );
  assert.equal([steady.distance, steady.pValue], [0, 1]);
});

test('the order of rows and of columns changes nothing, and a sorted table counts in full', async () => {
  const reference = await profileOf(older);
  const turned = (rows) => rows.map((row) => Object.fromEntries(Object.entries(row).reverse()));
  const sorted = turned(newer.slice().sort((a, b) => a.city.localeCompare(b.city) || a.speed - b.speed));
  const outline = ({ columns }) => columns.map(({ name, distance, pValue }) => [name, distance, pValue]);
  assert.equal(
    outline(compareTables(reference, await profileOf(sorted))),
    outline(compareTables(reference, await profileOf(newer))),
  );
  assert.not.ok(compareTables(reference, await profileOf(turned(older).reverse())).drifted);
});

test('a column that empties or fills has changed its missing share, whatever its type', async () => {
  const full = await profileOf(older.map(({ id, day, speed, city }) => ({ id, day, speed, city })));
  const empty = await profileOf(older.map(() => ({ id: null, day: null, speed: NaN, city: undefined })));
  for (const change of [compareTables(full, empty), compareTables(empty, full)]) {
    assert.equal(
      change.columns.map(({ type, cause, distance }) => [type, cause, distance]),
      ['identifier', 'date', 'number', 'category'].map((type) => [type, 'missing', 1]),
    );
  }
});

test('categories that all differ in a few rows have not changed their type', async () => {
  const rows = rowsOf(5000, (i) => ({ shop: `s${i % 500}` }));
  const few = await profileOf(rows.slice(0, 100));
  assert.is(few.columns.shop.type, 'identifier');
  assert.not.ok(compareTables(await profileOf(rows), few).drifted);
});

test('past maxCategories, what was let go is no change, while a heavy category still is', async () => {
  const shops = rowsOf(40_000, (i) => (i % 4 === 0 ? 'main' : `s${i % 3001}`));
  const count = (list: string[]) => lastOf([list], scanCategories());
  const reference = await count(shops);
  assert.ok(reference.maxError > 0);
  assert.not.ok(compareTables(reference, await count(shops.slice().sort())).drifted);
  const { columns } = compareTables(reference, await count(shops.map((shop, i) => (i % 10 === 1 ? 'new' : shop))));
  assert.equal([columns[0].cause, columns[0].shares[0].category], ['shares', 'new']);
});

test('weights are no sample size', async () => {
  const [first, second] = [4, 6].map((heads) => rowsOf(10, (i) => ({ side: i < heads ? 'heads' : 'tails' })));
  const heavy = { weight: () => 1000 };
  assert.not.ok(compareTables(await profileOf(first, heavy), await profileOf(second, heavy)).drifted);
});

test('moments, distributions and sketches are matched by name', async () => {
  const gatherers = [
    (rows, options) => moments(rows, options),
    (rows, options) => lastOf([rows], scanDistribution(options)),
    (rows, options) => lastOf([rows], scanQuantiles(options)),
  ];
  for (const gather of gatherers) {
    const before = await gather(
      rowsOf(1000, (i) => [i % 200, i % 125, 1]),
      { featureNames: ['a', 'b', 'c'] },
    );
    const after = await gather(
      rowsOf(1000, (i) => [1, i % 125, (i % 200) + 50]),
      { featureNames: ['d', 'b', 'a'] },
    );
    const change = compareTables(before, after);
    assert.equal([change.added, change.removed, causesOf(change).map(([name]) => name)], [['d'], ['c'], ['a']]);
  }
});

test('records are matched by key', async () => {
  const count = (city: string) => lastOf([{ city: rowsOf(50, () => city), kind: ['a', 'b'] }], scanCategories());
  assert.equal(causesOf(compareTables(await count('Oslo'), await count('Rome'))), [['city', 'shares']]);
});

test("covariances give Hotelling's two-sample test, as NumPy and SciPy's F do, in any order of the features", async () => {
  const before = rowsOf(40, (i) => [i % 7, (i * i) % 11, (i % 7) + (i % 3)]);
  const after = rowsOf(25, (i) => [(i % 7) + 1, (i * i) % 11, (i % 7) + (i % 3) + 0.5].reverse());
  const { columns } = compareTables(
    await lastOf([before], scanCovariance({ featureNames: ['a', 'b', 'c'] })),
    await lastOf([after], scanCovariance({ featureNames: ['c', 'b', 'a'] })),
  );
  assertClose([columns[0].pValue, columns[0].distance], [0.04550128457319105, 0.5827586746496182], 1e-10);
});

test('what cannot be compared is refused', async () => {
  const [profile, histogram] = [await profileOf(older), await lastOf([1], scanHistogram({ edges: [0, 2] }))];
  assertThrows(() => compareTables(profile, moments([[1]])), 'TypeError', "'profile' and 'moments'");
  assertThrows(() => compareTables(histogram, histogram), 'TypeError', "got 'histogram'");
  assertThrows(() => compareTables(moments([[1]]), moments([[1, 2]])), 'ShapeError', '[1] and [2]');
  const none = await profileOf([]);
  assertThrows(() => compareTables(profile, none), 'RangeError', 'none on the newer');
});

test.run();
