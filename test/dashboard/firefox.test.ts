import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'puppeteer-core';
import { from, map, of, range } from 'rxjs';
import { scanCategories, scanClassification, scanDistribution, scanMoments, summarizeLayers } from 'rxjs-metrics';
import * as assert from 'uvu/assert';
import { runCommand } from '../support/command.js';
import { eventually, openLibrary, withDashboard } from '../support/dashboard.js';
import { firefoxSuite } from '../support/firefox.js';
import { folderWith, trainerRuns } from '../support/logs.js';
import { assertGroupCsv, assertGroupRows, longSweep, reportOf, SPIKE_STEP } from '../support/long-sweep.js';

const test = firefoxSuite('The dashboard in Firefox');
const named = (label: string) => `[aria-label="${label}"]`;
const rowsOf = (page: Page, label: string) =>
  page.$$eval(`${named(label)} tbody tr`, (rows) =>
    rows.map((row) => [...row.children].map((cell) => cell.textContent)),
  );
const summaryOf = (page: Page, label: string) => page.$$eval(`${named(label)} [role=img]`, ([plot]) => plot?.ariaLabel);

/** The share of a card's canvas that is coloured. Axes and grid are grey. */
const inkOf = (page: Page, label: string) =>
  page.$$eval(`${named(label)} canvas`, ([canvas]) => {
    const data = canvas?.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    let coloured = 0;
    for (let at = 0; at < data.length; at += 4) coloured += Number(Math.abs(data[at] - data[at + 2]) > 30);
    return (4 * coloured) / data.length;
  });

test('runs are ranked, grouped into a band, and the same after a reload', (page) => {
  const runOf = (...losses: number[]) => from(losses.map((loss, step) => ({ step, loss })));
  const params = { a: { lr: 1 }, b: { lr: 1 }, c: { lr: 2 } };
  return withDashboard(
    page,
    { a: runOf(4, 2), b: runOf(6, 4), c: runOf(3, 1) },
    { params, settings: 'smoothing=0' },
    async () => {
      await eventually(async () => (await rowsOf(page, 'Runs')).map(([name]) => name), ['c', 'a', 'b']);
      await page.select(named('Group by'), 'lr');
      await page.reload();
      await eventually(
        () => rowsOf(page, 'loss'),
        [
          ['lr=1', '3 ± 1.414', '2', '1'],
          ['lr=2', '1', '1', '1'],
        ],
      );
      assert.ok((await inkOf(page, 'loss')) > 0.2);
    },
  );
});

test('a drag and the keys zoom to the real points of a long run', (page) => {
  const loss = range(0, 100_001).pipe(map((step) => step + 1 / 3));
  return withDashboard(page, { loss }, {}, async () => {
    const { x, y, width } = (await (await page.waitForSelector('.u-over'))!.boundingBox())!;
    await page.mouse.move(x + 0.5 * width, y + 80);
    await page.mouse.down();
    await page.mouse.move(x + 0.52 * width, y + 80, { steps: 3 });
    await page.mouse.up();
    await eventually(async () => /from (49|50),\S+ to (51|52),/.test((await summaryOf(page, 'loss'))!), true);
    await page.focus('[role=img]');
    for (const key of ['+', '+', '+'] as const) await page.keyboard.press(key);
    await eventually(() => page.$eval(named('loss'), (card) => card.textContent.includes('thinned')), false);
    await page.keyboard.press('Home');
    const [[, value, , index]] = await rowsOf(page, 'loss');
    assert.is(value, String(Number(index!.replace(',', '')) + 1 / 3));
    await page.keyboard.press('ArrowRight');
    await eventually(async () => Math.round(Number((await rowsOf(page, 'loss'))[0][1]) - Number(value)), 1);
  });
});

