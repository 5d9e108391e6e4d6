import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { card, csvOf, eventually, factsOf, openLibrary, rowsOf, runsOf, summaryOf } from '../support/dashboard.js';

const test = chromiumSuite('Services in the dashboard');

/** Gives a function that sets the page's clock to some seconds after 09:00 in Kolkata, 03:30 in UTC. */
async function openAtNine(page: Page) {
  await openLibrary(page);
  return page.evaluateHandle(() => (seconds: number) => {
    const time = Date.UTC(2025, 0, 15, 3, 30) + 1000 * seconds;
    Date.now = () => time;
  });
}

test(
  'a latency shows its p50, p95 and p99 by the time of day, its groups share a chart, and nothing is ranked',
  async (page) => {
    const setTime = await openAtNine(page);
    await setTime.evaluate(async (setTime) => {
      const requests$ = new lib.Subject<{ ms: number[]; land: string }>();
      const [select, groupBy] = [({ ms }: any) => ms, ({ land }: any) => land as string];
      // A list goes by its index, however long it takes to read.
      let late = -400;
      lib.mountDashboard(document.body, {
        latency: requests$.pipe(lib.scanDistribution({ select, featureAxis: null })),
        byLand: requests$.pipe(lib.scanDistribution({ select, groupBy, featureAxis: null })),
        size: requests$.pipe(lib.windowedMean(5, { select: ({ ms }) => ms.length, groupBy })),
        errors: lib.range(0, 400).pipe(
          lib.map((index) => ({ error_rate: index < 200 ? 0.001 : 0.5 })),
          lib.tap(() => setTime(++late)),
        ),
      });
      for (const [seconds, land, first] of [
        [0, 'de', 1],
        [60, '<fr>', 51],
        [600, 'de', 1],
      ] as const) {
        setTime(seconds);
        requests$.next({ land, ms: Array.from({ length: 50 }, (_, index) => first + index) });
        await Promise.resolve();
      }
    });
    const latest = 'Jan 15 09:10:00';
    // 1 to 50 twice and 51 to 100 once: the 75th, 143rd and 149th of 150.
    await eventually(
      () => rowsOf(card(page, 'latency')),
      [
        ['p50', '38', latest],
        ['p95', '93', latest],
        ['p99', '99', latest],
      ],
    );
    assert.is(
      await summaryOf(card(page, 'latency')),
      `latency by time of day from Jan 15 09:00:00 to ${latest}, values from 25 to 99`,
    );
    assert.equal(await rowsOf(card(page, 'byLand p95')), [
      ['de', '48', latest],
      ['<fr>', '98', latest],
    ]);
    assert.equal(
      (await rowsOf(card(page, 'size'))).map(([label]) => label),
      ['de', '<fr>'],
    );
    assert.is((await csvOf(card(page, 'latency')))[2], '"latency","","p50",1,50,"2025-01-15T03:31:00.000Z"');

    assert.equal(await page.getByRole('table', { name: 'Runs' }).locator('th').allTextContents(), ['Name', 'State']);
    assert.equal((await runsOf(page)).at(-1), ['errors', 'finished']);
    assert.is(await page.getByRole('list', { name: 'Findings' }).count(), 0);
    assert.match((await summaryOf(card(page, 'error_rate')))!, 'by index');

    const course = card(page, 'latency: Quantiles over time');
    await card(page, 'latency').getByRole('img').press('Home');
    await page.keyboard.press('ArrowRight');
    await eventually(async () => (await rowsOf(card(page, 'latency')))[0], ['p50', '50', 'Jan 15 09:01:00']);
    await course.scrollIntoViewIfNeeded();
    await eventually(async () => Object.values(await factsOf(course))[0], 'Jan 15 09:01:00');

    await page.getByLabel('X axis').selectOption('By index');
    await eventually(() => summaryOf(card(page, 'latency')), 'latency by index from 0 to 2, values from 25 to 99');
  },
  { timezoneId: 'Asia/Kolkata' },
);

test('groups that have left make room, and a new one inherits nothing', async (page) => {
  const setTime = await openAtNine(page);
  await setTime.evaluate(async (setTime) => {
    const users$ = new lib.Subject<number>();
    const options = {
      groupBy: (user: number) => `user ${user}`,
      window: { duration: 2000, buckets: 2, clock: { now: () => Date.now() } },
    };
    setTime(0);
    lib.mountDashboard(document.body, { spent: users$.pipe(lib.scanMoments(options)) });
    for (let user = 0; user < 4300; user++) {
      setTime(user);
      users$.next(user);
      // The page has drawn the groups whose places are taken later.
      if (user === 50) while (!document.querySelector('canvas')) await new Promise(requestAnimationFrame);
    }
  });
  const rows = () => rowsOf(card(page, 'spent mean'));
  await eventually(async () => (await rows()).some(([label]) => label === 'user 4299'), true);
  const users = (await rows()).map(([label]) => Number(label!.slice('user '.length))).sort();
  assert.ok(users.length > 60 && users.length < 70);
  assert.equal(
    users,
    users.map((_, index) => 4300 - users.length + index),
  );
  assert.match((await summaryOf(card(page, 'spent mean')))!, `values from 4,${users[0] - 4000} to 4,299`);
  assert.is(await page.getByRole('alert').count(), 0);
  assert.is(await page.getByRole('region', { name: 'spent · user 0' }).count(), 0);
});

test.run();
