import { of } from 'rxjs';
import { scanCategories, scanProfile } from 'rxjs-metrics';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { card, csvOf, eventually, factsOf, headlineOf, rowsOf, withDashboard } from '../support/dashboard.js';
import { listOf } from '../support/lists.js';

const test = chromiumSuite('Categories and profiles in the dashboard');

test('categories are text with bars, as of the latest input, and say when their counts are not exact', (page) => {
  const streams = {
    labels: of<(string | null)[][]>([], ['<b>X</b>', null], ['=1+1', '=1+1', '=1+1']).pipe(scanCategories()),
    many: of(listOf(300, (at) => (at % 2 ? 'often' : `v${at}`))).pipe(scanCategories({ maxCategories: 16 })),
  };
  return withDashboard(page, streams, {}, async () => {
    const labels = card(page, 'labels: Categories');
    await eventually(
      () => rowsOf(labels),
      [
        ['=1+1', '3', '60 %'],
        ['<b>X</b>', '1', '20 %'],
      ],
    );
    assert.equal(await headlineOf(labels), ['Distinct 2', 'Missing 1 (20 %)']);
    const [long, short] = await labels.locator('.rxm-bar').evaluateAll((bars) => bars.map((bar) => bar.clientWidth));
    assert.ok(Math.abs(long / short - 3) < 0.05);
    assert.match((await csvOf(labels))[1], /^"?'=1\+1"?,3,0.6$/);
    const shares = card(page, 'labels: Shares over time');
    await shares.getByRole('img').press('Home');
    await eventually(
      async () => (await rowsOf(shares)).map((row) => row.slice(0, 2).join(' ')),
      ['=1+1 0 %', '<b>X</b> 50 %'],
    );
    assert.match((await csvOf(shares))[0], /,"'=1\+1","<b>X<\/b>"$/);
    await card(page, 'many: Categories')
      .getByText(/a count may be up to \d+ too low/)
      .waitFor();
    assert.match((await headlineOf(card(page, 'many: Categories')))[0], /^Distinct about 1[45]\d$/);
  });
});

test('a profile lists its columns with the faulty first, and shows the chosen one, but no identifier or secret', (page) => {
  const rows = listOf(40, (at) => ({
    size: at < 10 ? null : at % 3,
    city: at % 4 ? 'Oslo' : 'Rome',
    day: new Date(Date.UTC(2024, 0, 1 + at)),
    email: `person${at}@example.com`,
    api_key: at % 2 ? 'hush-1' : 'hush-2',
    plan: 'free',
  }));
  return withDashboard(page, { table: of(rows).pipe(scanProfile()) }, {}, async () => {
    const list = card(page, 'table: Profile by column');
    await eventually(
      () => rowsOf(list),
      [
        ['plan constant from index 0 100 % free', 'category', '0 %', '1', ''],
        ['size 0 to 2', 'number', '25 %', '', '1'],
        ['city 75 % Oslo', 'category', '0 %', '2', ''],
        ['day 2024-01-01 to 2024-02-09', 'date', '0 %', '', ''],
        ['email', 'identifier', '0 %', '40', ''],
        ['api_key', 'identifier', '0 %', '2', ''],
      ],
    );
    const histogram = card(page, 'table: Histogram');
    await histogram.getByRole('img').press('End');
    await eventually(() => factsOf(histogram), { Bin: 'missing', Count: '10', Share: '25 %' });
    await list.getByRole('button', { name: 'city' }).press('Enter');
    await eventually(async () => (await rowsOf(card(page, 'table: Categories')))[1], ['Rome', '10', '25 %']);
    await list.getByRole('button', { name: 'api_key' }).press('Enter');
    await eventually(() => headlineOf(card(page, 'table: Values')), ['Distinct 2', 'Missing 0']);
    assert.not.match(await page.content(), /hush|example\.com/);
  });
});

test('the bar of missing values has its label at any width, so that it is not read as a value', async (page) => {
  // Labels are drawn on a canvas, which keeps no text.
  await page.addInitScript(`{
    const { prototype } = CanvasRenderingContext2D;
    const { clearRect, fillText } = prototype;
    prototype.clearRect = function (...area) { this.canvas.labels = []; clearRect.apply(this, area); };
    prototype.fillText = function (text, ...place) { this.canvas.labels.push(text); fillText.call(this, text, ...place); };
  }`);
  const rows = listOf(900, (at) => ({ age: at % 10 ? at % 87 : null }));
  await withDashboard(page, { table: of(rows).pipe(scanProfile()) }, {}, async () => {
    const histogram = card(page, 'table: Histogram');
    for (const width of [320, 360, 390, 480, 600, 720]) {
      await page.setViewportSize({ width, height: 2000 });
      await page.reload();
      const labels = () => histogram.locator('canvas').evaluate((canvas: any) => canvas.labels ?? []);
      await eventually(async () => [width, (await labels()).includes('missing')], [width, true]);
    }
  });
});

test.run();
