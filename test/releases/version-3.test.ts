// Never rewrite the fixtures: every later release must open them.
import { readFileSync } from 'node:fs';
import { from, lastValueFrom } from 'rxjs';
import { mergeStats, minMaxScaler, preprocessor, quantile, scanCategories, scanMoments } from 'rxjs-metrics';
import { decodeStats } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readFrame } from '../../src/transport/wire/frame.js';
import { readWireStats } from '../../src/transport/wire/stats.js';
import { assertClose, plain } from '../support/assertions.js';
import { lastOf } from '../support/splits.js';
import { everythingNew, LONG_TEXT, MANY_CATEGORIES } from './version-3.js';

const readers = { json: decodeStats, npz: decodeStats, bin: (bytes) => readWireStats(readFrame(bytes)) };
const totalOf = (...parts): Promise<any> => lastValueFrom(from(parts).pipe(mergeStats()));

for (const [extension, read] of Object.entries(readers)) {
  const open = (name = 'version-3'): any => read(readFileSync(`test/releases/fixtures/${name}.${extension}`));

  test(`version-3.${extension} opens whole`, () => {
    const { categories, profile, comparison, weighted, clipping } = open();
    assert.equal([categories.count, categories.missing, categories.distinct], [7, 1, 5]);
    assert.equal([categories.categories[0], ...categories.weights], [1, 2, 1, 1, 1, 1]);
    assert.ok(['1', Infinity, true].every((category) => categories.categories.includes(category)));

    const { age, city, joined, user_id: user, zip, remark } = profile.columns;
    assert.equal(
      [age, city, joined, user, zip, remark].map(({ type }) => type),
      ['number', 'category', 'date', 'identifier', 'category', undefined],
    );
    assert.equal([age.missing, age.moments.mean, quantile(age.distribution, 1), user.distinct], [1, 10, 19, 20]);
    assert.equal([+joined.earliest, +joined.latest], [Date.UTC(2024, 0, 1), Date.UTC(2024, 0, 20)]);
    const features = preprocessor(profile, { columns: ['age', 'city', 'zip'], scale: 'minMax' });
    assert.equal(plain(features.transform({ age: 10, city: 'Oslo', zip: 10001 })), [[0.5, 0, 1, 1]]);

    const { count, meanA, meanB, wins, losses, ties, skipped } = comparison;
    assert.equal([count, meanA, meanB, wins, losses, ties, skipped], [4, 2.5, 3.25, 2, 1, 1, 1]);
    // By scipy.stats.ttest_rel, at a level of 0.9.
    assertClose(
      [comparison.low, comparison.high, comparison.pValue],
      [-1.2595666042353222, 2.7595666042353213, 0.4444380851347304],
      1e-9,
    );

    assertClose([weighted.count, weighted.mean, weighted.effectiveCount], [4, 2.5, 16 / 10]);
    assert.equal(plain(minMaxScaler(clipping).transform([[5], [99]])), [[0], [1]]);
  });

  test(`version-3.${extension} hashes categories as it did`, async () => {
    const { categories, overflowed } = open();
    const longAgain = await lastOf([LONG_TEXT], scanCategories({ resumeFrom: categories }));
    assert.equal([longAgain.count, longAgain.distinct], [8, 5]);

    assert.is(overflowed.categories[0], 'größe 1');
    assert.ok(Math.abs(overflowed.distinct - 500) <= 25);
    assert.ok(overflowed.weights[0] <= 501 && overflowed.weights[0] + overflowed.maxError >= 501);
    const manyAgain = await lastOf([MANY_CATEGORIES], scanCategories({ maxCategories: 16, resumeFrom: overflowed }));
    assert.equal([manyAgain.count, manyAgain.distinct], [2000, overflowed.distinct]);
  });

  test(`version-3.${extension} merges with new snapshots, ages, and knows a total's parts`, async () => {
    const [stored, fresh] = [open(), await everythingNew()];
    for (const key of ['categories', 'overflowed', 'profile', 'comparison', 'weighted']) {
      const total = await totalOf(stored[key], { ...fresh[key], origin: 'rank-1' });
      assert.is(total.count, 2 * stored[key].count, key);
    }

    const clock = { now: () => 1060 };
    const decayed = await totalOf(stored.decayed, await lastOf([1], scanMoments({ decay: { halfLife: 10, clock } })));
    assertClose(decayed.count, 1 + 1 / 64);
    const windowed = await totalOf(
      stored.windowed,
      await lastOf([1], scanMoments({ window: { duration: 50, clock } })),
    );
    assert.equal([windowed.count, windowed.mean], [1, 1]);

    assert.equal([stored.total.mean, ...stored.total.run.parts.map(({ origin }) => origin)], [3, 'rank-1', 'rank-2']);
    const refusal = await totalOf(stored.total, { ...stored.total, origin: 'again' }).catch((error) => error);
    assert.match(refusal.message, '"rank-1" twice');
  });

  test(`version-3-no-groups.${extension} takes its origin's groups out of a total`, async () => {
    const earlier = await lastOf([1], scanMoments({ origin: 'rank-0', groupBy: () => 'web' }));
    earlier.web = { ...earlier.web, run: { ...earlier.web.run, started: 0, order: 0 } };
    assert.equal(Object.keys(await totalOf(earlier)), ['web']);
    assert.equal(Object.keys(await totalOf(earlier, open('version-3-no-groups'))), []);
  });
}

test.run();
