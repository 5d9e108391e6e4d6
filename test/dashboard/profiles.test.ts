import { of } from 'rxjs';
import { scanCategories, scanProfile } from 'rxjs-metrics';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { card, csvOf, eventually, rowsOf, withDashboard } from '../support/dashboard.js';

const test = chromiumSuite('Categories and profiles in the dashboard');

test('they are listed as text, as of the latest input, while rows come and change places', (page) => {
  const streams = {
    labels: of<string[][]>([], ['<b>x</b>'], ['=1+1', '=1+1', '=1+1']).pipe(scanCategories()),
    table: of<object[]>({ size: null }, { size: 1 }, { size: 3, city: 'Oslo' }).pipe(scanProfile()),
  };
  return withDashboard(page, streams, {}, async () => {
    const labels = card(page, 'labels: Categories by category');
    await eventually(
      () => rowsOf(labels),
      [
        ['=1+1', '3', '0.75'],
        ['<b>x</b>', '1', '0.25'],
      ],
    );
    assert.match((await csvOf(labels))[1], /^"?'=1\+1/);
    assert.equal(await rowsOf(card(page, 'table: Profile by column')), [
      ['size', 'number', '1', '2', '1', '', ''],
      ['city', 'category', '2', '', '', '1', 'Oslo'],
    ]);
  });
});

test.run();
