import type { Page } from 'playwright-core';
import { BehaviorSubject, concat, from, map, NEVER, of, range, throwError } from 'rxjs';
import { summarizeLayers } from 'rxjs-metrics';
import { serveDashboard } from 'rxjs-metrics/node';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import {
  card,
  csvOf,
  downloadOf,
  dragAcross,
  eventually,
  openLibrary,
  rowsOf,
  runsOf,
  statesOf,
  summaryOf,
  titlesOf,
  withDashboard,
} from '../support/dashboard.js';

const test = chromiumSuite('Runs in the dashboard');
const runOf = (...losses: number[]) => from(losses.map((loss, step) => ({ step, loss, acc: 1 / loss })));
const namesOf = async (page: Page) => (await runsOf(page)).map(([name]) => name);
const longRun = (steps: number, lossAt: (step: number) => number) =>
  range(0, steps).pipe(map((step) => ({ step, loss: lossAt(step) })));

const sweep = { a: runOf(4, 1, 2), b: runOf(5, 3, 4, 8), c: runOf(4, 0.5, 0.25), d: runOf(2, 500, 4) };
const params = {
  a: { lr: 0.1, seed: 1, net: 'x' },
  b: { lr: 0.1, seed: 2, net: 'x' },
  c: { lr: 0.02, seed: 1, net: 'x' },
  d: { lr: 3, seed: 1, net: 'x' },
};

test('a finding stands beside the state, and entries may have layers', (page) => {
  const layers = summarizeLayers({ hidden: { weights: [1, 2] } });
  const entries = [0.7, 0.5, 0.55, 0.65, 0.75].map((val_loss, step) => ({
    step,
    metrics: { loss: 1 / (1 + step), val_loss },
    layers,
  }));
  return withDashboard(page, { a: from(entries), b: runOf(3, 2, 1) }, {}, () =>
    eventually(
      async () => (await runsOf(page)).map(([, state]) => state),
      ['finished overfitting since step 1', 'finished'],
    ),
  );
});

test('the table has the best run first with the parameters that differ, and sorts, filters and hides', (page) =>
  withDashboard(page, sweep, { params }, async () => {
    await eventually(
      () => runsOf(page),
      [
        ['c', 'finished', '0.25', '2', '0.25', '0.02', '1'],
        ['a', 'finished', '1', '1', '2', '0.1', '1'],
        ['d', 'diverged loss at step 1', '2', '0', '4', '3', '1'],
        ['b', 'finished', '3', '1', '8', '0.1', '2'],
      ],
    );
    for (const order of ['cabd', 'dabc']) {
      await page.getByRole('button', { name: 'lr', exact: true }).press('Enter');
      assert.is((await namesOf(page)).join(''), order);
    }
    await page.getByLabel('Add a metric to the table').selectOption('acc');
    assert.equal((await runsOf(page))[0].slice(2, 5), ['0.5', '0', '0.25']);
    await page.getByRole('button', { name: 'take the min of acc' }).click();
    assert.equal((await runsOf(page))[0].slice(2, 4), ['0.002', '1']);
    await page.getByLabel('Filter runs').fill('lr=0.1');
    await page.getByLabel('a', { exact: true }).uncheck();
    assert.equal([await namesOf(page), (await rowsOf(card(page, 'loss'))).map(([name]) => name)], [['b', 'a'], ['b']]);
  }));

test('a group is a mean of its runs, with the count that is true at each step, in the chart and the CSV', (page) =>
  withDashboard(page, sweep, { params, settings: 'smoothing=0&hide=d' }, async () => {
    const loss = card(page, 'loss');
    await page.getByLabel('Group by').selectOption('lr');
    await eventually(
      () => rowsOf(loss),
      [
        ['lr=0.02', '0.25', '1', '2'],
        ['lr=0.1', '8', '1', '3'],
      ],
    );
    await loss.getByRole('img').press('ArrowLeft');
    await eventually(async () => (await rowsOf(loss))[1], ['lr=0.1', '3 ± 1.414', '2', '2']);
    assert.equal(await rowsOf(page.getByRole('table', { name: 'Groups' })), [
      ['lr=0.02', '1', '0.25', '0.25', 'best'],
      ['lr=0.1', '2', '2 ± 1.414', '5 ± 4.243', 'too few seeds'],
    ]);
    const lines = await csvOf(loss);
    assert.equal(
      [lines[0], ...lines.slice(6, 8)],
      [
        '"group","phase","metric","step","mean","std","runs"',
        `"lr=0.1","","loss",2,3,${Math.SQRT2},2`,
        '"lr=0.1","","loss",3,8,NaN,1',
      ],
    );
  }));

