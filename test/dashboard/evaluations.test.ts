import { from, of } from 'rxjs';
import { scanClassification, scanComparison, scanMoments, scanRegression } from 'rxjs-metrics';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { card, csvOf, eventually, factsOf, headlineOf, inkOf, rowsOf, withDashboard } from '../support/dashboard.js';
import { listOf } from '../support/lists.js';

const test = chromiumSuite('Evaluations and comparisons in the dashboard');

test('a constant score has a flat precision, curves rest on their scores, and a binary task shows its positive class', (page) => {
  const batch = { predictions: listOf(1000, () => 0.3), targets: listOf(1000, (at) => Number(at < 107)) };
  const fraud = of(batch, batch).pipe(scanClassification({ from: 'probabilities', classes: ['fine', 'fraud'] }));
  return withDashboard(page, { fraud }, {}, async () => {
    const curve = card(page, 'fraud: Precision and recall');
    await eventually(() => rowsOf(curve), [['fraud', '0.107']]);
    const { left, right, top, bottom } = await inkOf(curve);
    assert.ok(left < 0.03 && right > 0.97 && top > 0.85 && bottom < 0.89);
    await curve.getByRole('img').press('Home');
    await eventually(() => rowsOf(curve), [['fraud', '1', '0.107']]);
    assert.equal(await rowsOf(card(page, 'fraud: ROC curve')), [['fraud', '0.5']]);
    assert.equal(await rowsOf(card(page, 'fraud: Calibration')), [['fraud', '0.193']]);
    assert.equal([...new Set(await page.locator('.rxm-caption b').allTextContents())], ['fraud']);
  });
});

test('of 30 classes the worst is first, and choosing one by the keyboard marks its row and names its mistake', (page) => {
  const classes = listOf(30, (at) => `class ${at}`);
  const targets = listOf(300, (at) => at % 30);
  // Class 27 is taken for 3 in 6 of its 10 samples, and class 5 for 9 in 2.
  const predictions = targets.map((target, at) =>
    target === 27 && at < 180 ? 3 : target === 5 && at < 60 ? 9 : target,
  );
  const test = of({ predictions, targets }).pipe(scanClassification({ from: 'labels', classes }));
  return withDashboard(page, { test }, {}, async () => {
    const [list, matrix] = [card(page, 'test: Results by class'), card(page, 'test: Confusion matrix')];
    const worst = ['class 27 60 % taken for class 3', 'class 3', 'class 5 20 % taken for class 9', 'class 9'];
    await eventually(async () => (await rowsOf(list)).slice(0, 4).map(([name]) => name), worst);
    assert.is((await factsOf(matrix))['Most mistaken'], 'class 27');
    const unmarked = await matrix.locator('canvas').screenshot();
    await list.getByRole('button', { name: 'class 5', exact: true }).press('Enter');
    await eventually(() => factsOf(matrix), {
      Chosen: 'class 5',
      'Most taken for': 'class 9',
      Count: '2',
      'Of its row': '20 %',
    });
    assert.not(unmarked.equals(await matrix.locator('canvas').screenshot()));
    await list.getByRole('button', { name: 'class 9', exact: true }).press('Enter');
    await eventually(() => factsOf(matrix), { Mistakes: 'none for class 9' });
  });
});

// SciPy: binomtest(8, 10).proportion_ci() and ttest_1samp([1, 2, 3, 6], 0).confidence_interval().
test('headline values are drawn in their intervals', (page) => {
  const hits = listOf(10, (at) => Number(at < 8));
  const streams = {
    test: of({ predictions: hits, targets: hits.map(() => 1) }).pipe(
      scanClassification({ from: 'labels', classes: 2 }),
    ),
    passed: from(hits).pipe(scanMoments()),
    prices: of({ predictions: [1, 2, 3, 6], targets: [0, 0, 0, 0] }).pipe(scanRegression()),
  };
  return withDashboard(page, streams, {}, async () => {
    const overall = card(page, 'test: Overall');
    await eventually(async () => (await headlineOf(overall))[0], 'Accuracy 0.8 95 %: 0.4439 to 0.9748');
    const [track, interval] = await Promise.all(
      ['.rxm-interval', '.rxm-interval > span'].map(
        async (part) => (await overall.locator(part).first().boundingBox())!,
      ),
    );
    // To a pixel, inside the track's borders.
    assert.ok(Math.abs(interval.x - (track.x + 1) - 0.4439 * (track.width - 2)) < 1);
    assert.ok(Math.abs(interval.width - 0.5309 * (track.width - 2)) < 1);
    assert.match((await csvOf(overall))[1], /^"Accuracy",0.8,0.44390\d+,0.97478\d+$/);
    assert.equal(await headlineOf(card(page, 'passed: Mean ± std and range over time')), [
      'Mean, latest 0.8 95 %: 0.4439 to 0.9748',
    ]);
    assert.is((await headlineOf(card(page, 'prices: Errors')))[1], 'Bias 3 95 %: -0.4374 to 6.437');
  });
});

test('a comparison says which is higher only once that is settled, and draws the difference over time', (page) => {
  const compare = (differences: number[]) =>
    from(differences.map((difference) => ({ a: 1, b: 1 + difference }))).pipe(scanComparison({ a: 'a', b: 'b' }));
  const streams = {
    early: compare([1, 2, 3, 6]),
    ahead: compare([2, 3, 2, 3]),
    settled: compare(listOf(100, (at) => (at % 2 ? -2 : -3))),
  };
  return withDashboard(page, streams, {}, async () => {
    const headline = (name: string) => headlineOf(card(page, `${name}: Comparison`));
    await eventually(
      () => headline('early'),
      [
        'No clear difference',
        'b − a 3 95 %: -0.4374 to 6.437',
        ...['Mean of a 1', 'Mean of b 4', 'b higher 4', 'Ties 0', 'a higher 0', 'p-value 0.06914'],
      ],
    );
    assert.is((await headline('ahead'))[0], 'b is ahead, which counts only if these are all the items');
    assert.is((await headline('settled'))[0], 'a scores higher than b');
    const course = card(page, 'early: Difference, b − a over time');
    await course.getByRole('img').press('ArrowLeft');
    await eventually(async () => Object.values(await factsOf(course)).slice(0, 4), ['2', '1', '3', '2']);
  });
});

test.run();
