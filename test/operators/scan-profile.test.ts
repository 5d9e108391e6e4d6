import fc from 'fast-check';
import { from, lastValueFrom, merge, of } from 'rxjs';
import { combineStats, mergeStats, parseStats, quantile, scanProfile, serializeStats } from 'rxjs-metrics';
import { decodeStats, encodeStats } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fromStored, toStored } from '../../src/statistics/index.js';
import { assertClose, assertFails, assertThrows } from '../support/assertions.js';
import { listOf } from '../support/lists.js';
import { check } from '../support/tensors.js';

const profile = (inputs: object[], options = {}): Promise<any> =>
  lastValueFrom(from(inputs).pipe(scanProfile({ emit: 'last', ...options })));
const fieldOf = ({ columns }, field: string) =>
  Object.fromEntries(Object.entries<any>(columns).map(([name, column]) => [name, column[field]]));

const table = listOf(40, (row) => ({
  PassengerId: row,
  paid: row,
  grid_id: row % 4,
  score_id: row + 0.5,
  email: `${row}@example.com`,
  city: row < 30 ? `city ${row}` : 'Oslo',
  isNew: row % 2 === 0,
  joined: new Date(1000 * row),
  notes: null,
  ...(row === 39 && { late: 1n }),
}));
const types = {
  PassengerId: 'identifier',
  paid: 'number',
  grid_id: 'number',
  score_id: 'number',
  email: 'identifier',
  city: 'category',
  isNew: 'category',
  joined: 'date',
  notes: undefined,
  late: 'number',
};

test('each column gets the type of its values and the statistics of that type, in every format', async () => {
  const made = await profile([table]);
  const copies = [structuredClone(made), parseStats(serializeStats(made)), decodeStats(encodeStats(made, 'npz'))];
  for (const stats of [made, await profile(table), ...copies]) {
    assert.equal(fieldOf(stats, 'type'), types);
    const { paid, email, city, joined, notes, late } = stats.columns;
    assertClose([paid.moments.mean, paid.moments.variance], [19.5, (40 ** 2 - 1) / 12]);
    assert.equal([stats.count, quantile(paid.distribution, 0.5), email.distinct], [40, 19, 40]);
    assert.equal([city.categories.categories[0], city.categories.weights[0]], ['Oslo', 10]);
    assert.equal([joined.earliest, joined.latest], [new Date(0), new Date(39_000)]);
    assert.equal([notes.missing, late.missing, paid.missing], [40, 39, 0]);
  }
});

test('types and missing weights do not depend on the order of the rows, or on how they were split', () =>
  check(fc.tuple(fc.shuffledSubarray(table, { minLength: 40 }), fc.nat(40)), 25, async ([rows, cut]) => {
    const shards = await Promise.all([rows.slice(0, cut), rows.slice(cut)].map((shard) => profile([shard])));
    const total = combineStats(...shards.map((shard) => parseStats<any>(serializeStats(shard))));
    assert.equal(fieldOf(total, 'type'), types);
    assert.equal(fieldOf(total, 'missing'), fieldOf(await profile([table]), 'missing'));
  }));

test('shards in which a column never repeats merge to the category or the number that it is', async () => {
  const shard = await profile([listOf(30, (row) => ({ shop: `s${row}`, shop_id: row }))]);
  assert.equal(fieldOf(shard, 'type'), { shop: 'identifier', shop_id: 'identifier' });
  const { shop, shop_id } = combineStats(shard, shard).columns;
  assert.equal([shop.categories.weights, shop_id.moments.mean], [Array(30).fill(2), 14.5]);
});

test('neither light weights nor decay make categories look like identifiers', async () => {
  const rows = listOf(300, (row) => ({ shop: `s${row % 30}` }));
  for (const options of [{ weight: () => 1e-6 }, { decay: 0.5 }]) {
    assert.is((await profile(rows, options)).columns.shop.type, 'category');
  }
});

test('null, NaN, undefined, an invalid Date and an absent key are missing, and empty text is not', async () => {
  const rows = [{ x: null }, { x: NaN }, { x: undefined }, { x: new Date(NaN) }, {}, { x: '' }];
  const { x } = (await profile([rows])).columns;
  assert.equal([x.type, x.missing, x.categories.categories], ['category', 5, ['']]);
});

test('a column has the effective count of the rows in which it has a value', async () => {
  const rows = [{ x: 1, w: 1 }, { x: 2, w: 3 }, { w: 4 }];
  const made = await profile(rows, { weight: ({ w }) => w });
  for (const { effectiveCount, columns } of [made, parseStats(serializeStats(made))]) {
    const { moments, distribution, missing } = columns.x;
    assertClose([effectiveCount, moments.effectiveCount, distribution.effectiveCount], [64 / 26, 1.6, 1.6]);
    assert.is(missing, 4);
  }
});

