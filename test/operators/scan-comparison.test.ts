import { readFileSync } from 'node:fs';
import { from, lastValueFrom, map, merge, of, takeWhile } from 'rxjs';
import { combineStats, confidenceInterval, mergeStats, parseStats, scanComparison, serializeStats } from 'rxjs-metrics';
import { toPrometheus } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fromStored, toStored } from '../../src/statistics/index.js';
import { assertClose, assertFails, assertThrows, collect } from '../support/assertions.js';
import { apart, exchangeable, medianCount, runsOf, settledShare } from '../support/paired-scores.js';

const cases = JSON.parse(readFileSync('test/statistics/fixtures/uncertainty-cases.json', 'utf8'));

const scan = (inputs: any[], options: any = {}) => from(inputs).pipe(scanComparison({ a: 'a', b: 'b', ...options }));
const compare = (inputs: any[], options?: any): Promise<any> => lastValueFrom(scan(inputs, options));
const repeat = (a: unknown, b: unknown, times: number) => Array(times).fill({ a, b });
const testOf = ({ low, high, pValue }: any) => [low, high, pValue];

test("scores get SciPy's paired t test, item by item or as lists", async () => {
  for (const { a, b, level, interval, pValue } of cases.pairedScores) {
    const items = a.map((score, index) => ({ a: score, b: b[index] }));
    for (const inputs of [items, [{ a, b: Float64Array.from(b) }]]) {
      assertClose(testOf(await compare(inputs, { level })), [...interval, pValue], 1e-10);
    }
    const { low, high } = confidenceInterval(await compare(items, { level: 0.1 }), { level }) as any;
    assertClose([low, high], interval, 1e-10);
  }
});

test("marks get the exact McNemar test, and Agresti and Min's interval", async () => {
  for (const { wins, losses, ties, interval, pValue } of cases.pairedMarks) {
    const found = await compare([...repeat(false, true, wins), ...repeat(1, 0, losses), ...repeat(true, 1, ties)]);
    assert.equal([found.wins, found.losses, found.ties], [wins, losses, ties]);
    assertClose([found.low, found.high], interval, 1e-7);
    assertClose(found.pValue, pValue, 1e-11);
  }
});

test('two prompts that score 0.670 and 0.745 on the same 200 questions differ', async () => {
  const questions = [...repeat(1, 1, 132), ...repeat(0, 0, 49), ...repeat(0, 1, 17), ...repeat(1, 0, 2)];
  const { count, meanA, meanB, difference, pValue, higher } = await compare(questions);
  assert.equal([count, meanA, meanB, difference], [200, 0.67, 0.745, 0.075]);
  assertClose(pValue, (2 * (1 + 19 + 171)) / 2 ** 19, 1e-12);
  assert.is(higher, 'b');
  assert.is((await compare(questions, { a: 'b', b: 'a' })).higher, 'a');
  assert.is((await compare(questions, { level: 0.999 })).higher, undefined);
});

test('no items, one item and differences that never vary each have an answer', async () => {
  const none = await compare([{ a: [], b: [] }]);
  assert.equal([none.count, none.meanA, none.difference, ...testOf(none)], [0, NaN, NaN, NaN, NaN, NaN]);
  assert.equal(testOf(await compare(repeat(2, 3, 1))), [-Infinity, Infinity, NaN]);
  const [same, shifted] = [await compare(repeat(2, 2, 30)), await compare(repeat(2, 3, 30))];
  assert.equal([...testOf(same), same.higher], [0, 0, 1, undefined]);
  assert.equal([...testOf(shifted), shifted.higher], [1, 1, 0, 'b']);
});

test('an item that lacks a score is left out and counted', async () => {
  const lacking = [{ a: 1 }, { a: null, b: 1 }, { a: NaN, b: 1 }, {}, { a: [1, 2] }, { a: [null, 2], b: [1, 5] }];
  const { count, skipped, meanA, meanB } = await compare([{ a: 4, b: 3 }, ...lacking]);
  assert.equal({ count, skipped, meanA, meanB }, { count: 2, skipped: 7, meanA: 3, meanB: 4 });
  assert.equal((await compare([{ a: NaN, b: 1 }], { nonFinite: 'propagate' })).difference, NaN);
  await assertFails(scan([{ a: 1, b: Infinity }], { nonFinite: 'error' }), 'RangeError', 'b = Infinity');
});

test('log entries that have neither score are passed over', async () => {
  const entries = [
    { phase: 'batch', metrics: { loss: 1 } },
    { phase: 'epoch', metrics: { a: 1, b: 3 } },
  ];
  const found = (await collect(scan(entries))).map(({ difference, skipped }) => [difference, skipped]);
  assert.equal(found, [[2, 0]]);
});

