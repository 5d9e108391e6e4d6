import type { Page } from 'playwright-core';
import { of } from 'rxjs';
import { mountChart } from 'rxjs-metrics/dashboard';
import { build, preview } from 'vite';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { eventually, openLibrary, rowsOf, summaryOf } from '../support/dashboard.js';

const test = chromiumSuite('mountChart');

/** How many pixels of the first plot have exactly this colour. */
const pixelsOf = (page: Page, colour: number[]) =>
  page
    .locator('canvas')
    .first()
    .evaluate((canvas: HTMLCanvasElement, colour) => {
      const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((_, at) => at % 4 === 0 && colour.every((value, part) => data[at + part] === value)).length;
    }, colour);

test("one chart alone follows its element's size and the page's colours, and leaves nothing behind", async (page) => {
  await openLibrary(page);
  const mounted = await page.evaluateHandle(() => {
    const box = document.body.appendChild(document.createElement('main'));
    box.style.cssText = 'width: 500px; --rxjs-metrics-series-1: rgb(200 0 100)';
    const loss$ = new lib.Subject<object>();
    const subscription = lib.mountChart(box, loss$);
    [4, 2, 1].forEach((value, step) => loss$.next({ step, '<b>loss</b>': value, other: 1 }));
    return { box, loss$, subscription };
  });
  const box = page.getByRole('main');
  await eventually(() => rowsOf(box), [['<b>loss</b>', '1', '2']]);
  assert.is(await box.locator('h1, h2, h3, input, select, b').count(), 0);
  assert.is(await box.locator('canvas').count(), 1);
  assert.ok((await pixelsOf(page, [200, 0, 100])) > 100);

  await box.getByRole('img').press('Home');
  await eventually(() => rowsOf(box), [['<b>loss</b>', '4', '0']]);

  // With no new data, and as a switch of themes does it: from above, with transitions off.
  await mounted.evaluate(({ box }) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(
      '* { transition: none !important } body { color: white; --rxjs-metrics-series-1: hsl(120 100 50) }',
    );
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    box.style.removeProperty('--rxjs-metrics-series-1');
  });
  await eventually(async () => (await pixelsOf(page, [0, 255, 0])) > 100, true);
  assert.is(
    await box
      .locator('td')
      .first()
      .evaluate((cell) => getComputedStyle(cell).color),
    'rgb(255, 255, 255)',
  );

  for (const [width, height] of [
    [900, 600],
    [220, 180],
  ]) {
    await mounted.evaluate(({ box }, size) => Object.assign(box.style, size), {
      width: `${width}px`,
      height: `${height}px`,
    });
    const layout = () =>
      box.evaluate((element) => {
        const [canvas, root] = [element.querySelector('canvas')!, element.querySelector('.rxm-root')!];
        return [canvas.width, element.clientHeight - canvas.height < 90, element.scrollHeight, root.scrollHeight];
      });
    await eventually(layout, [width, true, height, height]);
  }

  await mounted.evaluate(({ loss$ }) => loss$.error(new Error('<i>lost</i>')));
  await eventually(() => box.getByRole('alert').textContent(), '<i>lost</i>');
  const left = await mounted.evaluate(({ box, subscription }) => {
    subscription.unsubscribe();
    return [box.childNodes.length, document.adoptedStyleSheets.length];
  });
  assert.equal(left, [0, 1]);
});