test('features, maps and an evaluation are drawn on a dark phone, with nothing cut', async (page) => {
  await page.setViewport({ width: 390, height: 800 });
  const values = Array.from({ length: 200 }, (_, index) => Math.sin(index));
  const streams = {
    inputs: of([
      [1000.15, 1],
      [1000.25, NaN],
    ]).pipe(scanMoments({ featureNames: ['pressure', 'mass'] })),
    weights: of(values, values).pipe(scanDistribution({ featureAxis: null })),
    test: of({ predictions: [0.9, 0.2, 0.6], targets: [1, 0, 0] }).pipe(scanClassification({ from: 'probabilities' })),
  };
  await withDashboard(page, streams, { settings: 'theme=dark' }, async () => {
    await eventually(
      () => rowsOf(page, 'inputs: Mean ± std and range by feature'),
      [
        ['mass non-finite from index 0', 'NaN', 'NaN', 'NaN', 'NaN'],
        ['pressure', '1,000.2', '0.05', '1,000.15', '1,000.25'],
      ],
    );
    for (const card of ['weights: Distribution over time', 'weights: Histogram', 'test: Confusion matrix']) {
      assert.ok((await inkOf(page, card)) > 0.05, card);
    }
    await eventually(
      () =>
        page.$$eval('td, dd, .rxm-table, html', (all) => all.filter((one) => one.scrollWidth > one.clientWidth).length),
      0,
    );
  });
});

test('a finding is chosen by keyboard, and shows its layer at its step', (page) => {
  const layersAt = (step: number) =>
    summarizeLayers({ hidden: { gradients: [3], activations: Array(32).fill([Number(step < 4)]) } });
  const run = range(0, 9).pipe(map((step) => ({ step, metrics: { loss: 1 }, layers: layersAt(step) })));
  return withDashboard(page, { run }, {}, async () => {
    await (await page.waitForSelector(`${named('Findings')} button`))!.press('Enter');
    await eventually(() => page.$eval(named('Step'), (slider) => slider.ariaValueText), '4');
    assert.equal(await rowsOf(page, 'Layers of run'), [['hidden dead units', '3', '100 % dead']]);
  });
});

test("one chart of a latency goes by the time of day, in its element's size and the page's colours", async (page) => {
  // Firefox reports as errors its own request for an icon, and that ndarray is tried, though that is caught.
  await openLibrary(page, "default-src 'self' 'unsafe-eval'");
  await page.evaluate(async () => {
    const box = document.body.appendChild(Object.assign(document.createElement('figure'), { ariaLabel: 'Mine' }));
    box.style.cssText =
      'width: 400px; height: 400px; --rxjs-metrics-series-1: gray; --rxjs-metrics-series-2: gray; --rxjs-metrics-series-3: gray';
    const ms$ = new lib.Subject<number>();
    lib.mountChart(box, ms$.pipe(lib.scanDistribution()));
    for (const minute of [0, 1, 2]) {
      Date.now = () => new Date(2025, 0, 15, 9, minute).getTime();
      ms$.next(10 * minute);
      await Promise.resolve();
    }
  });
  await eventually(
    async () => (await rowsOf(page, 'Mine')).map((row) => row.slice(0, 2).join()),
    ['p50,10', 'p95,20', 'p99,20'],
  );
  assert.match((await summaryOf(page, 'Mine'))!, /by time of day from .*09:00:00 to .*09:02:00/);
  assert.is(await inkOf(page, 'Mine'), 0);
  await page.$eval('figure', (box) => (box.style.cssText = 'width: 700px; height: 600px'));
  await eventually(() => page.$eval('canvas', ({ width, height }) => [width, height > 450]), [700, true]);
  await page.$eval('figure', (box) => box.style.setProperty('--rxjs-metrics-series-1', 'red'));
  await eventually(() => page.$eval('.rxm-swatch', (swatch) => getComputedStyle(swatch).color), 'rgb(255, 0, 0)');
  assert.ok((await inkOf(page, 'Mine')) > 0);
});

test('the share of NaN, an interval and the bars of categories are drawn', (page) => {
  const mostlyNan = Array.from({ length: 10 }, (_, index) => (index > 0 ? NaN : 1));
  const streams = {
    lost: of(mostlyNan, mostlyNan).pipe(scanDistribution({ featureAxis: null })),
    passed: of(1, 1, 1, 1, 0).pipe(scanMoments()),
    labels: of(['a', 'a', 'b']).pipe(scanCategories()),
  };
  const widthsOf = (selector: string) => page.$$eval(selector, (all) => all.map(({ clientWidth }) => clientWidth));
  return withDashboard(page, streams, {}, async () => {
    await eventually(async () => (await inkOf(page, 'lost: Distribution over time')) > 0.08, true);
    assert.match(await page.$eval(named('lost: Histogram'), (card) => card.textContent), '90 % NaN');
    // Clopper and Pearson's interval for 4 of 5 is from 0.2836 to 0.9949.
    const [track, interval] = await widthsOf('[aria-label^=passed] :is(.rxm-interval, .rxm-interval > span)');
    assert.ok(Math.abs(interval - 0.7113 * track) < 2);
    const [a, b] = await widthsOf('.rxm-bar');
    assert.ok(b > 50 && Math.abs(a - 2 * b) < 2);
  });
});