test('a misspelt a or b fails as a misspelt select does, in each subscription', async () => {
  const items = [{ base_acc: 1, tuned: 0 }];
  await assertFails(scan(items, { a: 'baseAccuracy', b: 'tuned' }), 'TypeError', 'input 0', 'use a: "base_acc"');
  await assertFails(scan(items, { a: 'base_acc', b: 'tunned' }), 'TypeError', '"tunned"', '"tuned"');
  const operator = scanComparison<any>({ a: 'base_acc', b: (item) => item.tuned });
  await collect(from(items).pipe(operator));
  await assertFails(of({ base_acc: 1 }).pipe(operator), 'TypeError', 'expected b to give a value');
});

test('what is no pair of scores is an error that says what to give', async () => {
  assertThrows(() => scanComparison({ a: 'a' } as any), 'TypeError', 'scanComparison', 'b to be a name or a function');
  assertThrows(() => scan([], { level: 95 }), 'RangeError', '95 / 100');
  await assertFails(scan([{ a: '1', b: 1 }]), 'TypeError', 'a to give a number', '"1"');
  await assertFails(scan([{ a: 1, b: { ndcg: 1 } }]), 'TypeError', 'pick one score');
  await assertFails(scan([{ a: [1, 2], b: [1] }]), 'ShapeError', 'a list of 2 and a list of 1');
  await assertFails(scan([{ a: 1, b: [1] }]), 'ShapeError', 'one score and a list of 1');
  await assertFails(scan([{ a: { data: [1, 2], shape: [1, 2] }, b: [1] }]), 'ShapeError', '[1, 2]');
  await assertFails(scan([1]), 'TypeError', 'give a as a function');
});

test('higher is never set under a window or a decay, nor after storing, merging or resuming one', async () => {
  const items = repeat(0, 1, 50);
  const whole = await compare(items);
  assert.is(parseStats<any>(serializeStats(whole)).higher, 'b');
  for (const forgetting of [{ window: 100 }, { decay: 0.999 }, { decay: { halfLife: 1e9 } }]) {
    const all = await collect(scan(items, forgetting));
    const stored = parseStats<any>(serializeStats(all.at(-1)!));
    assert.is(stored.pValue, all.at(-1)!.pValue);
    all.push(stored, combineStats(stored, stored), await compare(items, { resumeFrom: stored }));
    assert.not(all.some(({ higher }) => higher));
  }
  assert.is((await compare(items, { decay: 0.999, resumeFrom: whole })).higher, undefined);
});

test('shards that settle nothing alone settle it together, if they share a level', async () => {
  const shard$ = scan(repeat(0, 1, 15));
  const total$ = merge(shard$, shard$).pipe(
    mergeStats(),
    takeWhile(({ higher }) => !higher, true),
    map(({ count, higher }) => [count, higher]),
  );
  assert.equal(await lastValueFrom(total$), [20, 'b']);
  const [usual, strict] = [await compare(repeat(0, 1, 1)), await compare(repeat(0, 1, 1), { level: 0.99 })];
  assertThrows(() => combineStats(usual, strict), 'RangeError', 'level 0.95', 'level 0.99');
});

test('weights are no sample size', async () => {
  const items = [...repeat(0, 1, 4), ...repeat(1, 0, 1)];
  const heavy = await compare(items, { weight: () => 1000 });
  assertClose(testOf(heavy), testOf(await compare(items)), 1e-12);
  assert.is(heavy.higher, undefined);
});

test('a stored comparison with an impossible field is refused', async () => {
  const { header, fields } = toStored(await compare(repeat(0, 1, 3)));
  const details = { level: 95, hasForgotten: false };
  assertThrows(() => fromStored({ header: { ...header, details }, fields }), 'FormatError', 'level');
  assertThrows(() => fromStored({ header, fields: { ...fields, wins: Float64Array.of(-1) } }), 'FormatError', 'wins');
});

// The benchmark has more runs, longer ones and more kinds of scores.
test('read at every item, higher is seldom set for scores from one source, and soon for 0.3 std', () => {
  for (const name of ['marks of 50 %', 'lognormal scores']) {
    const share = settledShare(runsOf(exchangeable[name], { runs: 300, items: 400, seed: 1 }));
    assert.ok(share <= 0.05, `${name}: ${share}`);
  }
  const ends = runsOf(apart, { runs: 400, seed: 1 });
  assert.ok(ends.every(({ higher }) => higher === 'b'));
  assert.ok(medianCount(ends) <= 100, `${medianCount(ends)}`);
});

test('Prometheus gets the means, the difference and the wins of a comparison', async () => {
  const page = toPrometheus({ prompts: await compare([...repeat(0, 1, 3), ...repeat(1, 1, 1)]) });
  for (const line of ['prompts_mean_a 0.25', 'prompts_mean_b 1', 'prompts_difference 0.75', 'prompts_wins 3']) {
    assert.match(page, `\n${line}\n`);
  }
});

test.run();