test('a column that changes its type is an error that names the row and the option, which then works', async () => {
  const rows = [{ zip: 1 }, { zip: null }, { zip: '1' }];
  const advice = `types: {"zip": 'category'}`;
  await assertFails(profile([rows]), 'TypeError', 'row 2', '"zip"', 'a number', '"1"', advice);
  for (const options of [{}, { window: 1 }, { groupBy: ({ zip }) => typeof zip }]) {
    await assertFails(profile(rows, options), 'TypeError', 'input 2', '"zip"', advice);
  }
  const [numbers, text] = [await profile([rows[0]]), await profile([rows[2]])];
  await assertFails(profile([rows.slice(1)], { resumeFrom: numbers }), 'TypeError', 'row 1', advice);
  assertThrows(() => combineStats(numbers, text), 'TypeError', '"zip"', advice);
  await assertFails(merge(of(text), of(numbers)).pipe(mergeStats() as any), 'TypeError', '"zip"', advice);

  const { zip } = (await profile(rows, { types: { zip: 'category' } })).columns;
  assert.equal(zip.categories.categories, [1, '1']);
  assert.is((await profile(rows, { resetOn: ({ zip }) => typeof zip })).columns.zip.type, 'category');
});

test('an input that fails adds none of its rows', async () => {
  const emitted: any[] = [];
  const lists = [
    [{ a: 1, b: 1 }],
    [
      { a: 5, b: 5 },
      { a: 5, b: 'x' },
    ],
  ];
  from(lists)
    .pipe(scanProfile({ emit: 'last' }))
    .subscribe({ next: (one) => emitted.push(one), error() {} });
  assert.equal(
    emitted.map(({ count, columns }) => [count, columns.a.moments.max]),
    [[1, 1]],
  );
});

test('types overrides what the values tell, and refuses values that are not of that type', async () => {
  const options = { types: { PassengerId: 'number', email: 'category', isNew: 'number', grid_id: 'identifier' } };
  const stats = await profile([table], options);
  assert.equal(fieldOf(parseStats(serializeStats(stats)) as any, 'type'), { ...types, ...options.types });
  assert.is(stats.columns.isNew.moments.mean, 0.5);

  const dated = { types: { at: 'date' } };
  const { at } = (await profile([{ at: '2024-02-29 12:30' }, { at: '2024-01-01T01:00:00+01:00' }], dated)).columns;
  assert.equal([+at.earliest, +at.latest], [Date.UTC(2024, 0, 1), Date.UTC(2024, 1, 29, 12, 30)]);
  for (const text of ['01/02/2024', '2023-02-29', 5])
    await assertFails(profile([{ at: text }], dated), 'TypeError', 'ISO 8601');
  await assertFails(profile([{ n: '5' }], { types: { n: 'number' } }), 'TypeError', '"n"', '"5"');
  await assertFails(profile([{ ZIP: 1 }], { types: { zip: 'category' } }), 'TypeError', '"zip"', '"ZIP"');
  assertThrows(() => scanProfile({ types: { zip: 'text' as any } }), 'RangeError', "'category'");
});

test('an infinity shows, is skipped or fails as nonFinite says, and decay forgets it', async () => {
  const rows = [{ x: Infinity }, { x: 2 }];
  assert.is((await profile(rows)).columns.x.moments.max, Infinity);
  const skipping = parseStats<any>(serializeStats(await profile(rows, { nonFinite: 'skip' })));
  assert.equal([skipping.skipped, skipping.columns.x.moments.mean, skipping.columns.x.missing], [1, 2, 0]);
  await assertFails(profile([rows], { nonFinite: 'error' }), 'RangeError', 'row 0', '"x"');
  const faded = await profile([...rows, ...listOf(60, () => rows[1])], { decay: 0.5 });
  assert.is(faded.columns.x.moments.mean, 2);
});

test('what is no row, or no cell, is refused', async () => {
  await assertFails(profile([[[1, 2]]]), 'TypeError', 'row 0', 'named values');
  await assertFails(profile([Float32Array.of(1)]), 'TypeError', 'a list of rows');
  await assertFails(profile([{ address: { city: 'Oslo' } }]), 'TypeError', '"address"', 'flatten');
  await assertFails(profile([listOf(70_000, (row) => ({ [`key ${row}`]: null }))]), 'RangeError', '65536 columns');
});

test('a stored profile with any field or detail damaged is a FormatError', async () => {
  const { header, fields } = toStored(await profile([table]));
  for (const name of Object.keys(fields)) {
    const longer = Float64Array.of(...fields[name], 1);
    assertThrows(() => fromStored({ header, fields: { ...fields, [name]: longer } }), 'FormatError');
  }
  const { columns } = header.details as any;
  const damages = [
    { name: 'paid' },
    { content: 'date' },
    { cells: -1 },
    { categories: [{}] },
    { declaredType: 'date' },
  ];
  for (const damage of damages) {
    const details = { columns: [{ ...columns[0], ...damage }, ...columns.slice(1)] };
    assertThrows(() => fromStored({ header: { ...header, details }, fields }), 'FormatError');
  }
});

test.run();
