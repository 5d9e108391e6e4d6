import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { lastValueFrom, map, of, zip } from 'rxjs';
import { moments, scanCategories, scanComparison, scanProfile } from 'rxjs-metrics';
import { recordRun, saveStats } from 'rxjs-metrics/node';
import { test as plainTest } from 'uvu';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { assertRefusal, runCommand } from '../support/command.js';
import {
  alertsOf,
  card,
  csvOf,
  downloadOf,
  eventually,
  factsOf,
  headlineOf,
  rowsOf,
  summaryOf,
  titlesOf,
} from '../support/dashboard.js';
import { folderWith } from '../support/logs.js';

const test = chromiumSuite('The pages of drift and of stored statistics');

type Columns = Record<string, (row: number) => unknown>;

const csv = (columns: Columns, rows = 1000) =>
  [
    Object.keys(columns),
    ...Array.from({ length: rows }, (_, row) => Object.values(columns).map((cell) => cell(row))),
  ].join('\n');

const shared: Columns = {
  steady: (row) => row % 7,
  '<i>city</i>': (row) => (row % 10 < 1 ? '</script>' : 'Oslo'),
  speed: (row) => row % 100,
  age: (row) => row % 10,
  size: (row) => row % 3,
  email: (row) => `private${row}@example.com`,
  session: (row) => `private-${row}`,
  token: () => 'private-old',
};
const newer: Columns = {
  ...shared,
  '<i>city</i>': (row) => (row % 10 < 6 ? '</script>' : 'Oslo'),
  speed: (row) => 70 + (row % 100),
  age: (row) => (row < 300 ? '' : row % 10),
  size: (row) => 'SML'[row % 3],
  session: (row) => `private-${row % 2}`,
  token: () => 'private-new',
  came: () => 1,
};
const cwd = folderWith({
  'old.csv': csv({ ...shared, gone: () => 1 }),
  'new.csv': csv(newer),
  'wide.csv': csv(
    Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`c${at}`, (row: number) => at + (row % 2)])),
    10,
  ),
  'table.html': csv(shared),
  'index.html': '<!doctype html><p>Mine',
  'run.csv': 'step,loss\n1,4\n2,3\n',
});

