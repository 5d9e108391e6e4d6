import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { card, csvOf, eventually, inkOf, openLibrary, rowsOf, statesOf, summaryOf } from '../support/dashboard.js';

const test = chromiumSuite('mountDashboard');
const isNear = (actual: number, expected: number) =>
  assert.ok(Math.abs(actual - expected) < 0.03, `${actual} is not ${expected}`);

test('numbers, records and log entries get a chart for each metric, with its forms and phases together', async (page) => {
  await openLibrary(page);
  await page.evaluate(() => {
    const entries = lib.of(
      { step: 10, phase: 'batch', metrics: { loss: 2 } },
      { step: 10, phase: 'epoch', metrics: { loss: 3, val_loss: 4 } },
    );
    const records = lib.of(
      { acc: 0.5, ['__proto__']: 1 },
      null,
      { acc: null, done: true },
      { step: 7, acc: Float32Array.of(0.75) },
    );
    lib.mountDashboard(document.body, { reward: lib.of(70, 0, 0), records, entries }, { title: 'Mine' });
  });
  assert.equal(await page.getByRole('heading', { level: 3 }).allTextContents(), [
    'reward',
    'acc',
    '__proto__',
    'done',
    'loss',
  ]);
  assert.is(await page.getByRole('heading', { level: 1 }).textContent(), 'Mine');
  await eventually(
    () => rowsOf(card(page, 'loss')),
    [
      ['entries · loss · batch', '2', '2', '10'],
      ['entries · loss · epoch', '3', '3', '10'],
      ['entries · val_loss · epoch', '4', '4', '10'],
    ],
  );
  assert.is(await summaryOf(card(page, 'acc')), 'acc by index from 0 to 7, values from 0.5 to 0.75');
  await page.getByLabel('Smoothing').fill('0.5');
  await eventually(() => rowsOf(card(page, 'reward')), [['reward', '0', '10', '2']]);
  await page.getByLabel('Filter by name').fill('VAL_');
  await eventually(() => page.getByRole('heading', { level: 3 }).allTextContents(), ['loss']);
});

test('in every run held-out data is dashed and training is not, however each spells its metrics', async (page) => {
  await openLibrary(page);
  await page.evaluate(() => {
    const phases = lib.of(
      { step: 0, phase: 'batch', metrics: { loss: 2 } },
      { step: 0, phase: 'epoch', metrics: { loss: 3, val_loss: 4 } },
    );
    const streams = { a: lib.of({ train_loss: 1, 'eval/loss': 2 }), b: lib.of({ loss: 1, val_loss: 2 }), phases };
    lib.mountDashboard(document.body, streams);
  });
  const styles = () =>
    card(page, 'loss')
      .locator('.rxm-swatch')
      .evaluateAll((swatches) =>
        Object.fromEntries(swatches.map((swatch) => [swatch.parentElement!.textContent, swatch.style.borderTopStyle])),
      );
  await eventually(styles, {
    'a · train_loss': 'solid',
    'a · eval/loss': 'dashed',
    'b · loss': 'solid',
    'b · val_loss': 'dashed',
    'phases · loss · batch': 'solid',
    'phases · loss · epoch': 'dotted',
    'phases · val_loss · epoch': 'dashed',
  });
});

test('one spike in 100,000 steps is drawn in its place, and both ends with it, on every redraw', async (page) => {
  await openLibrary(page);
  await page.evaluate(() => {
    const run = lib.range(0, 100_000).pipe(lib.map((step) => ({ step, metrics: { loss: step === 31_337 ? 50 : 1 } })));
    lib.mountDashboard(document.body, { run });
  });
  for (const width of [1200, 500]) {
    await page.setViewportSize({ width, height: 800 });
    await page.waitForFunction(
      () => document.querySelector('canvas')?.width === document.querySelector('.rxm-plot')!.clientWidth,
    );
    assert.is(await summaryOf(card(page, 'loss')), 'loss by step from 0 to 99,999, values from 1 to 50');
    const { left, right, top, topAt } = await inkOf(card(page, 'loss'));
    [0, 1, 0.054, 0.31337].forEach((expected, index) => isNear([left, right, top, topAt][index], expected));
  }
});

