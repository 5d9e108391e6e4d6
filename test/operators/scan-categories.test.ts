import fc from 'fast-check';
import ndarray from 'ndarray';
import { from, lastValueFrom, of } from 'rxjs';
import { combineStats, parseStats, scanCategories, serializeStats, type Categories } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect } from '../support/assertions.js';
import { check, randomFrom } from '../support/tensors.js';

const count = (inputs: unknown[], options = {}): Promise<any> =>
  lastValueFrom(from(inputs as any[]).pipe(scanCategories({ emit: 'last', ...options })));
const listed = ({ categories, weights }: Categories) => categories.map((category, at) => [category, weights[at]]);

test('it counts single samples and lists alike, heaviest first, and null and NaN as missing', async () => {
  const samples = ['b', 1, null, 'a', true, 'b', NaN, -0, 0, 1n, 'b'];
  for (const inputs of [samples, [samples], [samples.slice(0, 4), [], samples.slice(4)]]) {
    const stats = await count(inputs);
    assert.equal(listed(stats), [
      ['b', 3],
      [0, 2],
      [1, 2],
      [true, 1],
      ['a', 1],
    ]);
    assert.equal([stats.count, stats.missing, stats.distinct, stats.maxError], [11, 2, 5, 0]);
  }
});

test('a record gives a snapshot for each key; null is missing there too, and undefined is passed over', async () => {
  const rows = [{ city: 'Oslo', tags: ['x', 'y'] }, { city: null, tags: undefined }, { tags: ['x', undefined] }];
  const { city, tags } = await count(rows);
  assert.equal([city.count, city.missing, tags.count, tags.missing], [2, 1, 4, 1]);
  const selected = await count(rows, { select: 'city' });
  assert.equal([selected.count, selected.missing], [2, 1]);
  assert.is((await count([rows[1]], { select: 'city' })).missing, 1);
  assert.equal(await collect(of(undefined).pipe(scanCategories())), []);
  await assertFails(count(rows, { select: 'City' }), 'TypeError', '"city"');
});

test('a column of a tensor is a list of samples, and a table of scores is refused', async () => {
  const column = ndarray(Int32Array.of(7, 0, 8, 0, 7, 0), [3, 1], [2, 1]);
  assert.equal(listed(await count([column, Uint8Array.of(8, 8)])), [
    [8, 3],
    [7, 2],
  ]);
  await assertFails(count([ndarray([1, 0, 0, 1], [2, 2])]), 'ShapeError', '[2, 2]', 'argMax');
  await assertFails(count([['a', { label: 'b' }]]), 'TypeError', 'row 1', 'scanProfile');
  await assertFails(count([new Date(0)]), 'TypeError', 'a string', 'Date');
});

test('bigints that one float64 would hold stay apart', async () => {
  assert.is((await count([[2n ** 60n, 2n ** 60n + 1n]])).distinct, 2);
});

test('options that mean nothing for categories are refused, and so are parts with other limits', async () => {
  assertThrows(() => scanCategories({ featureAxis: 1 } as any), 'TypeError', 'featureAxis');
  assertThrows(() => scanCategories({ maxCategories: 1 }), 'RangeError', 'maxCategories');
  const parts = [await count(['a']), await count(['a'], { maxCategories: 8 })];
  assertThrows(() => combineStats(...parts), 'RangeError', '1024', '8');
});

test('it is exact at maxCategories, and estimates from one more on', async () => {
  const labels = Array.from({ length: 1025 }, (_, label) => `c${label}`);
  const full = await count([labels.slice(1), labels.slice(1)]);
  assert.equal([full.distinct, full.maxError, new Set(full.weights)], [1024, 0, new Set([2])]);
  const over = await count([labels]);
  assert.ok(over.distinct > 1024 && over.distinct > over.categories.length && over.maxError > 0);
});

const weighted = fc.record({
  label: fc.oneof(fc.nat(3), fc.nat(12).map(String), fc.nat(400).map(String)),
  weight: fc.constantFrom(1, 1, 1, 0.125, 9),
});
const splits = fc.record({
  parts: fc.array(fc.array(weighted, { maxLength: 60, size: 'max' }), { minLength: 2, maxLength: 9 }),
  maxCategories: fc.integer({ min: 2, max: 24 }),
  joins: fc.infiniteStream(fc.nat()),
  decay: fc.constantFrom(undefined, 0.5),
});

function assertWithinBound(stats: Categories, samples: { label: unknown; weight: number }[]) {
  const truth = new Map<unknown, number>();
  for (const { label, weight } of samples) truth.set(label, (truth.get(label) ?? 0) + weight);
  const found = new Map(listed(stats) as [unknown, number][]);
  assert.ok(found.size <= stats.maxCategories);
  assert.ok(stats.maxError <= (2 * stats.count) / stats.maxCategories, `maxError ${stats.maxError} of ${stats.count}`);
  assert.is(stats.maxError === 0, truth.size <= stats.maxCategories);
  for (const [label, weight] of truth) {
    const shortfall = weight - (found.get(label) ?? 0);
    assert.ok(shortfall >= 0 && shortfall <= stats.maxError, `${label} is ${shortfall} short`);
  }
}

test('under any split, order of merging, window or decay, no weight is too high, or too low by over the bound', () =>
  check(splits, 150, async ({ parts, maxCategories, joins, decay }) => {
    const options = {
      maxCategories,
      select: (rows) => rows.map(({ label }) => label),
      weight: (rows) => rows.map(({ weight }) => weight),
    };
    const totals = await Promise.all(parts.map((rows) => count([rows], options)));
    while (totals.length > 1) {
      const [first, second] = [0, 1].map(() => totals.splice(joins.next().value % totals.length, 1)[0]);
      totals.push(combineStats(parseStats<any>(serializeStats(first)), second));
    }
    assertWithinBound(totals[0], parts.flat());
    assert.is(totals[0].distinct, (await count([parts.flat().reverse()], options)).distinct);
    assertWithinBound(await count(parts, { ...options, window: 3 }), parts.slice(-3).flat());
    const aged = parts
      .filter((rows) => rows.length > 0)
      .flatMap((rows, at, all) =>
        rows.map((row) => ({ ...row, weight: row.weight * (decay ?? 1) ** (all.length - 1 - at) })),
      );
    assertWithinBound(await count(parts, { ...options, decay }), aged);
  }));

test('past the limit, a stored run goes on bit for bit, and a heavy category keeps its exact count', async () => {
  const random = randomFrom(2);
  const lists = [0, 1, 2].map(() => Array.from({ length: 5000 }, (_, at) => (at % 4 ? `u${random()}` : 'heavy')));
  const whole = await count(lists);
  const resumed = await count(lists.slice(1), { resumeFrom: parseStats(serializeStats(await count([lists[0]]))) });
  assert.equal([listed(resumed), resumed.maxError, resumed.distinct], [listed(whole), whole.maxError, whole.distinct]);
  assert.equal(listed(whole)[0], ['heavy', 3750]);
});

test('distinct is within 5 % for counters, padded ids, fractions and text that differs at its start', async () => {
  const kinds = [(n) => n, (n) => `user-${String(n).padStart(9, '0')}`, (n) => n / 1000, (n) => `${n}@example.com`];
  for (const distinct of [1100, 9000, 25_000, 200_000]) {
    for (const labelOf of kinds) {
      const stats = await count([Array.from({ length: distinct }, (_, n) => labelOf(n))]);
      assert.ok(Math.abs(stats.distinct / distinct - 1) <= 0.05, `${stats.distinct} of ${distinct} ${labelOf(1)}`);
    }
  }
});

test.run();
