import { from, lastValueFrom, map, of, range } from 'rxjs';
import {
  detectDrift,
  moments,
  momentsFrom,
  scanClassification,
  scanDistribution,
  scanHistogram,
  scanMoments,
  scanProfile,
  scanQuantiles,
} from 'rxjs-metrics';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import {
  alertsOf,
  card,
  csvOf,
  eventually,
  factsOf,
  inkOf,
  rowsOf,
  summaryOf,
  withDashboard,
} from '../support/dashboard.js';
import { listOf } from '../support/lists.js';

const test = chromiumSuite('What went wrong, on the cards of statistics');
const namesOf = async (list: Parameters<typeof rowsOf>[0]) => (await rowsOf(list)).map(([name]) => name);
const MOMENTS = 'Mean ± std and range';
const LAST = { featureAxis: null, window: 1 } as const;

test('the share of NaN is plain in heat maps and histograms, also side by side', (page) => {
  const layer = (lost: number) =>
    range(0, 4).pipe(map((step) => listOf(100, (at) => (step >= 2 && at < lost ? NaN : at % 2))));
  const streams = {
    most: layer(90).pipe(scanDistribution(LAST)),
    all: layer(100).pipe(scanDistribution(LAST)),
    sketch: layer(90).pipe(scanQuantiles(LAST)),
    skips: layer(90).pipe(scanDistribution({ ...LAST, nonFinite: 'skip' })),
    bins: layer(90).pipe(scanHistogram({ ...LAST, edges: [0, 1, 2] })),
  };
  const shares = { most: '90 % NaN', all: '100 % NaN', sketch: '90 % NaN', skips: '90 % non-finite', bins: '90 % NaN' };
  return withDashboard(page, streams, {}, async () => {
    const heat = (name: string) => card(page, `${name}: Distribution over time`);
    await eventually(() => factsOf(card(page, 'most: Histogram')), {
      'Fullest bin': 'NaN',
      Count: '90',
      Share: '90 %',
    });
    assert.equal(await factsOf(heat('bins')), { Index: '3', 'Fullest bin': '0 to 1', Share: '5 %', NaN: '90 %' });
    assert.ok((await csvOf(heat('most'))).includes('2,NaN,NaN,90'));
    for (const [name, share] of Object.entries(shares))
      assert.match(await alertsOf(card(page, `${name}: Histogram`)), share);
    await page.getByLabel('Side by side').check();
    for (const [name, share] of Object.entries(shares)) {
      await eventually(
        async () => (await alertsOf(heat(name))).split(' · '),
        [`${share} at index 3`, 'First non-finite value at index 2'],
      );
    }
    // The lane of NaN is above the values, and starts halfway along.
    const { top, topAt } = await inkOf(heat('all'));
    assert.ok(top < 0.02 && Math.abs(topAt - 0.5) < 0.02);
  });
});

test('side by side, layers share a scale as maps, moments or bars, and what would flatten them keeps its own', (page) => {
  const layer = (sizeAt: (step: number) => number) => range(0, 4).pipe(map((step) => [-sizeAt(step), 0, sizeAt(step)]));
  const streams = {
    a: layer(() => 1).pipe(scanDistribution(LAST)),
    b: layer(() => 0.5).pipe(scanMoments(LAST)),
    c: layer(() => 2).pipe(scanMoments(LAST)),
    d: of([-0.25, 0.25]).pipe(scanDistribution(LAST)),
    exploding: layer((step) => 100 ** step).pipe(scanDistribution(LAST)),
    latency: of([5000, 5001], [5000, 5002]).pipe(scanDistribution(LAST)),
    lost: of([NaN], [NaN]).pipe(scanDistribution(LAST)),
  };
  return withDashboard(page, streams, { settings: 'layers=true' }, async () => {
    await eventually(
      async () => /from -2 to (2|3),/.test((await summaryOf(card(page, 'a: Distribution over time')))!),
      true,
    );
    const heights = [];
    for (const name of ['b', 'c']) {
      const { top, bottom } = await inkOf(card(page, `${name}: ${MOMENTS} over time`));
      heights.push(bottom - top);
    }
    assert.ok(Math.abs(heights[1] / heights[0] - 4) < 0.3, String(heights));
    const { left, right } = await inkOf(card(page, 'd: Histogram'));
    assert.ok(Math.abs(left - 7 / 16) < 0.02 && Math.abs(right - 9 / 16) < 0.02);
    const alerts = (name: string) => alertsOf(card(page, `${name}: Distribution over time`));
    assert.is(
      await alerts('exploding'),
      'On a scale of its own: it reaches 500,000 times as far as the shared one, -2 to 2',
    );
    assert.match(await alerts('latency'), 'On a scale of its own');
    assert.is(await alerts('a'), '');
  });
});