test('a filter by the name of runs also chooses those that are averaged', (page) => {
  const streams = { 'adam-1': runOf(1), 'adam-2': runOf(3), sgd: runOf(50) };
  return withDashboard(page, streams, { settings: 'mean=true' }, async () => {
    await page.getByLabel('Filter by name').fill('adam');
    await eventually(() => rowsOf(card(page, 'loss')), [['loss', '2 ± 1.414', '2', '0']]);
  });
});

test('a zoom into 200,000 steps shows the real points to all their digits, and the CSV has every one', (page) => {
  const lossAt = (step: number) => (step === 123_456 ? 50.123456789 : 1 + (step % 7) / 7);
  return withDashboard(
    page,
    { a: longRun(200_000, lossAt), b: longRun(70_000, lossAt) },
    { settings: 'hide=b' },
    async ({ url }) => {
      const loss = card(page, 'loss');
      const whole = await downloadOf(loss);
      assert.equal(
        [whole.name, whole.lines.length, whole.lines[123_457]],
        ['loss.csv', 200_001, '"a","","loss",123456,50.123456789'],
      );
      await page.goto(`${url}#hide=b&zoom:loss=123446_123466`);
      await eventually(() => summaryOf(loss), 'loss by step from 123,446 to 123,466, values from 1 to 50.12');
      await eventually(() => loss.getByText('thinned').count(), 0);
      await loss.getByRole('img').press('Home');
      for (let step = 123_446; step <= 123_457; step++) {
        await eventually(async () => (await rowsOf(loss))[0][1], String(lossAt(step)));
        await page.keyboard.press('ArrowRight');
      }
      assert.is((await csvOf(loss)).length, 22);
      await page.goto(`${url}#mean=true&smoothing=0`);
      await loss.getByText('Runs').waitFor();
      const means = await csvOf(loss);
      assert.equal(
        [means.length, means[1], means[70_001]],
        [200_001, '"all runs","","loss",0,1,0,2', '"all runs","","loss",70000,1,NaN,1'],
      );
    },
  );
});

test('among 100 long runs a spike stays through a wide zoom, and a narrow one has the points around it', (page) => {
  const spiky = (run: number) => longRun(6000, (step) => (run === 42 && step === 3333 ? 77 : step % 5));
  const streams = Object.fromEntries(Array.from({ length: 100 }, (_, run) => [`run ${run}`, spiky(run)]));
  return withDashboard(page, streams, { settings: 'closed:Runs=true' }, async ({ url }) => {
    const loss = card(page, 'loss');
    await eventually(() => summaryOf(loss), 'loss by step from 0 to 5,999, values from 0 to 77');
    await page.goto(`${url}#closed:Runs=true&zoom:loss=1000_5000`);
    await eventually(() => summaryOf(loss), 'loss by step from 1,000 to 5,000, values from 0 to 77');
    await page.goto(`${url}#closed:Runs=true&zoom:loss=3300_3332`);
    await eventually(
      async () => (await rowsOf(loss))[42].filter((_, column) => column !== 2),
      ['run 42', '2', '3,332'],
    );
  });
});

test('once the budget of points is spent, the card and the file say so, and recent points are still real', (page) =>
  withDashboard(
    page,
    { run: longRun(2_100_000, (step) => step % 10) },
    { settings: 'zoom:loss=1000_1020' },
    async ({ url }) => {
      const loss = card(page, 'loss');
      await loss.getByText('The budget of 2,000,000 points is spent').waitFor();
      await page.goto(`${url}#zoom:loss=0_5000`);
      await eventually(async () => (await summaryOf(loss))!.includes('to 5,000'), true);
      const { name, lines } = await downloadOf(loss);
      assert.equal(
        [name, lines[0].split(',').at(-1), lines[1]],
        ['loss (partial).csv', '"thinned"', '"run","","loss",0,0,"yes"'],
      );
      await page.goto(`${url}#zoom:loss=2000000_2000020`);
      await eventually(async () => (await csvOf(loss)).length, 22);
    },
  ));