test("drift's page has the old beside the new, and TensorBoard's histograms are drawn in a report", async (page) => {
  const table = (city: string, from: number) =>
    `city,speed\n${Array.from({ length: 100 }, (_, row) => `${row % 2 ? 'Oslo' : city},${from + row}`).join('\n')}`;
  const cwd = folderWith({ 'old.csv': table('Rome', 0), 'new.csv': table('Oslo', 70) });
  await Promise.all([
    runCommand(['drift', 'old.csv', 'new.csv', '-o', 'drift.html'], { cwd }),
    runCommand(['report', resolve('test/dashboard/fixtures/layers'), '-o', 'layers.html'], { cwd }),
  ]);
  await page.goto(pathToFileURL(join(cwd, 'drift.html')).href);
  assert.equal(await rowsOf(page, 'city: Old and new'), [
    ['Oslo', '50 %', '100 %'],
    ['Rome', '50 %', '0 %'],
  ]);
  await eventually(async () => (await inkOf(page, 'speed: Old and new')) > 0.1, true);
  await page.goto(pathToFileURL(join(cwd, 'layers.html')).href);
  await eventually(async () => (await inkOf(page, 'layers · first.weight: Distribution over time')) > 0.3, true);
});

test('a report opens from a file', async (page) => {
  const cwd = folderWith({ 'run.csv': 'step,loss\n1,4\n2,3\n' });
  await runCommand(['report', 'run.csv', '-o', 'report.html'], { cwd });
  await page.goto(pathToFileURL(join(cwd, 'report.html')).href);
  await eventually(() => summaryOf(page, 'loss'), 'loss by step from 1 to 2, values from 3 to 4');
  assert.ok((await inkOf(page, 'loss')) > 0);
});

test("a report's groups of long runs read true, by keys and on a spike, and so does the CSV that it saves", async (page) => {
  await page.goto(`${await reportOf(longSweep())}#group=lr&smoothing=0&filter=loss`);
  assert.equal(
    (await rowsOf(page, 'Groups')).map((row) => row.at(-1)),
    ['best', 'worse', 'worse', 'worse'],
  );
  await page.focus('[role=img]');
  for (const key of ['Home', 'ArrowRight', 'ArrowRight'] as const) await page.keyboard.press(key);
  await eventually(async () => Number((await rowsOf(page, 'loss'))[0][3]) > 0, true);
  assertGroupRows(await rowsOf(page, 'loss'));
  const { x, y, width, height } = (await (await page.$('.u-over'))!.boundingBox())!;
  await page.mouse.move(x + (width * SPIKE_STEP) / 19_999 + 3, y + 0.58 * height, { steps: 2 });
  await eventually(async () => (await rowsOf(page, 'loss'))[2][3], '12,345');
  await page.click(named('Download CSV'));
  const file = join(test.downloads, 'loss (partial).csv');
  await eventually(() => existsSync(file) && readFileSync(file, 'utf8').includes('"lr=0.2","","loss",19999'), true);
  assertGroupCsv(readFileSync(file, 'utf8').trim().split('\r\n'));
});

test("Lightning's resumed run has the best value that it had, and arrow keys add no metric", async (page) => {
  const { values } = JSON.parse(readFileSync(trainerRuns('lightning-default.expected.json'), 'utf8'));
  await page.goto(await reportOf(trainerRuns('lightning-default')));
  const rows = await rowsOf(page, 'Runs');
  assert.equal([rows.length, rows[0][1], rows[0][2]], [3, 'unknown', Math.min(...values['0.01']).toPrecision(4)]);
  await page.focus(named('Add a metric to the table'));
  for (const key of ['ArrowDown', 'ArrowDown'] as const) await page.keyboard.press(key);
  assert.not.match(await page.evaluate(() => location.hash), 'metric');
  await page.keyboard.press('Enter');
  await eventually(() => page.evaluate(() => location.hash.split('metric=').length), 2);
});

test.run();
