// detectDrift against categories and profiles.
import { from, of } from 'rxjs';
import { detectDrift, moments, parseStats, scanCategories, scanProfile, serializeStats } from 'rxjs-metrics';
import { toPrometheus } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { listOf } from '../support/lists.js';
import { lastOf } from '../support/splits.js';
import { normalFrom, randomFrom } from '../support/tensors.js';

const [uniform, normal] = [randomFrom(51), normalFrom(52)];
const city = () => (uniform() < 0.4 ? 'Oslo' : uniform() < 0.5 ? 'Rome' : 'Lima');
const rowsOf = (length: number, change: (row) => object = () => ({})) =>
  listOf(length, (index) => {
    const row = { id: `r${uniform()}`, at: new Date(index), age: normal(), city: city(), zip: 1 + (index % 2) };
    return { ...row, ...change(row) };
  });

const profile: any = parseStats(
  serializeStats(await lastOf([rowsOf(3000)], scanProfile({ types: { zip: 'category' } }))),
);
const cities = await lastOf([listOf(3000, city)], scanCategories());
const verdictOn = (inputs: unknown[], reference, options?) => lastOf(inputs, detectDrift(reference, options));

test('a profile watches its numbers and categories, and passes over everything else', async () => {
  const rows = rowsOf(1000, () => ({ at: new Date(), headers: { accept: ['*'] } }));
  const verdict = await verdictOn(rows, profile);
  assert.equal([verdict.drifted, verdict.featureNames, verdict.shares], [false, ['age', 'city', 'zip'], undefined]);
  assert.equal(plain((await verdictOn([rows], profile)).pValues), plain(verdict.pValues));
});

test('a verdict names the columns, the causes and the categories that moved', async () => {
  const rows = rowsOf(1000, ({ age }) => ({ age: age + 1, city: 'Bern', zip: undefined }));
  const { names, causes, shares } = await verdictOn(rows, profile);
  assert.equal(names, ['age', 'city', 'zip']);
  assert.equal(causes, ['shape', 'shares', 'missing']);
  assert.equal(shares[0], { name: 'city', category: 'Bern', before: 0, after: 1 });
});

test('null, NaN, an infinity and an absent key are all missing', async () => {
  for (const lose of [
    ({ city, zip }) => ({ city, zip }),
    ...[null, NaN, Infinity].map((age) => (row) => ({ ...row, age })),
  ]) {
    const rows = rowsOf(1000).map((row, index) => (index % 4 === 0 ? lose(row) : row));
    const { names, causes, scores } = await verdictOn([rows], profile);
    assert.equal([names, causes, scores.get(0)], [['age'], ['missing'], 0.25]);
  }
});

test('columns leaves out a target, which requests lack', async () => {
  const rows = rowsOf(1000, () => ({ zip: undefined }));
  const { drifted, featureNames } = await verdictOn([rows], profile, { columns: ['city', 'age'] });
  assert.equal([drifted, featureNames], [false, ['city', 'age']]);
  for (const columns of [['id'], ['Age'], ['age', 'age']]) {
    assertThrows(() => detectDrift(profile, { columns }), 'RangeError', '"age", "city", "zip"', `"${columns[0]}"`);
  }
});

test('a column may be named __proto__', async () => {
  const rowsWith = (value: string) => listOf(100, () => JSON.parse(`{"__proto__": "${value}"}`));
  const reference = await lastOf([rowsWith('a')], scanProfile());
  assert.equal((await verdictOn(rowsWith('a'), reference)).names, []);
  assert.equal((await verdictOn(rowsWith('b'), reference)).causes, ['shares']);
});

test('rows are grouped and masked one by one', async () => {
  const rows = rowsOf(2000, () => (uniform() < 0.5 ? { site: 'old' } : { site: 'new', city: 'Bern' }));
  const bySite = await verdictOn([rows], profile, { groupBy: (list) => list.map(({ site }) => site) });
  assert.equal([bySite.old.names, bySite.new.names], [[], ['city']]);
  const junk = [...rows, { site: 'new', age: 'unknown' }];
  assert.not.ok((await verdictOn([junk], profile, { mask: (list) => list.map(({ site }) => site === 'old') })).drifted);
});

test('categories take one sample, a list, or a field by name', async () => {
  const samples = listOf(1000, () => (uniform() < 0.2 ? null : city()));
  const verdict = await verdictOn(samples, cities);
  assert.equal([verdict.names, verdict.causes], [['0'], ['missing']]);
  assert.is(verdict.scores, samples.filter((sample) => sample === null).length / 1000);
  assert.equal(await verdictOn([samples], cities), verdict);
  const records = samples.map((sample) => ({ city: sample }));
  assert.equal(await verdictOn(records, cities, { select: 'city' }), verdict);
  await assertFails(from(records).pipe(detectDrift(cities) as any), 'TypeError', 'select');
});

test('a record of categories takes records, and names their keys', async () => {
  const reference = await lastOf([{ city: listOf(3000, city), paid: listOf(3000, () => true) }], scanCategories());
  const records = listOf(1000, () => ({ other: {}, paid: uniform() < 0.8, city: city() }));
  const { names, shares } = await verdictOn(records, reference);
  assert.equal([names, shares.map(({ category }) => category).sort()], [['paid'], [false, true]]);
  await assertFails(of({ City: 'Oslo' }).pipe(detectDrift(reference) as any), 'TypeError', '"city", "paid"');
});

test('the alarm of a category ends once its samples have left the window', async () => {
  const samples = [...listOf(1000, () => 'Bern'), ...listOf(1000, city)];
  const verdicts: any[] = await collect(from(samples).pipe(detectDrift(cities) as any));
  assert.equal([verdicts[0].drifted, verdicts[14].drifted, verdicts[19].drifted], [true, true, false]);
});

test('Prometheus is told of each column', async () => {
  const drift = await verdictOn([rowsOf(1000, () => ({ city: 'Bern' }))], profile);
  const ofCities = await verdictOn([listOf(1000, city)], cities);
  assert.equal(toPrometheus({ drift, ofCities }).match(/^\w+_alarm.*/gm), [
    'drift_alarm{feature="age"} 0',
    'drift_alarm{feature="city"} 1',
    'drift_alarm{feature="zip"} 0',
    'ofCities_alarm 0',
  ]);
});

test('bad inputs and options that have no effect are refused', async () => {
  const watch: any = detectDrift(profile);
  await assertFails(of([{}, { age: '31' }]).pipe(watch), 'TypeError', 'row 1', '"age"', '"31"', 'convert it');
  await assertFails(of([1, 2]).pipe(watch), 'TypeError', 'row 0', 'an object');
  assertThrows(() => detectDrift(profile, { threshold: 1 }), 'TypeError', 'no threshold', 'use minDistance');
  assertThrows(() => detectDrift(profile, { featureAxis: 0 }), 'TypeError', 'no featureAxis');
  assertThrows(() => detectDrift(cities, { nonFinite: 'skip' }), 'TypeError', 'no nonFinite');
  assertThrows(() => detectDrift(moments([[1]]), { columns: ['a'] }), 'TypeError', 'no columns');
  const ids = await lastOf([listOf(50, (index) => ({ key: `k${index}` }))], scanProfile());
  assertThrows(() => detectDrift(ids), 'RangeError', 'numbers or categories', '"key"');
});

test.run();