/** Runs a command that writes a page, and opens that. Gives the exit status, and a list that gets any request. */
async function open(page: Page, args: string[]) {
  const file = join(folderWith(), 'page.html');
  const { status, stdout } = await runCommand([...args, '-o', file], { cwd });
  const requests: string[] = [];
  page.on('request', (request) => /^(file|blob|data):/.test(request.url()) || requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  return { status, stdout, requests, html: readFileSync(file, 'utf8') };
}

test('drift -o has the changed columns first, old beside new, and no identifier, secret or path', async (page) => {
  const { status, stdout, requests, html } = await open(page, ['drift', join(cwd, 'old.csv'), join(cwd, 'new.csv')]);
  assert.equal([status, stdout.split(',')[0]], [2, '6 of 8 columns changed']);
  assert.not(
    stdout.includes('private-') || html.includes('private-') || html.includes('example.com') || html.includes(cwd),
  );
  const overview = card(page, 'Columns: The largest change first');
  assert.equal(await headlineOf(overview), [
    '6 of 8 columns changed, 1 added, 1 removed',
    'Old old.csv, 1,000 rows',
    'New new.csv, 1,000 rows',
  ]);
  const titles = await titlesOf(page);
  assert.equal(
    titles.slice(1, 7).filter((title) => /speed|city|age/.test(title)),
    ['speed', '<i>city</i>', 'age'],
  );
  assert.equal(titles.slice(7).sort(), ['email', 'steady']);
  const names = (await rowsOf(overview)).map(([name]) => name);
  assert.equal(names.slice(6, 8), ['came added', 'gone removed']);
  assert.ok(names.includes('speed changed: median 49 → 119'));

  const column = (name: string) => card(page, `${name}: Old and new`);
  assert.equal((await rowsOf(column('<i>city</i>'))).sort(), [
    ['</script>', '10 %', '60 %'],
    ['Oslo', '90 %', '40 %'],
  ]);
  assert.equal(await rowsOf(column('age')), [
    ['Old', 'missing', '0 %'],
    ['New', 'missing', '30 %'],
  ]);
  assert.equal((await rowsOf(column('size')))[0], ['Type', 'number', 'category']);
  const bins = (await csvOf(column('speed'))).slice(2, -2).map((line) => line.split(',').map(Number));
  const wholeNumbersIn = (from: number, to: number, first: number) =>
    Math.max(0, Math.min(to, first + 100) - Math.max(from, first));
  assert.equal(
    bins,
    bins.map(([from, to]) => [from, to, 10 * wholeNumbersIn(from, to, 70), 10 * wholeNumbersIn(from, to, 0)]),
  );

  await overview.getByLabel('Search by name').fill('removed');
  await eventually(async () => (await rowsOf(overview)).map(([name]) => name), ['gone removed']);
  assert.equal([requests, await page.getByLabel('Smoothing').count()], [[], 0]);
});

test('drift -o exits with 0 where nothing changed, and takes the statistics of fit', async (page) => {
  assert.is((await open(page, ['drift', 'old.csv', 'old.csv'])).status, 0);
  assert.is((await headlineOf(card(page, 'Columns: The largest change first')))[0], 'no drift in 9 columns');
  await runCommand(['fit', 'old.csv', '-o', 'moments.npz'], { cwd });
  assert.is((await open(page, ['drift', 'moments.npz', 'new.csv', '--columns', 'speed'])).status, 2);
  assert.equal((await rowsOf(card(page, 'speed: Old and new')))[1], ['Mean', '49.5', '119.5']);
});

plainTest('drift -o replaces its own page, but no input and no other file, and - prints the page', async () => {
  const drift = (output: string, older = 'old.csv') => ['drift', older, 'new.csv', '-o', output];
  await Promise.all([
    assertRefusal(drift('./new.csv'), { cwd }, 'an input'),
    assertRefusal(drift('table.html', 'table.html'), { cwd }, 'an input'),
    assertRefusal(drift('index.html'), { cwd }, 'index.html', 'would replace'),
    assertRefusal(drift('drift.json'), { cwd }, '--json'),
    assertRefusal(drift('none.html', 'none.csv'), { cwd }, 'ENOENT'),
  ]);
  assert.equal(
    [readFileSync(join(cwd, 'index.html'), 'utf8'), existsSync(join(cwd, 'none.html'))],
    ['<!doctype html><p>Mine', false],
  );
  for (let time = 0; time < 2; time++) assert.is((await runCommand(drift('again.html'), { cwd })).status, 2);
  const { status, stdout, stderr } = await runCommand(drift('-'), { cwd });
  assert.equal([status, stdout.startsWith('<!doctype'), stdout.endsWith('</html>\n')], [2, true, true]);
  assert.match(stderr, '6 of 8 columns changed');
});

test('report takes stored statistics beside runs, and their lists are searched, sorted and chosen from offline', async (page) => {
  await Promise.all([
    runCommand(['profile', 'old.csv', '-o', 'profile.json'], { cwd }),
    runCommand(['fit', 'wide.csv', '--distribution', '-o', 'wide.npz'], { cwd }),
    saveStats(join(cwd, 'record.json'), { xs: moments([[1, NaN]], { featureNames: ['a', 'b'] }) }),
  ]);
  const { status, requests, html } = await open(page, ['report', 'run.csv', 'profile.json', 'wide.npz', 'record.json']);
  assert.equal([status, /private|example\.com/.test(html.slice(0, html.lastIndexOf('<script>')))], [0, false]);
  assert.is(await summaryOf(card(page, 'loss')), 'loss by step from 1 to 2, values from 3 to 4');
  await card(page, 'profile.json: Profile by column').getByRole('button', { name: '<i>city</i>' }).press('Enter');
  await eventually(async () => (await rowsOf(card(page, 'profile.json: Categories')))[1], ['</script>', '100', '10 %']);

  const list = card(page, 'wide.npz: Quantiles by feature');
  await list.getByRole('button', { name: 'Next' }).click();
  await list.getByRole('button', { name: 'c25' }).click();
  await eventually(() => factsOf(card(page, 'wide.npz: Histogram')), {
    'Fullest bin': '25',
    Count: '5',
    Share: '50 %',
  });
  for (let click = 0; click < 2; click++) await list.getByRole('button', { name: 'Median' }).click();
  await eventually(async () => (await rowsOf(list))[0][0], 'c29');
  const { name, lines } = await downloadOf(list);
  assert.equal([name.includes('partial'), lines.length], [false, 31]);
  assert.is(await alertsOf(card(page, 'xs: Mean ± std and range by feature')), '1 feature had non-finite values: b');
  assert.equal(requests, []);
});

test("report shows a recorded run's snapshots of every new kind over its steps", async (page) => {
  const root = folderWith();
  const steps = [10, 20, 30];
  const entry$ = zip(
    of(['a'], ['b', 'b', 'b'], ['b']).pipe(scanCategories()),
    of({ size: 1 }, { size: 3 }, { size: null }).pipe(scanProfile()),
    of(1, 2, 6).pipe(scanComparison({ a: () => 0, b: (score) => score })),
  ).pipe(map(([labels, table, prompts], at) => ({ step: steps[at], metrics: { loss: 1, labels, table, prompts } })));
  await lastValueFrom(entry$.pipe(recordRun(root, { name: 'run' })));
  await open(page, ['report', root]);
  assert.equal(await rowsOf(card(page, 'run · labels: Shares over time')), [
    ['b', '80 %', '30'],
    ['a', '20 %', '30'],
  ]);
  assert.equal(await rowsOf(card(page, 'run · table: Profile')), [['size 1 to 3', 'number', '33.3 %', '', '1']]);
  assert.equal(Object.values(await factsOf(card(page, 'run · prompts: Difference, b − a over time'))).slice(0, 4), [
    '30',
    '0',
    '3',
    '3',
  ]);
});

test("TensorBoard's own histograms stand side by side, the gradients and an exploding layer apart", async (page) => {
  await open(page, ['report', resolve('test/dashboard/fixtures/layers')]);
  await page.getByLabel('Side by side').check();
  const map = (name: string) => card(page, `layers · ${name}: Distribution over time`);
  for (const name of ['first.weight', 'second.weight']) {
    await eventually(async () => /values from (.*),/.exec((await summaryOf(map(name)))!)![1], '-1 to 1');
  }
  assert.match((await summaryOf(map('first.weight.grad')))!, 'from -0.001 to 0.001');
  assert.match(await alertsOf(map('third.weight')), '1,000,000 times as far');
  await map('first.weight').getByText('Estimated from other bins').waitFor();
  const counts = (await csvOf(map('second.weight'))).filter((line) => line.startsWith('30,'));
  assert.ok(Math.abs(counts.reduce((sum, line) => sum + Number(line.split(',')[3]), 0) - 40) < 1e-9);
});

test.run();
plainTest.run();