test('the x axis is the step, the epoch or the time, and a run that lacks it is left out with a note', (page) => {
  const entry = (step: number) => ({
    step,
    epoch: Math.floor(step / 10_000),
    time: 1e12 + 500 * step,
    metrics: { loss: step },
  });
  const streams = { timed: range(0, 40_000).pipe(map(entry)), plain: runOf(1, 2) };
  return withDashboard(page, streams, { settings: 'smoothing=0&filter=loss' }, async ({ url }) => {
    const loss = card(page, 'loss');
    await page.getByLabel('X axis').selectOption('epoch');
    await loss.getByText('Left out: 1 line with no epoch').waitFor();
    assert.match((await summaryOf(loss))!, 'loss by epoch from 0 to 4,');
    await page.goto(`${url}#x=time&hide=plain&smoothing=0&zoom:loss=10000_10001`);
    await eventually(() => summaryOf(loss), 'loss by seconds from 10,000 to 10,001, values from 20,000 to 20,002');
    assert.equal(
      (await csvOf(loss)).slice(1),
      [0, 1, 2].map((step) => `"timed","","loss",${20_000 + step},${20_000 + step},${10_000 + step / 2}`),
    );
  });
});

test('a link shows the same view in another page, and a damaged one shows the usual view', (page) =>
  withDashboard(page, sweep, { params }, async ({ url }) => {
    await page.getByLabel('Filter by name').fill('loss');
    await page.getByLabel('Smoothing').fill('0.3');
    await page.getByLabel('Log scale', { exact: true }).check();
    await page.getByLabel('d', { exact: true }).uncheck();
    await page.getByLabel('Group by').selectOption('seed');
    await page.getByRole('button', { name: 'Switch between light and dark' }).click();
    await dragAcross(card(page, 'loss'), 0.25, 0.75);
    await page.mouse.move(0, 0);
    await page.waitForURL(/zoom/);
    const viewOf = async (one: Page) => [
      await one.locator('body').ariaSnapshot(),
      await one.locator('.rxm-root').getAttribute('style'),
    ];
    const other = await page.context().newPage();
    try {
      await other.goto(page.url());
      await eventually(() => viewOf(other), await viewOf(page));
    } finally {
      await other.close();
    }
    await page.goto(`${url}#smoothing=9&x=%&zoom:loss=5_NaN&metric=none&order=?&theme=red`);
    await eventually(
      () => summaryOf(card(page, 'loss')),
      'loss by step from 0 to 3, values from 0.25 to 500, drawn from 0.25 to 8',
    );
  }));

test('arrows go one of 300 epochs at a time, and Enter on Reset zoom leaves the focus on the chart', (page) =>
  withDashboard(page, { run: longRun(300, (step) => 300 - step) }, {}, async () => {
    const loss = card(page, 'loss');
    for (const key of ['End', 'ArrowLeft', '+']) await loss.getByRole('img').press(key);
    await eventually(async () => (await rowsOf(loss))[0][3], '298');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    assert.match((await page.locator(':focus').getAttribute('aria-label'))!, 'loss by step from 0 to 299,');
  }));

test('a quiet run turns idle, and one whose process has ended is disconnected, with the time of its last value', async (page) => {
  await page.clock.install();
  const streams = {
    quiet: new BehaviorSubject(1),
    done: of(1),
    broken: concat(
      of(1),
      throwError(() => 'out of memory'),
    ),
  };
  await withDashboard(page, streams, {}, async ({ close }) => {
    await eventually(() => statesOf(page), ['broken | failed', 'done | finished', 'quiet | live']);
    await page.clock.fastForward('11:00');
    await eventually(() => statesOf(page), ['broken | failed', 'done | finished', 'quiet | idle']);
    await close();
    await page
      .getByRole('cell', { name: new RegExp(`^disconnected last value .*${new Date().getFullYear()}`) })
      .waitFor();
  });
});

