// The laws that every summary keeps. A new statistic joins with one line in `subjects`.
import fc from 'fast-check';
import { from, lastValueFrom, map, merge, tap } from 'rxjs';
import {
  combineStats,
  mergeStats,
  parseStats,
  scanCategories,
  scanClassification,
  scanComparison,
  scanCovariance,
  scanDistribution,
  scanHistogram,
  scanMoments,
  scanProfile,
  scanQuantiles,
  scanRegression,
  serializeStats,
  toFeatures,
} from 'rxjs-metrics';
import { decodeStats, encodeStats } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { without } from '../../src/core/engine/index.js';
import { toStored } from '../../src/statistics/index.js';
import { assertClose, assertFails, collect } from '../support/assertions.js';
import { check } from '../support/tensors.js';

/** The values become the predictions, and the targets follow from them. */
const evaluating = ({ select, ...options }, targetsOf: (values: number[]) => unknown) => ({
  ...options,
  predictions: select,
  targets: (rows: Batch) => targetsOf(reading.select(rows).data),
});
const columnOf = (column: number) => (rows: Batch) => rows.map(({ values }) => values[column]);
const classesOf = (values: number[]) => values.filter((_, at) => at % 2 === 0).map((value) => Math.ceil(value) & 1);
const bitsOf = (values: number[]) => ({ data: values.map((value) => value & 1), shape: [values.length / 2, 2] });
const squaresOf = (values: number[]) => ({
  data: values.map((value) => value ** 2 + 1),
  shape: [values.length / 2, 2],
});

/** Text, numbers and gaps. */
const labelOf = (value: number) => [null, value % 3, `n${value % 3}`, value > 0][Math.ceil(value) & 3];
const rowOf = ({ values: [a, b] }) => ({ id: a, ...(b > -20 && { label: labelOf(b), size: b > 0 ? b : null }) });

const subjects: Record<string, (options) => any> = {
  moments: (options) => scanMoments(options),
  'moments of order 4': (options) => scanMoments({ ...options, order: 4 }),
  quantiles: (options) => scanQuantiles(options),
  'quantiles with few bins': (options) => scanQuantiles({ ...options, maxBins: 2 }),
  histogram: (options) => scanHistogram({ ...options, edges: [-30, -1, 0, 5, 20] }),
  covariance: (options) => scanCovariance(options),
  distribution: (options) => scanDistribution(options),
  'distribution with few bins': (options) => scanDistribution({ ...options, maxBins: 16 }),
  classification: (options) => scanClassification({ ...evaluating(options, classesOf), from: 'logits', topK: [1] }),
  'multilabel classification': (options) =>
    scanClassification({ ...evaluating(options, bitsOf), from: 'logits', task: 'multilabel' }),
  regression: (options) => scanRegression(evaluating(options, squaresOf)),
  comparison: (options) => scanComparison({ ...without(options, 'select'), a: columnOf(0), b: columnOf(1) }),
  categories: (options) =>
    scanCategories({ ...options, select: (rows) => rows.map(({ values }) => labelOf(values[0])) }),
  profile: (options) => scanProfile({ ...options, select: (rows) => rows.map(rowOf), types: { label: 'category' } }),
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
  group: fc.constantFrom('a', '__proto__', 7),
});
const batch = fc.array(sample, { maxLength: 6 });
const batches = fc.array(batch, { minLength: 3, maxLength: 7 });
type Batch = { values: number[]; weight: number; group: string | number }[];

const reading = {
  select: (rows: Batch) => ({ data: rows.flatMap(({ values }) => values), shape: [rows.length, FEATURES] }),
  weight: (rows: Batch) => rows.map(({ weight }) => weight),
};

/** These are held through `effectiveCount`, which is not the same for a weight and for copies. */
const OF_EFFECTIVE_COUNT = /weightPerSample$|^(low|high|pValue)$/;

/** Low words are only what rounding left over. */
function withoutLowWords({ header, fields }: ReturnType<typeof toStored>) {
  const kept = Object.entries(fields).filter(([name]) => !name.endsWith('Low') && !OF_EFFECTIVE_COUNT.test(name));
  return { header, fields: Object.fromEntries(kept) };
}

/** As lists, in which a NaN equals a NaN. */
const bitsOfStored = (stats) => Object.entries(toStored(stats).fields).map(([name, values]) => [name, ...values]);

const groupBy = (rows: Batch) => rows.map(({ group }) => group);
const withRows = (parts: Batch[]) => parts.filter((rows) => rows.length > 0);
const someRows = fc.array(fc.array(sample, { minLength: 1, maxLength: 6 }), { minLength: 3, maxLength: 7 });

