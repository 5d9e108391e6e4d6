import type { Page } from 'playwright-core';
import { map, range } from 'rxjs';
import { moments, summarizeLayers } from 'rxjs-metrics';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { eventually, openLibrary, withDashboard } from '../support/dashboard.js';

const test = chromiumSuite("The dashboard's layout");

/** Whether the page's nodes stop changing for some frames, within many. */
const comesToRest = (page: Page) =>
  page.evaluate(async () => {
    let still = 0;
    const observer = new MutationObserver(() => (still = 0));
    observer.observe(document.body, { childList: true, attributes: true, subtree: true });
    for (let frame = 0; frame < 40 && still++ < 5; frame++) await new Promise(requestAnimationFrame);
    observer.disconnect();
    return still > 5;
  });

test('cards of unequal height keep their place out of sight, so the page comes to rest', async (page) => {
  await page.setViewportSize({ width: 500, height: 700 });
  await openLibrary(page);
  await page.evaluate(() => {
    const statistics = Array.from({ length: 26 }, (_, index) => [
      `s${index}`,
      lib.moments([Array(index % 2 ? 2 : 15).fill(1)]),
    ]);
    lib.mountDashboard(document.body, { run: lib.of({ step: 0, ...Object.fromEntries(statistics) }) });
  });
  const heights = () =>
    page.getByRole('region').evaluateAll((cards) => cards.slice(0, 2).map((card) => card.clientHeight));
  await page.getByRole('region').nth(1).scrollIntoViewIfNeeded();
  assert.ok(await comesToRest(page));
  const drawn = await heights();
  assert.ok(drawn[0] > drawn[1] + 100);
  for (let top = 700; top < 2200; top += 125) {
    await page.evaluate((top) => scrollTo(0, top), top);
    assert.ok(await comesToRest(page), `at ${top}`);
  }
  assert.is(await page.getByRole('region').first().locator('table').count(), 0);
  assert.equal(await heights(), drawn);
});

test('on a phone every control is 30 px or more, and nothing is wider than the page', async (page) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const entryAt = (step: number) => ({
    step,
    metrics: { loss: step < 30 ? 1 : NaN, inputs: moments([[step, 1]], { featureNames: ['a', 'b'] }) },
    layers: summarizeLayers({ hidden: { activations: Array(32).fill([1]), activation: 'tanh' } }),
  });
  const run = range(0, 60).pipe(map(entryAt));
  const params = { a: { lr: 1 }, b: { lr: 2 } };
  await withDashboard(page, { a: run, b: run }, { params, settings: 'zoom:loss=3_9' }, async () => {
    await page.getByText('100 % saturated').first().waitFor();
    const tooSmall = () =>
      page.locator('button, select, input').evaluateAll((controls) =>
        controls.flatMap((control) => {
          const { width, height } = (control.closest('label') ?? control).getBoundingClientRect();
          return width > 0 && Math.min(width, height) < 30 ? control.outerHTML : [];
        }),
      );
    await eventually(tooSmall, []);
    assert.is(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });
});

test('an idle page sets no timer and asks for no frame, but for the moment at which a live run turns idle', async (page) => {
  await page.clock.install();
  await openLibrary(page);
  await page.evaluate(() => {
    const live$ = new lib.BehaviorSubject({ step: 1, loss: 1 });
    lib.mountDashboard(document.body, { run: live$ });
    lib.mountChart(document.body, live$);
  });
  await page.clock.runFor(2000);
  assert.ok(await comesToRest(page));
  const calls = await page.evaluateHandle(() => {
    const calls: string[] = [];
    for (const name of ['setTimeout', 'setInterval', 'requestAnimationFrame', 'clearTimeout'] as const) {
      const real: any = window[name];
      (window as any)[name] = (...parts: unknown[]) => (calls.push(name), real(...parts));
    }
    return calls;
  });
  await page.clock.runFor('09:00');
  assert.equal(await calls.jsonValue(), []);
  await page.clock.runFor('01:00');
  await page.getByText('idle', { exact: true }).waitFor();
});

test.run();