test('twelve runs have twelve colours, which stay through a restart with another run and another order', async (page) => {
  const nameOf = (run: number) => `experiments/a-long-name-for-a-sweep/run-${run}/metrics.csv`;
  const streamsOf = (runs: number[]) => Object.fromEntries(runs.map((run) => [nameOf(run), concat(runOf(1), NEVER)]));
  const colours = () =>
    card(page, 'loss')
      .locator('.rxm-swatch')
      .evaluateAll((all) => all.map((swatch) => [swatch.parentElement!.textContent, swatch.style.color]));
  const runs = Array.from({ length: 12 }, (_, run) => run + 1);
  let server = await serveDashboard(streamsOf(runs), { port: 0 });
  try {
    await page.goto(server.url);
    await eventually(async () => new Set((await colours()).map(([, colour]) => colour)).size, 12);
    const before = await colours();
    assert.equal(
      before.map(([label]) => label),
      runs.map((run) => `…run-${run}/…`),
    );
    await server.close();
    server = await serveDashboard(streamsOf([0, ...runs].reverse()), { port: Number(new URL(server.url).port) });
    await page.reload();
    await eventually(async () => (await colours()).slice(1), before);
  } finally {
    await server.close();
  }
});

test('200 metrics of 100 runs are in sections by prefix, which fold and filter', (page) => {
  const row = (step: number, run: number) => ({
    step,
    metrics: Object.fromEntries(
      Array.from({ length: 200 }, (_, metric) => [`part${metric % 4}/m${metric}`, run + step]),
    ),
  });
  const streams = Object.fromEntries(
    Array.from({ length: 100 }, (_, run) => [`run ${run}`, of(row(0, run), row(1, run))]),
  );
  return withDashboard(page, streams, {}, async () => {
    await eventually(async () => (await rowsOf(card(page, 'part0/m0'))).length, 100);
    assert.equal(await page.locator('h2 button').allTextContents(), ['Runs', 'part0', 'part1', 'part2', 'part3']);
    await page.getByRole('button', { name: 'part0', exact: true }).click();
    assert.is((await titlesOf(page)).length, 150);
    await page.getByLabel('Filter by name').fill('m199, m57');
    assert.equal(await titlesOf(page), ['part1/m57', 'part3/m199']);
    await card(page, 'part3/m199').scrollIntoViewIfNeeded();
    await eventually(() => summaryOf(card(page, 'part3/m199')), 'part3/m199 by step from 0 to 1, values from 0 to 100');
  });
});

test('in a flex child it has a width, takes parameters as text, and leaves the address alone', async (page) => {
  await openLibrary(page);
  await page.evaluate(() => {
    document.body.style.display = 'flex';
    const params = { a: { '<i>': '</script><b>' }, b: { '<i>': 'x', float64: 'y' } };
    lib.mountDashboard(
      document.body.appendChild(document.createElement('div')),
      { a: lib.of({ loss: 1 }), b: lib.of({ loss: 2 }) },
      { params },
    );
  });
  const address = page.url();
  assert.ok((await card(page, 'loss').locator('canvas').boundingBox())!.width > 500);
  await page.getByLabel('Group by').selectOption('<i>');
  assert.equal(
    (await rowsOf(card(page, 'loss'))).map(([group]) => group),
    ['<i>=</script><b>', '<i>=x'],
  );
  assert.equal([page.url(), await page.locator('i, b').count()], [address, 0]);
});

test(
  'a finger zooms by dragging across',
  (page) =>
    withDashboard(page, { run: longRun(101, (step) => step) }, {}, async () => {
      const plot = card(page, 'loss').locator('.u-over');
      await plot.scrollIntoViewIfNeeded();
      const { x, y, width } = (await plot.boundingBox())!;
      const session = await page.context().newCDPSession(page);
      for (const [type, share] of [
        ['touchStart', 0.2],
        ['touchMove', 0.4],
        ['touchMove', 0.6],
        ['touchEnd'],
      ] as const) {
        await session.send('Input.dispatchTouchEvent', {
          type,
          touchPoints: share ? [{ x: x + share * width, y: y + 50 }] : [],
        });
      }
      await eventually(
        async () => /from (19|20)\S* to (59|60)\S*, values/.test((await summaryOf(card(page, 'loss')))!),
        true,
      );
    }),
  { viewport: { width: 390, height: 800 }, hasTouch: true },
);

test.run();
