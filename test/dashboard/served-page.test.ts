import { once } from 'node:events';
import { createServer, get } from 'node:http';
import type { AddressInfo } from 'node:net';
import { BehaviorSubject, of, range, Subject } from 'rxjs';
import { serveDashboard } from 'rxjs-metrics/node';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { card, csvOf, eventually, inkOf, rowsOf, statesOf, summaryOf, withProgram } from '../support/dashboard.js';

const test = chromiumSuite('The served dashboard and its examples');

test('a late page gets the run so far and then follows it, within its policy and its own origin', async (page) => {
  const complaints: string[] = [];
  const origins = new Set<string>();
  page.on('console', (message) => complaints.push(message.text()));
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  const loss = new Subject<number>();
  // With parameters they are runs, though they have no step.
  const options = { port: 0, title: '</title><i>', params: { loss: { seed: 1 }, other: { seed: 1 } } };
  const { url, close } = await serveDashboard({ loss, other: of({ loss: 3 }) }, options);
  try {
    [4, NaN, -Infinity].forEach((value) => loss.next(value));
    await page.goto(url);
    await eventually(() => statesOf(page), ['loss | diverged', 'other | finished']);
    loss.next(2);
    await eventually(() => summaryOf(card(page, 'loss')), 'loss by index from 0 to 3, values from 2 to 4');
    assert.ok((await inkOf(card(page, 'loss'))).right > 0.99);
    await page.getByLabel('Mean of runs').check();
    await card(page, 'loss').getByText('Runs').waitFor();
    await page.getByLabel('Mean of runs').uncheck();
    await page.waitForURL(`${url}#`);
    assert.equal([await page.title(), complaints, [...origins]], ['</title><i>', [], [new URL(url).origin]]);
    await page.reload();
    const values = (await csvOf(card(page, 'loss'))).slice(1).map((line) => line.split(',').at(-1));
    assert.equal(values, ['3', '4', 'NaN', '-Infinity', '2']);
  } finally {
    await close();
  }
});

test('a page keeps the last values when the server closes, says that it reconnects, and shows the next run', async (page) => {
  const loss = new BehaviorSubject(1);
  let server = await serveDashboard({ loss }, { port: 0 });
  try {
    await page.goto(`${server.url}#x=index`);
    await eventually(() => page.getByRole('status').textContent(), 'Connected');
    loss.next(1);
    loss.complete();
    await server.close();
    await eventually(() => page.getByRole('status').textContent(), 'Reconnecting…');
    await eventually(() => rowsOf(card(page, 'loss')), [['loss', '1', '1', '1']]);
    assert.equal(await statesOf(page), ['loss | finished']);

    server = await serveDashboard({ accuracy: of(0.5) }, { port: Number(new URL(server.url).port) });
    await eventually(() => page.getByRole('heading', { level: 3 }).allTextContents(), ['accuracy']);
    assert.is(await page.getByRole('status').textContent(), 'Connected');
  } finally {
    await server.close();
  }
});

test('behind a proxy with a name of its own and a path prefix, the page loads and a zoom is answered', async (page) => {
  const loss = range(0, 50_000);
  const { url, close } = await serveDashboard({ loss }, { port: 0, allowedHosts: ['lab.example'] });
  const proxy = createServer(({ url: path = '' }, response) => {
    if (!path.startsWith('/user/me/')) return void response.writeHead(404).end();
    get(url + path.slice('/user/me/'.length), { headers: { host: 'lab.example' } }, (answer) => {
      answer.on('error', () => {}).pipe(response.writeHead(answer.statusCode!, answer.headers));
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  try {
    await page.goto(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}/user/me/#zoom:loss=1001_1003`);
    await eventually(async () => (await rowsOf(card(page, 'loss')))[0]?.[1], '1003');
  } finally {
    await close();
    proxy.close().closeAllConnections();
  }
});

test('beyond loopback the printed address loads, zooms and reloads, and one without its token shows nothing', async (page) => {
  const refused: string[] = [];
  page.on('response', (response) => response.ok() || refused.push(response.url()));
  const { url, close } = await serveDashboard({ loss: range(0, 50_000) }, { port: 0, host: '0.0.0.0' });
  try {
    await page.goto(`${url}#zoom:loss=1001_1003`);
    await eventually(async () => (await rowsOf(card(page, 'loss')))[0]?.[1], '1003');
    await page.getByRole('button', { name: 'Reset zoom' }).first().click();
    await page.reload();
    await eventually(async () => (await rowsOf(card(page, 'loss')))[0]?.[3], '49,999');
    assert.equal(refused, []);
    assert.is((await page.goto(new URL('/', url).href))!.status(), 403);
    await page.getByText('This dashboard needs its token').waitFor();
  } finally {
    await close();
  }
});

test('the example trains three networks in the page', (page) =>
  withProgram(page, ['examples/train-in-page/serve.ts'], async () => {
    await eventually(
      () => statesOf(page),
      ['inputs', 'seed 1', 'seed 2', 'seed 3'].map((name) => `${name} | finished`),
    );
    const accuracies = (await rowsOf(card(page, 'acc'))).filter(([label]) => label!.includes('val_acc'));
    assert.equal(
      accuracies.map(([, value]) => Number(value) > 0.85),
      [true, true, true],
    );
  }));

test('the demo shows its training live with --dashboard', (page) =>
  withProgram(page, ['examples/penguins/main.ts', '--dashboard'], async () => {
    await eventually(async () => (await statesOf(page)).includes('raw | live'), true);
    const step = async () => Number((await rowsOf(card(page, 'loss')))[0]?.[3] ?? 0);
    const first = await step();
    await eventually(async () => (await step()) > first, true);
  }));

test.run();
