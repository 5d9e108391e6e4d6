import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Locator } from 'playwright-core';
import { from, map, range } from 'rxjs';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { commandPath } from '../support/command.js';
import {
  card,
  csvOf,
  dragAcross,
  eventually,
  rowsOf,
  summaryOf,
  withDashboard,
  withProgram,
} from '../support/dashboard.js';
import { folderWith } from '../support/logs.js';
import { assertGroupCsv, assertGroupRows, groupAt, longSweep, reportOf, SPIKE_STEP } from '../support/long-sweep.js';

const test = chromiumSuite('The charts of metrics');
const runOf = (...losses: number[]) => from(losses.map((loss, step) => ({ step, loss })));
const longRun = (steps: number, lossAt: (step: number) => number) =>
  range(0, steps).pipe(map((step) => ({ step, loss: lossAt(step) })));

/** At shares of the plot from its top left, and some pixels to the right of there. */
async function pointAt(chart: Locator, across: number, down: number, pixels = 0) {
  const plot = chart.locator('.u-over');
  const { width, height } = (await plot.boundingBox())!;
  await plot.hover({ position: { x: across * width + pixels, y: down * height } });
  await chart.getByText('At the cursor').waitFor();
}

async function rowsOnceRead(chart: Locator) {
  await eventually(() => chart.locator('[aria-busy=true]').count(), 0);
  return rowsOf(chart);
}

test("groups of long runs read as the files' mean ± std at that step, also on a spike", (page) =>
  withProgram(page, [commandPath, 'watch', longSweep(), '--port', '0'], async () => {
    await page.goto(`${page.url()}#group=lr&smoothing=0`);
    const loss = card(page, 'loss');
    await eventually(async () => (await rowsOf(loss)).map((row) => row.slice(2).join()), Array(4).fill('3,19,999'));
    for (const across of [0.1, 0.37, 0.83]) {
      await pointAt(loss, across, 0.02);
      assertGroupRows(await rowsOnceRead(loss));
    }
    await pointAt(loss, SPIKE_STEP / 19_999, 0.58, 3);
    await eventually(async () => (await rowsOnceRead(loss))[2][3], '12,345');
    assertGroupRows(await rowsOf(loss));
  }));

test("a report's groups read true values or a range around them, and its CSV has only true ones", async (page) => {
  await page.goto(`${await reportOf(longSweep())}#group=lr&smoothing=0`);
  const loss = card(page, 'loss');
  for (const key of ['Home', 'Shift+ArrowRight', 'ArrowRight', 'ArrowRight']) {
    await loss.getByRole('img').press(key);
    assertGroupRows(await rowsOnceRead(loss));
  }
  await pointAt(loss, SPIKE_STEP / 19_999, 0.58, 3);
  await eventually(async () => (await rowsOnceRead(loss))[2][3], '12,345');
  const [low, high] = (await rowsOf(loss))[2][1]!.split(' to ').map(Number);
  const { mean } = groupAt(0.01, SPIKE_STEP);
  assert.ok(low <= mean && mean <= high && high - low < 1);
  assertGroupCsv(await csvOf(loss));
});

test('a mean of runs that log other steps says that it is interpolated, in the legend and the CSV', (page) => {
  const streams = { even: from([0, 2].map((step) => ({ step, loss: 2 * step }))), all: runOf(1, 4, 1) };
  return withDashboard(page, streams, { settings: 'mean=true&smoothing=0' }, async () => {
    const loss = card(page, 'loss');
    await loss.getByRole('img').press('ArrowLeft');
    await eventually(() => rowsOf(loss), [['loss', '≈ 3 ± 1.414', '2', '1']]);
    await loss.getByText('≈ marks a mean of runs that are interpolated').waitFor();
    assert.equal(
      (await csvOf(loss)).map((line) => line.split(',').at(-1)),
      ['"runs interpolated"', '0', '1', '0'],
    );
  });
});

test('pointing beside a spike or a NaN reads it, and a thinned line says what its smoothed value is of', (page) => {
  const odd: Record<number, number> = { 33_333: 9, 70_001: NaN };
  return withDashboard(
    page,
    { run: longRun(100_001, (step) => odd[step] ?? 1 + (step % 2) / 10) },
    {},
    async ({ url }) => {
      const loss = card(page, 'loss');
      await loss.getByText('Last values').waitFor();
      assert.match((await loss.locator('th').nth(2).textContent())!, /^~\d+-step mean$/);
      const read = async () => (await rowsOf(loss))[0].filter((_, column) => column % 2);
      await pointAt(loss, 0.33333, 0.5, -3);
      await eventually(read, ['9', '33,333']);
      await pointAt(loss, 0.7, 0.03, 3);
      await eventually(read, ['NaN', '70,001']);
      await page.goto(`${url}#zoom:loss=90000_90050`);
      await eventually(() => loss.locator('th').nth(2).textContent(), 'Smoothed');
      await loss.getByText('1 non-finite value: NaN at step 70,001').waitFor();
    },
  );
});