test('a drift is dated by its first alarm, with its feature and cause, though it dips, ends or is given a step', async (page) => {
  const reference = momentsFrom({ mean: [0, 0], std: 1, featureNames: ['age', 'income'] });
  const driftOf = (...incomes: number[]) =>
    from(incomes.map((income) => [[0, income]])).pipe(detectDrift(reference, { window: 1 }));
  const rows = listOf(200, (at) => ({ age: (37 * at) % 100, income: (53 * at) % 100 }));
  const gaps = rows.map(({ age, income }, at) => ({ age, income: (7 * at) % 10 < 4 ? null : income }));
  const profile = await lastValueFrom(of(rows).pipe(scanProfile()));
  const streams = {
    dips: driftOf(0, 9, 0, 9),
    ends: driftOf(0, 9, 9, 0),
    gaps: of(rows, gaps).pipe(
      detectDrift(profile, { window: 1 }),
      map((verdict, at) => ({ ...verdict, step: 100 * at })),
    ),
    spread: of({ ...moments([1, NaN], { featureAxis: null }), step: 70 }),
  };
  await withDashboard(page, streams, {}, async () => {
    const list = (name: string) => card(page, `${name}: Drift by feature`);
    await eventually(() => namesOf(list('dips')), ['income drifted from index 1: a shift of the mean', 'age']);
    assert.equal(await namesOf(list('ends')), [
      'income had drifted from index 1, last at 2: a shift of the mean',
      'age',
    ]);
    assert.is(await alertsOf(list('ends')), '1 feature drifted: first income, at index 1 (a shift of the mean)');
    assert.equal(await namesOf(list('gaps')), ['income drifted from step 100: missing values', 'age']);
    assert.equal(await rowsOf(card(page, 'gaps: Reference and present')), [
      ['Reference', 'missing', '0 %'],
      ['Present', 'missing', '40 %'],
    ]);
    assert.is(await alertsOf(card(page, `spread: ${MOMENTS}`)), 'First non-finite value at step 70');
  });
});

test('a NaN among 20,000 features, a constant behind 25 of them, an infinity and a NaN logit are flagged with their step', (page) => {
  const wide = (features: number, valueOf: (step: number, feature: number, row: number) => number) =>
    range(0, 3).pipe(
      map((step) => [0, 1].map((row) => listOf(features, (feature) => valueOf(step, feature, row)))),
      scanMoments({ window: 1 }),
    );
  const logits = (bad: number) => ({ predictions: [[2, 0, bad]], targets: [0] });
  const streams = {
    many: wide(20_000, (step, feature, row) => (step > 0 && feature === 12_345 ? NaN : row)),
    hidden: wide(40, (step, feature, row) => (feature < 25 ? NaN : step > 1 && feature === 33 ? 5 : row)),
    bins: of([0.5], [0.5, Infinity]).pipe(scanHistogram({ edges: [0, 1], featureAxis: null })),
    ranks: of([0.5], [0.5, Infinity]).pipe(scanDistribution({ featureAxis: null })),
    test: of(logits(0), logits(NaN), logits(0)).pipe(scanClassification({ from: 'logits' })),
  };
  return withDashboard(page, streams, {}, async () => {
    const across = card(page, 'many: Across features');
    await eventually(async () => Object.values(await factsOf(across)).slice(0, 2), ['12345', 'NaN']);
    assert.is(await alertsOf(across), '1 feature had non-finite values: first 12345, at index 1');
    const list = card(page, `hidden: ${MOMENTS} by feature`);
    await list.getByText('1 constant: 33, from index 2').waitFor();
    await list.getByLabel('Search by name').fill('constant');
    await eventually(() => namesOf(list), ['33 constant from index 2']);
    await card(page, 'bins: Distribution over time').getByText('Values outside the edges from index 1').waitFor();
    assert.match(await alertsOf(card(page, 'ranks: Histogram')), 'First non-finite value at index 1');
    for (const title of ['Overall', 'Results by class']) {
      assert.match(await alertsOf(card(page, `test: ${title}`)), /^A NaN prediction .*: first at index 1$/);
    }
    assert.equal((await rowsOf(card(page, 'test: Results by class')))[0], ['0', 'NaN', 'NaN', 'NaN', 'NaN', '2']);
  });
});

test.run();