test('view picks a metric or a card of a snapshot, and a wrong one lists them', async (page) => {
  await openLibrary(page);
  const expected = {
    evaluation: {
      confusion: /confusion/i,
      roc: /ROC/,
      'precision-recall': /recall/i,
      calibration: /calibration/i,
      accuracy: /^accuracy by/,
    },
    sizes: { histogram: /Histogram/, 'heat-map': /Distribution over time/, 'over-time': /Median/ },
    record: { 'b/over-time': /values from 19 to 21/, val_loss: /^val_loss by/ },
    pairs: { correlation: /correlation/i },
  };
  const cases = Object.entries(expected).flatMap(([name, views]) => Object.keys(views).map((view) => [name, view]));
  await page.evaluate(
    (cases) => {
      const batch = { predictions: [0.9, 0.2, 0.6], targets: [1, 0, 0] };
      const [a, b] = [lib.moments([1, 3], { featureAxis: null }), lib.moments([19, 21], { featureAxis: null })];
      const streams: Record<string, any> = {
        evaluation: lib.of(batch, batch).pipe(lib.scanClassification({ from: 'probabilities' })),
        sizes: lib.of(1, 2, 3).pipe(lib.scanDistribution()),
        record: lib.of(1, 2).pipe(lib.map((step) => ({ step, lr: 1, val_loss: 1 / step, a, b }))),
        pairs: lib
          .of([
            [1, 2],
            [2, 1],
            [4, 4],
          ])
          .pipe(lib.scanCovariance()),
      };
      for (const [name, view] of cases) {
        const box = Object.assign(document.createElement('figure'), { ariaLabel: view });
        lib.mountChart(document.body.appendChild(box), streams[name], { name, view });
      }
    },
    [...cases, ['evaluation', 'confusions'], ['evaluation', 'table']],
  );
  const figure = (name: string) => page.getByRole('figure', { name, exact: true });
  for (const [view, words] of Object.values(expected).flatMap(Object.entries)) {
    assert.match(`${await summaryOf(figure(view))} ${await figure(view).textContent()}`, words);
  }
  assert.equal((await rowsOf(figure('table'))).length, 2);
  assert.match((await figure('confusions').textContent())!, /^No "confusions" so far; the views are .*"confusion"/);
});

test('a bad argument says what to pass', async (page) => {
  assert.throws(() => mountChart(null as any, of(1)), /mountChart.*an element of a page.*serveDashboard/);
  await openLibrary(page);
  const messages = await page.evaluate(() =>
    [
      [{ current: document.body }, lib.of(1)],
      [document.body, { loss: lib.of(1) }],
      [document.body, lib.of(1), { smoothing: 1 }],
    ].map((parts) => {
      try {
        return lib.mountChart(...(parts as [any, any]));
      } catch (error) {
        return String(error);
      }
    }),
  );
  [/TypeError.*\.current/, /TypeError.*mountDashboard/, /RangeError.*smoothing/].forEach((pattern, index) =>
    assert.match(messages[index] as string, pattern),
  );
});

test('the React example trains in one worker under strict mode, follows the window, and ends it all when closed', async (page) => {
  // Strict mode mounts twice only in React's development build.
  process.env.NODE_ENV = 'development';
  const config = {
    root: 'examples/react-worker',
    configLoader: 'native',
    logLevel: 'error',
    build: { outDir: '../../build/react-worker', emptyOutDir: true, minify: false, reportCompressedSize: false },
    preview: { host: '127.0.0.1', port: 0 },
  } as const;
  await build(config);
  const server = await preview(config);
  try {
    const [url] = server.resolvedUrls!.local;
    const complaints: string[] = [];
    page.on('request', (request) => request.url().startsWith(url) || complaints.push(request.url()));
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    await page.addInitScript(() => {
      const workers = Object.assign(window, { started: 0, ended: 0 });
      window.Worker = class extends Worker {
        serial = ++workers.started;
        override terminate() {
          workers.ended += 1;
          super.terminate();
        }
      };
    });
    const workers = () => page.evaluate('[started, ended]');
    await page.goto(url);
    const accuracy = page.getByRole('figure', { name: 'Accuracy' });
    const heldOut = async () => (await rowsOf(accuracy)).find(([name]) => name === 'val_acc') ?? [];
    await eventually(async () => (await heldOut())[2], '199');
    assert.ok(Number((await heldOut())[1]) > 0.85);
    assert.equal(await workers(), [2, 1]);
    assert.is(await page.locator('canvas').count(), 3);

    for (const width of [1200, 390]) {
      await page.setViewportSize({ width, height: 800 });
      const fits = (charts: Element[]) =>
        charts.map((chart) => chart.querySelector('canvas')!.width === chart.clientWidth && chart.scrollHeight === 280);
      await eventually(() => page.locator('.chart').evaluateAll(fits), [true, true, true]);
      assert.is(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }

    await page.getByRole('button', { name: 'Close' }).click();
    await eventually(workers, [2, 2]);
    assert.equal(await page.evaluate(() => [document.querySelector('canvas'), document.adoptedStyleSheets.length]), [
      null,
      0,
    ]);
    assert.equal(complaints, []);
  } finally {
    await server.close();
  }
});

test.run();