test('a resumed run replaces the overlap, and names stay text in the page and the CSV', async (page) => {
  await openLibrary(page);
  const name = '=<img src=x>';
  await page.evaluate((name) => {
    const entry = ([step, value]: number[]) => ({ step, metrics: { [name]: value } });
    const first = lib.from(
      [
        [1, 9],
        [2, 8],
        [3, 7],
        [4, 6],
      ].map(entry),
    );
    const resumed = lib
      .from(
        [
          [3, 5],
          [4, 4],
        ].map(entry),
      )
      .pipe(lib.delay(20));
    const run = lib.concat(
      first,
      resumed,
      lib.throwError(() => new Error('<b>gone</b>')),
    );
    lib.mountDashboard(document.body, { '@run': run }, { title: name });
  }, name);
  await eventually(() => statesOf(page), ['@run | failed']);
  assert.is(await page.getByRole('alert').textContent(), '@run: <b>gone</b>');
  const rows = ['1,9', '2,8', '3,5', '4,4'].map((point) => `"'@run","","'${name}",${point}`);
  assert.equal(await csvOf(card(page, name)), ['"stream","phase","metric","step","value"', ...rows]);
  assert.is(await page.locator('img, b').count(), 0);
});

test('a stream that fails leaves the others running, and each shows its state', async (page) => {
  await openLibrary(page);
  await page.evaluate(() => {
    const streams = {
      ticks: lib.interval(5),
      done: lib.of(1),
      text: lib.of({ a: 1 }, { a: 2, note: 'x' }),
      wide: lib.of([1, 2]),
    };
    lib.mountDashboard(document.body, streams);
  });
  assert.equal(await statesOf(page), ['done | finished', 'text | failed', 'ticks | live', 'wide | failed']);
  assert.equal((await page.getByRole('alert').allTextContents()).sort(), [
    'text: TypeError: input 1: key "note": expected a number or a snapshot, got "x"; pick what to show with map()',
    'wide: ShapeError: input 0: expected a number or a snapshot, got a tensor of shape [2]; pipe it through scanMoments(), or pick what to show with map()',
  ]);
  await eventually(() => rowsOf(card(page, 'a')), [['text', '1', '1', '0']]);
  await eventually(async () => Number((await rowsOf(card(page, 'ticks')))[0]?.[1]) > 20, true);
});

test('NaN, Infinity and huge values are marked and never blank a chart, on either scale', async (page) => {
  await openLibrary(page);
  await page.evaluate(() => {
    const streams = { loss: lib.of(NaN, 1, -2, 1e300, 3, Infinity), lost: lib.of(NaN, NaN) };
    lib.mountDashboard(document.body, streams);
  });
  await card(page, 'loss').getByText('2 non-finite values: first NaN at index 0').waitFor();
  assert.equal(await rowsOf(card(page, 'loss')), [['loss', 'Infinity', 'NaN', '5']]);
  isNear((await inkOf(card(page, 'lost'))).bottom, 0.04);
  for (const scale of ['-2 to 1e300', '1 to 1e300, log scale']) {
    await eventually(() => summaryOf(card(page, 'loss')), `loss by index from 0 to 5, values from ${scale}`);
    const { left, right, bottom } = await inkOf(card(page, 'loss'));
    assert.ok(left < 0.01 && right > 0.99 && bottom > 0.9);
    await page.getByLabel('Log scale', { exact: true }).check();
  }
});

test('runs are overlaid, can be hidden, and can be drawn as their mean in a band', async (page) => {
  await openLibrary(page);
  await page.evaluate(() => {
    const run = (loss: number, steps: number[]) => lib.from(steps.map((step) => ({ step, loss })));
    lib.mountDashboard(document.body, { a: run(1, [0, 10]), b: run(2, [0, 5, 10]), c: run(6, [0, 10]) });
  });
  const loss = card(page, 'loss');
  await eventually(async () => (await rowsOf(loss)).map(([label]) => label), ['a', 'b', 'c']);
  await page.getByLabel('Mean of runs').check();
  // The sample variance of 1, 2 and 6 is 7.
  await eventually(() => rowsOf(loss), [['loss', '3 ± 2.646', '3', '10']]);
  const { top, bottom } = await inkOf(loss);
  assert.ok(top < 0.1 && bottom > 0.9);
  await page.getByLabel('c', { exact: true }).uncheck();
  await eventually(() => rowsOf(loss), [['loss', '1.5 ± 0.7071', '2', '10']]);
});

