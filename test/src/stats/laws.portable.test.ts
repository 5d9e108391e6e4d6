// The laws that every summary keeps. A new statistic joins with one line in `subjects`.
import fc from 'fast-check';
import { from, lastValueFrom, map, merge } from 'rxjs';
import {
  combineStats,
  mergeStats,
  parseStats,
  scanCovariance,
  scanHistogram,
  scanMoments,
  scanQuantiles,
  serializeStats,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { toStored } from '../../../src/statistics/index.js';
import { collect } from '../../support/assertions.js';
import { check } from '../../support/tensors.js';

const subjects: Record<string, (options) => any> = {
  moments: (options) => scanMoments(options),
  'moments of order 4': (options) => scanMoments({ ...options, order: 4 }),
  quantiles: (options) => scanQuantiles(options),
  'quantiles with few bins': (options) => scanQuantiles({ ...options, maxBins: 2 }),
  histogram: (options) => scanHistogram({ ...options, edges: [-30, -1, 0, 5, 20] }),
  covariance: (options) => scanCovariance(options),
};

const FEATURES = 2;
// Eighths keep weights exact, and mostly whole values let rows repeat.
const sample = fc.record({
  values: fc.array(
    fc.oneof(
      fc.integer({ min: -40, max: 40 }),
      fc.integer({ min: -9999, max: 9999 }).map((n) => n / 250),
    ),
    { minLength: FEATURES, maxLength: FEATURES },
  ),
  weight: fc.constantFrom(1, 1, 0, 0.125, 3),
});
const batch = fc.array(sample, { maxLength: 6 });
const batches = fc.array(batch, { minLength: 3, maxLength: 7 });
type Batch = { values: number[]; weight: number }[];

const reading = {
  select: (rows: Batch) => ({ data: rows.flatMap(({ values }) => values), shape: [rows.length, FEATURES] }),
  weight: (rows: Batch) => rows.map(({ weight }) => weight),
};

/** Every stored figure agrees, up to rounding. Low words are only what rounding left over. */
function assertSame(actual, expected) {
  const [found, wanted] = [toStored(actual), toStored(expected)];
  assert.equal([found.header.shape, actual.skipped], [wanted.header.shape, expected.skipped]);
  assert.equal(Object.keys(found.fields), Object.keys(wanted.fields));
  for (const [name, values] of Object.entries(wanted.fields).filter(([name]) => !name.endsWith('Low'))) {
    assert.is(found.fields[name].length, values.length, name);
    values.forEach((value, index) => {
      const other = found.fields[name][index];
      assert.ok(
        Object.is(other, value) || Math.abs(other - value) <= 1e-9 * (1 + Math.abs(value)),
        `${name}: ${other}, not ${value}`,
      );
    });
  }
}

for (const [name, operator] of Object.entries(subjects)) {
  const scan = (parts: Batch[], options = {}) => from(parts).pipe(operator({ ...reading, ...options }));
  const summarize = (parts: Batch[], options = {}): Promise<any> => lastValueFrom(scan(parts, options));

  test(`${name}: a part with no samples is the identity of merging`, () =>
    check(batch, 30, async (rows) => {
      const [some, none] = [await summarize([rows]), await summarize([[]])];
      assert.is(none.count, 0);
      assertSame(combineStats(some, none), some);
      assertSame(combineStats(none, some), some);
      assertSame(await summarize([[], rows, []]), some);
    }));

  test(`${name}: merging is associative and commutative`, () =>
    check(batches, 40, async (parts) => {
      const [a, b, c] = await Promise.all(parts.slice(0, 3).map((rows) => summarize([rows])));
      assertSame(combineStats(combineStats(a, b), c), combineStats(a, combineStats(b, c)));
      assertSame(combineStats(a, b), combineStats(b, a));
    }));

  test(`${name}: any split, over inputs or over workers, equals one pass`, () =>
    check(batches, 40, async (parts) => {
      const whole = await summarize([parts.flat()]);
      assertSame(await summarize(parts), whole);
      const workers$ = merge(scan(parts.slice(0, 2)), scan(parts.slice(2)));
      assertSame(
        await lastValueFrom(
          workers$.pipe(
            map((stats: any) => structuredClone(stats)),
            mergeStats(),
          ),
        ),
        whole,
      );
    }));

  test(`${name}: a window equals one pass over what is in it`, () =>
    check(fc.tuple(batches, fc.integer({ min: 1, max: 4 })), 40, async ([parts, window]) => {
      assertSame(await summarize(parts, { window }), await summarize([parts.slice(-window).flat()]));
    }));

  test(`${name}: a weight of 3 equals three copies`, () =>
    check(batch, 30, async (rows) => {
      const copies = rows.flatMap((row) => (row.weight === 3 ? Array(3).fill({ ...row, weight: 1 }) : [row]));
      assertSame(await summarize([rows]), await summarize([copies]));
    }));

  test(`${name}: decay equals lighter weights on what came earlier`, () =>
    check(batches, 40, async (parts) => {
      const bringing = parts.filter((rows) => rows.some(({ weight }) => weight > 0));
      const aged = bringing.flatMap((rows, index) =>
        rows.map((row) => ({ ...row, weight: row.weight / 2 ** (bringing.length - 1 - index) })),
      );
      assertSame(await summarize(parts, { decay: 0.5 }), await summarize([aged]));
    }));

  test(`${name}: a run that is stored and resumed goes on bit for bit`, () =>
    check(fc.tuple(batches, fc.constantFrom(undefined, 0.9)), 40, async ([parts, decay]) => {
      const resumeFrom = parseStats(serializeStats(await summarize(parts.slice(0, 2), { decay })));
      const resumed = await summarize(parts.slice(2), { decay, resumeFrom });
      assert.equal(toStored(resumed).fields, toStored(await summarize(parts, { decay })).fields);
    }));

  test(`${name}: a snapshot never changes, and survives a clone and JSON`, () =>
    check(batches, 20, async (parts) => {
      const emitted = await collect(scan(parts).pipe(map((stats: any) => ({ stats, text: serializeStats(stats) }))));
      for (const { stats, text } of emitted) {
        for (const copy of [stats, structuredClone(stats), parseStats(text)]) assert.is(serializeStats(copy), text);
      }
    }));
}

test.run();