test('an exploded run is marked off the scale, alone and in its group, and a far better score is not', (page) => {
  const entries = (losses: number[], reward: number) => from(losses.map((loss, step) => ({ step, loss, reward })));
  const streams = { a: entries([2, 1, 0.5], 1), b: entries([2, 1.5, 1], 1e6), wild: entries([2, 1e4, 1e8], 2) };
  const params = { a: { lr: 1 }, b: { lr: 2 }, wild: { lr: 2 } };
  return withDashboard(page, streams, { params, settings: 'smoothing=0' }, async () => {
    const loss = card(page, 'loss');
    await loss.getByText('Off the scale: wild (to 100,000,000)').waitFor();
    assert.match((await summaryOf(loss))!, /, drawn from 0\.5 to 2$/);
    assert.not.match((await summaryOf(card(page, 'reward')))!, 'drawn');
    await page.getByLabel('Group by').selectOption('lr');
    await loss.getByText('Off the scale: lr=2 (to 50,000,00').waitFor();
    await page.getByLabel('Group by').selectOption('');
    await loss.getByLabel('Log scale for this chart').click();
    await eventually(() => loss.getByText('Off the scale').count(), 0);
  });
});

test(
  'a zoom ends at three points, by keys or by a drag, and on a phone Reset zoom is clear of the plot',
  (page) =>
    withDashboard(page, { run: longRun(101, (step) => step) }, { settings: 'smoothing=0' }, async () => {
      const loss = card(page, 'loss');
      for (let press = 0; press < 12; press++) await loss.getByRole('img').press('+');
      const narrowest = 'loss by step from 49 to 51, values from 49 to 51';
      assert.is(await summaryOf(loss), narrowest);
      await dragAcross(loss, 0.4, 0.5);
      assert.is(await summaryOf(loss), narrowest);
      const [plot, button] = await Promise.all(
        [loss.getByRole('img'), loss.getByText('Reset zoom')].map((part) => part.boundingBox()),
      );
      assert.ok(button!.y >= plot!.y + plot!.height);
    }),
  { viewport: { width: 390, height: 800 } },
);

test('a log with no time is still drawn "By time", by its steps and with a note', async (page) => {
  await page.goto(await reportOf(folderWith({ 'log.csv': 'step,loss\n1,4\n2,3\n' })));
  await page.getByLabel('X axis').selectOption('time');
  await card(page, 'loss').getByText('By step, as no time was logged').waitFor();
  assert.is(await summaryOf(card(page, 'loss')), 'loss by step from 1 to 2, values from 3 to 4');
});

test('a legend has the best run first, long names by what tells them apart, and every run under Expand', (page) => {
  const seeds = Array.from({ length: 11 }, (_, seed) => seed);
  const runs = seeds.map((seed) => [`resnet50-imagenet-cosine-warmup-seed${seed}`, runOf(20 - seed)]);
  return withDashboard(page, { baseline: runOf(30), ...Object.fromEntries(runs) }, {}, async () => {
    const loss = card(page, 'loss');
    await loss.getByText('Expand shows all 12 lines').waitFor();
    assert.equal(
      (await rowsOf(loss)).map(([name]) => name),
      [...seeds.map((seed) => `…seed${10 - seed}`), 'baseline'],
    );
    await loss.getByLabel('Expand').press('Enter');
    assert.ok(await loss.locator('.rxm-table').evaluate((table) => table.scrollHeight <= table.clientHeight));
  });
});

test('a report of 20,000 metrics stays within its 8 MB, and keeps every point of short lines', async (page) => {
  const names = Array.from({ length: 10_000 }, (_, metric) => `m${metric}`);
  const rows = Array.from({ length: 6 }, (_, step) => `${step},${names.map(() => step % 4)}\n`);
  const log = `step,${names}\n${rows.join('')}`;
  const url = await reportOf(folderWith({ 'a.csv': log, 'b.csv': log }));
  assert.ok(statSync(fileURLToPath(url)).size < 8.5e6);
  await page.goto(`${url}#filter=m9999`);
  assert.is((await csvOf(card(page, 'm9999'))).length, 13);
});

test.run();