test('the cursor is shared, and mouse and keyboard both point and zoom', async (page) => {
  await openLibrary(page);
  await page.evaluate(() => {
    lib.mountDashboard(document.body, { run: lib.range(0, 11).pipe(lib.map((step) => ({ a: step, b: 100 * step }))) });
  });
  const [a, b] = [card(page, 'a'), card(page, 'b')];
  const valueOfB = async () => (await rowsOf(b))[0][1];
  await b.locator('canvas').waitFor();
  const { x, y, width } = (await a.locator('.u-over').boundingBox())!;
  await page.mouse.move(x + 0.2 * width, y + 50);
  await eventually(valueOfB, '200');
  await page.mouse.down();
  await page.mouse.move(x + 0.6 * width, y + 50);
  await page.mouse.up();
  assert.match((await summaryOf(a))!, /from (2|1\.9)\S* to (6|5\.9)\S*, values/);
  await a.getByRole('button', { name: 'Reset zoom' }).click();
  assert.match((await summaryOf(a))!, 'from 0 to 10,');

  await page.mouse.move(0, 0);
  await a.getByLabel('Expand').focus();
  for (const key of ['Tab', 'Home', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowLeft'])
    await page.keyboard.press(key);
  assert.is(await valueOfB(), '200');
  await page.keyboard.press('+');
  assert.match((await summaryOf(a))!, 'from 1 to 6,');
  await page.keyboard.press('Escape');
  assert.match((await summaryOf(a))!, 'from 0 to 10,');
});

test(
  'on a dark phone it is dark and fits, and the button makes it light',
  async (page) => {
    await openLibrary(page);
    await page.evaluate(() => {
      const wide = lib
        .of([
          [1e8, 2],
          [-3e8, 4],
        ])
        .pipe(lib.scanMoments());
      lib.mountDashboard(document.body, { ['long'.repeat(40)]: lib.of(1, 2), wide });
    });
    await page.getByRole('table', { name: 'Mean ± std and range by feature' }).waitFor();
    assert.is(await page.evaluate(() => document.documentElement.scrollWidth), 340);
    const isDark = () =>
      page.locator('body > div').evaluate((root) => Number(/\d+/.exec(getComputedStyle(root).backgroundColor)) < 128);
    assert.ok(await isDark());
    await page.getByRole('button', { name: 'Switch between light and dark' }).click();
    assert.not(await isDark());
  },
  { viewport: { width: 340, height: 700 }, colorScheme: 'dark' },
);

test('of many metrics only those in sight have a canvas, and scrolling draws the rest', async (page) => {
  await openLibrary(page);
  await page.evaluate(() => {
    const row = (value: number) => Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`m${index}`, value]));
    lib.mountDashboard(document.body, { run: lib.of(row(1), row(2)) });
  });
  await eventually(() => page.getByRole('region').count(), 100);
  await card(page, 'm99').scrollIntoViewIfNeeded();
  isNear((await inkOf(card(page, 'm99'))).right, 1);
  await eventually(async () => (await page.locator('canvas').count()) < 25, true);
});

test('unsubscribing leaves no element, style, timer or subscription, in a shadow tree too', async (page) => {
  await openLibrary(page);
  const left = await page.evaluate(async () => {
    const timers = new Set<unknown>();
    const { setTimeout: set, clearTimeout: clear } = window;
    Object.assign(window, {
      setTimeout(work: () => void, ms: number) {
        const id = set(() => (timers.delete(id), work()), ms);
        return (timers.add(id), id);
      },
      clearTimeout: (id: number) => (timers.delete(id), clear(id)),
    });
    const shadow = document.body.attachShadow({ mode: 'open' });
    const host = shadow.appendChild(document.createElement('div'));
    const loss = new lib.BehaviorSubject(1);
    const subscription = lib.mountDashboard(host, { loss });
    const state = () => [host.children.length, shadow.adoptedStyleSheets.length, timers.size, Number(loss.observed)];
    await new Promise(requestAnimationFrame);
    loss.next(2);
    const before = state();
    subscription.unsubscribe();
    await new Promise(requestAnimationFrame);
    return [before, state(), document.adoptedStyleSheets.length];
  });
  // One timer is for the next drawing, and one for when the stream would turn idle.
  assert.equal(left, [[1, 1, 2, 1], [0, 0, 0, 0], 0]);
});

test('bad arguments throw at the call, before anything is subscribed or shown', async (page) => {
  await openLibrary(page);
  const messages = await page.evaluate(() => {
    const loss = lib.of(1);
    const calls = [
      [null, { loss }],
      ['#app', { loss }],
      [document.body, [loss]],
      [document.body, { loss: [1] }],
      [document.body, { loss }, { them: 'dark' }],
    ];
    return calls.map((args) => {
      try {
        return void (lib.mountDashboard as any)(...args);
      } catch (error) {
        return `${error} ${document.body.children.length}`;
      }
    });
  });
  assert.equal(messages, [
    'TypeError: mountDashboard: expected element to be an element of a page, got null; check the selector, and that the element exists by now 0',
    'TypeError: mountDashboard: expected element to be an element of a page, got "#app"; for a selector, use document.querySelector() 0',
    'TypeError: mountDashboard: expected a record of observables, such as { loss: loss$ }, got an array of length 1 0',
    'TypeError: mountDashboard: key "loss": expected an observable, got [1]; wrap it in of() or from() 0',
    'TypeError: mountDashboard: unknown option "them"; the options are title, theme, params 0',
  ]);
});

test.run();