/** A clock that moves on by `ms` each time an input passes `tick`. */
function steppingClock(ms: number, time = 0) {
  const clock = { now: () => time };
  return { clock, tick: tap(() => (time += ms)) };
}

/** Every stored value agrees, up to rounding. */
function assertSame(actual, expected) {
  assertClose(actual.effectiveCount, expected.effectiveCount);
  assertSameValues(actual, expected);
}

function assertSameValues(actual, expected) {
  const [found, wanted] = [toStored(actual), toStored(expected)].map(withoutLowWords);
  assert.equal([found.header.shape, actual.skipped], [wanted.header.shape, expected.skipped]);
  assert.equal(Object.keys(found.fields), Object.keys(wanted.fields));
  for (const [name, values] of Object.entries(wanted.fields)) {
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
      assertSameValues(await summarize([rows]), await summarize([copies]));
    }));

  test(`${name}: the effective count is Kish's, at any scale of weights and without masked samples`, () =>
    check(fc.tuple(batches, fc.constantFrom(1, 2 ** -600, 2 ** 600)), 15, async ([parts, unit]) => {
      const isKept = ({ group }) => group !== 7;
      const weights = parts
        .flat()
        .filter(isKept)
        .map(({ weight }) => weight);
      const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
      const { effectiveCount } = await summarize(parts, {
        weight: (rows: Batch) => rows.map(({ weight }) => weight * unit),
        mask: (rows: Batch) => rows.map(isKept),
      });
      assertClose(effectiveCount, sum(weights) ** 2 / sum(weights.map((weight) => weight ** 2)) || 0);
    }));

  test(`${name}: a merge ages its parts to the newest among them`, () =>
    check(someRows, 8, async ([old, recent, newest]) => {
      const at = async (time: number, rows: Batch, forgetting) =>
        parseStats<any>(serializeStats(await summarize([rows], forgetting({ now: () => time }))));
      const partsOf = (forgetting) =>
        Promise.all([at(500, recent, forgetting), at(0, old, forgetting), at(1000, newest, forgetting)]);
      const totalsOf = async (parts) => [
        combineStats(...parts),
        await lastValueFrom(from(parts).pipe(mergeStats() as any)),
      ];
      const lighter = (rows: Batch, factor: number) => rows.map((row) => ({ ...row, weight: row.weight * factor }));

      for (const total of await totalsOf(await partsOf((clock) => ({ decay: { halfLife: 500, clock } })))) {
        assertSame(total, await summarize([lighter(old, 1 / 4), lighter(recent, 1 / 2), newest]));
      }
      for (const total of await totalsOf(await partsOf((clock) => ({ window: { duration: 1000, clock } })))) {
        assertSame(total, await summarize([recent, newest]));
        assert.is((total as any).asOf, 1000);
      }
    }));

  test(`${name}: of log entries it takes the batches, refuses other phases, and fails if nothing was selected`, async () => {
    const rows = (value: number): Batch => [{ values: [value, 1], weight: 1, group: 'a' }];
    const entry = (phase: string, value: number) => Object.assign(rows(value), { phase, metrics: {} });
    const entries = [entry('epoch', 9), entry('batch', 1), entry('epoch', 9), entry('batch', 2)];
    assertSame(await summarize(entries), await summarize([rows(1), rows(2)]));
    await assertFails(scan([entry('train', 1), entry('val', 2)]), 'TypeError', '"train"', '"val"', 'groupBy');
    await assertFails(scan([rows(1)], { resetOn: () => undefined }), 'TypeError', 'resetOn');
  });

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
      assert.equal(bitsOfStored(resumed), bitsOfStored(await summarize(parts, { decay })));
    }));

  test(`${name}: each group equals one pass over its own rows, and merges and resumes as a record`, () =>
    check(someRows, 20, async (parts) => {
      const grouped = await summarize(parts, { groupBy });
      const resumeFrom = decodeStats(encodeStats(await summarize(parts.slice(0, 2), { groupBy }), 'npz'));
      const resumed = await summarize(parts.slice(2), { groupBy, resumeFrom });
      const workers$ = merge(scan(parts.slice(0, 2), { groupBy }), scan(parts.slice(2), { groupBy }));
      const merged: any = await lastValueFrom(workers$.pipe(mergeStats() as any));
      const keys = [...new Set(groupBy(parts.flat()).map(String))].sort();
      for (const record of [grouped, resumed, merged]) {
        assert.equal(Object.keys(record).sort(), keys);
        for (const key of keys) {
          assertSame(record[key], await summarize([parts.flat().filter(({ group }) => String(group) === key)]));
        }
      }
    }));

  test(`${name}: each group has a window of its own`, () =>
    check(someRows, 15, async (parts) => {
      const grouped = await summarize(parts, { groupBy, window: 2 });
      for (const key of Object.keys(grouped)) {
        const own = withRows(parts.map((rows) => rows.filter(({ group }) => String(group) === key)));
        assertSame(grouped[key], await summarize([own.slice(-2).flat()]));
      }
    }));

  test(`${name}: emit picks among the results of each input, and ends with the last`, () =>
    check(batches, 15, async (parts) => {
      const fieldsOf = async (emit) => (await collect(scan(parts, { emit }))).map((one: any) => bitsOfStored(one));
      const each = await fieldsOf('each');
      assert.equal(await fieldsOf('last'), each.slice(-1));
      assert.equal(
        await fieldsOf({ every: 2 }),
        each.filter((_, at) => at % 2 === 1 || at === each.length - 1),
      );
    }));

  test(`${name}: a window of samples holds the fewest latest inputs that reach it`, () =>
    check(fc.tuple(someRows, fc.integer({ min: 1, max: 15 })), 25, async ([parts, samples]) => {
      const start = parts.findLastIndex((_, at) => parts.slice(at).flat().length >= samples);
      assertSame(
        await summarize(parts, { window: { samples } }),
        await summarize([parts.slice(Math.max(0, start)).flat()]),
      );
    }));

  test(`${name}: the inputs of a bucket leave the window together`, () =>
    check(fc.array(sample, { minLength: 1, maxLength: 30 }), 20, async (rows) => {
      const start = Math.max(0, Math.floor((rows.length - 9) / 3) * 3);
      const found = await summarize(
        rows.map((row) => [row]),
        { window: { samples: 9, buckets: 3 } },
      );
      assertSame(found, await summarize([rows.slice(start)]));
    }));

  test(`${name}: a half-life equals lighter weights, and counts the time between runs`, () =>
    check(someRows, 20, async (parts) => {
      const run = (some: Batch[], start: number, resumeFrom?): Promise<any> => {
        const { clock, tick } = steppingClock(1000, start);
        return lastValueFrom(
          from(some).pipe(tick, operator({ ...reading, decay: { halfLife: 500, clock }, resumeFrom })),
        );
      };
      const aged = parts.flatMap((rows, index) =>
        rows.map((row) => ({ ...row, weight: row.weight / 4 ** (parts.length - 1 - index) })),
      );
      const whole = await run(parts, 0);
      assertSame(whole, await summarize([aged]));
      const resumed = await run(parts.slice(2), 2000, parseStats(serializeStats(await run(parts.slice(0, 2), 0))));
      assert.equal(bitsOfStored(resumed), bitsOfStored(whole));
    }));

  // These have no features: the order of classes or scores is a setting, and categories and columns always go by name.
  if (!/classification|comparison|categories|profile/.test(name)) {
    test(`${name}: it takes its names from a named input, and matches later inputs by name`, () =>
      check(someRows, 8, async (parts) => {
        const select = (rows: Batch) =>
          toFeatures(
            rows.map(({ values: [a, b] }) => ({ a, b, other: 5 })),
            rows === parts[0] ? ['a', 'b'] : ['b', 'other', 'a'],
          );
        const named = await summarize(parts, { select });
        assert.equal(named.featureNames, ['a', 'b']);
        assertSame(named, await summarize(parts));
      }));

    test(`${name}: named parts merge and resume by name, in every format`, () =>
      check(someRows, 15, async (parts) => {
        const featureNames = ['__proto__', 'größe\n'];
        const swapped = parts.slice(2).map((rows) => rows.map((row) => ({ ...row, values: row.values.toReversed() })));
        const first = await summarize(parts.slice(0, 2), { featureNames });
        const second = await summarize(swapped, { featureNames: featureNames.toReversed() });
        const whole = await summarize(parts);
        for (const format of ['json', 'npz'] as const) {
          const [a, b] = [first, second].map((part): any => decodeStats(encodeStats(part, format)));
          const resumed = await summarize(parts.slice(0, 2), { featureNames, resumeFrom: b });
          for (const total of [combineStats(a, b), resumed] as any[]) {
            assert.equal(total.featureNames, featureNames);
            assertSame(total, whole);
          }
        }
      }));
  }

  test(`${name}: a snapshot never changes, and survives a clone and JSON`, () =>
    check(batches, 20, async (parts) => {
      const emitted = await collect(scan(parts).pipe(map((stats: any) => ({ stats, text: serializeStats(stats) }))));
      for (const { stats, text } of emitted) {
        for (const copy of [stats, structuredClone(stats), parseStats(text)]) assert.is(serializeStats(copy), text);
      }
    }));
}

test.run();
