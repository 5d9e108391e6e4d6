import { of } from 'rxjs';
import { scanCovariance, scanMoments } from 'rxjs-metrics';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { card, eventually, factsOf, rowsOf, withDashboard } from '../support/dashboard.js';
import { listOf } from '../support/lists.js';

const test = chromiumSuite('Lists in the dashboard');
const firstOf = async (list: Parameters<typeof rowsOf>[0]) => (await rowsOf(list))[0]?.[0];
const featureNames = listOf(30, (feature) => `f${feature}`);

test('a pair is found by its two names, and the lists of one statistic are searched and paged apart', (page) => {
  const rows = listOf(50, (row) => listOf(30, (feature) => Math.sin((row + 1) * (feature + 1) ** 1.5)));
  return withDashboard(page, { xs: of(rows).pipe(scanCovariance({ featureNames })) }, {}, async () => {
    const [pairs, features] = [card(page, 'xs: Strongest pairs'), card(page, 'xs: Mean ± std by feature')];
    await pairs.getByRole('button', { name: 'Next' }).press('Enter');
    await pairs.getByText('21–40 of 435').waitFor();
    assert.is(await firstOf(features), 'f0');
    await features.getByRole('button', { name: 'Next' }).press('Enter');
    await eventually(() => firstOf(features), 'f20');
    for (const search of ['f2 f1', 'f1 and f2']) {
      await pairs.getByLabel('Search by name').fill('none');
      await pairs.getByText('None matches').waitFor();
      await pairs.getByLabel('Search by name').fill(search);
      await eventually(() => firstOf(pairs), 'f1 and f2');
    }
    assert.is(await firstOf(features), 'f20');
  });
});

test('the order of a list and the chosen feature stay when the server stops', (page) => {
  const rows = [0, 2].map((row) => listOf(30, (feature) => feature + row));
  return withDashboard(page, { xs: of(rows, rows).pipe(scanMoments({ featureNames })) }, {}, async ({ close }) => {
    const [list, course] = ['by feature', 'over time'].map((part) => card(page, `xs: Mean ± std and range ${part}`));
    for (let click = 0; click < 2; click++) await list.getByRole('button', { name: 'Mean', exact: true }).click();
    await list.getByRole('button', { name: 'f28' }).click();
    const shown = async () => [await firstOf(list), (await factsOf(course)).Mean];
    await eventually(shown, ['f29', '29']);
    await close();
    await page.getByText('Reconnecting…').waitFor();
    await list.getByRole('button', { name: 'Next' }).click();
    await list.getByText('out of reach').waitFor();
    assert.equal(await shown(), ['f29', '29']);
  });
});

test.run();
