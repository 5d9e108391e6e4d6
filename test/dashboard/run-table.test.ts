import { cpSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { from } from 'rxjs';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { commandPath, runCommand } from '../support/command.js';
import {
  card,
  csvOf,
  eventually,
  rowsOf,
  runsOf,
  statesOf,
  summaryOf,
  titlesOf,
  withDashboard,
  withProgram,
} from '../support/dashboard.js';
import { folderWith, put, realRuns, trainerRuns } from '../support/logs.js';
import { reportOf } from '../support/long-sweep.js';

const test = chromiumSuite('The tables of runs and groups');
const runOf = (...losses: number[]) => from(losses.map((loss, step) => ({ step, loss, acc: 1 / loss, f1: 0.5 })));
const withWatch = (page: Page, path: string, check: () => Promise<void>) =>
  withProgram(page, [commandPath, 'watch', path, '--port', '0'], check);
const groupsOf = (page: Page) => rowsOf(page.getByRole('table', { name: 'Groups' }));
const legendOf = async (page: Page) => (await rowsOf(card(page, 'loss'))).map(([name]) => name);

const sweep = {
  a1: runOf(4, 1),
  a2: runOf(4, 2),
  a3: runOf(4, 3),
  b1: runOf(9, 7),
  b2: runOf(9, 8),
  b3: runOf(9, 9),
  c1: runOf(4, 2),
  c2: runOf(3, NaN),
  c3: runOf(4, NaN),
};
const rates: Record<string, number> = { a: 0.01, b: 0.00001, c: 0.001 };
const params = Object.fromEntries(Object.keys(sweep).map((run) => [run, { lr: rates[run[0]], net: 'x' }]));

test('the groups say which differ from the best and how many diverged, and their runs take their colours', (page) =>
  withDashboard(page, sweep, { params, settings: 'group=lr' }, async () => {
    // Each std is 1, so a difference is good to ± 2.776 × √(2/3) by the t distribution of four degrees.
    await eventually(
      () => groupsOf(page),
      [
        ['lr=0.01', '3', '2 ± 1', '2 ± 1', '', 'best'],
        ['lr=0.001 · 2 diverged', '3', '3 ± 1', '2 (1 of 3 runs)', '1 (-1.27 to 3.27)', 'may be chance'],
        ['lr=0.00001', '3', '8 ± 1', '8 ± 1', '6 (3.73 to 8.27)', 'worse'],
      ],
    );
    await page.getByText('The seeds cannot tell lr=0.001 from the best, lr=0.01.').waitFor();
    assert.equal(await rowsOf(card(page, 'loss')), [
      ['lr=0.00001', '8 ± 1', '3', '1'],
      ['lr=0.001', '2', '1 of 3', '1'],
      ['lr=0.01', '2 ± 1', '3', '1'],
    ]);
    const lines = await card(page, 'loss')
      .locator('.rxm-swatch')
      .evaluateAll((all) => all.map(({ style }) => style.color));
    const boxOf = (run: string) => page.getByLabel(run, { exact: true }).evaluate(({ style }) => style.accentColor);
    assert.equal([await Promise.all(['b2', 'c3', 'a1'].map(boxOf)), new Set(lines).size], [lines, 3]);
  }));

test('a filter matches a number by value, and a link that groups by what is unknown or the same shows the runs', (page) =>
  withDashboard(page, sweep, { params }, async ({ url }) => {
    for (const param of ['nope', 'net']) {
      await page.goto(`${url}#group=${param}&runs=lr%3D1.0e-05`);
      await eventually(() => legendOf(page), ['b1', 'b2', 'b3']);
      assert.equal([await groupsOf(page), await page.getByLabel('Group by').inputValue()], [[], '']);
    }
  }));

test('the arrow keys go through "Choose a metric" without adding any, and Enter or Add adds one', (page) =>
  withDashboard(page, { a: runOf(2, 1) }, {}, async () => {
    const headings = () => page.getByRole('button', { name: /^Best/ }).allTextContents();
    const choice = page.getByLabel('Add a metric to the table');
    for (const key of ['ArrowDown', 'ArrowDown']) await choice.press(key);
    assert.equal(await headings(), ['Best loss']);
    await choice.press('Enter');
    assert.equal(await headings(), ['Best f1']);
    for (const key of ['ArrowDown', 'Tab', 'Enter']) await page.keyboard.press(key);
    assert.equal(await headings(), ['Best f1', 'Best acc']);
  }));

test('a run that is deleted, remade or renamed leaves nothing of its past, and a grouping ends with its parameter', (page) => {
  const filesOf = (run: string, lr: number, ...rows: [step: number, loss: number, seconds: number][]) => ({
    [`${run}/log.jsonl`]: rows
      .map(([step, loss, time]) => `{"step":${step},"time":${1.7e12 + 1000 * time},"metrics":{"loss":${loss}}}\n`)
      .join(''),
    [`${run}/config.json`]: JSON.stringify({ lr }),
  });
  const root = folderWith({
    ...filesOf('a', 1, [0, 5, 0], [1, 1, 1]),
    ...filesOf('b', 1, [0, 5, 0], [1, 3, 1]),
    ...filesOf('c', 2, [0, 5, 0], [1, 4, 1]),
  });
  const results = async () =>
    (await runsOf(page)).map(([name, , best, step]) => `${name!.split('/')[0]} ${best} ${step}`);
  return withWatch(page, root, async () => {
    await page.getByLabel('Group by').selectOption('lr');
    await eventually(async () => (await rowsOf(card(page, 'loss')))[0].slice(0, 3), ['lr=1', '2 ± 1.414', '2']);
    rmSync(join(root, 'a'), { recursive: true });
    await eventually(async () => (await rowsOf(card(page, 'loss')))[0].slice(0, 3), ['lr=1', '3', '1']);
    assert.equal((await groupsOf(page))[0].slice(0, 3), ['lr=1', '1', '3']);

    for (const [path, text] of Object.entries(filesOf('a', 1, [7, 9, 500], [8, 8, 502]))) put(join(root, path), text);
    renameSync(join(root, 'b'), join(root, 'z'));
    rmSync(join(root, 'c'), { recursive: true });
    await eventually(results, ['z 3 1', 'a 8 8']);
    await eventually(async () => (await legendOf(page)).map((name) => name![0]), ['z', 'a']);
    assert.equal(
      (await csvOf(card(page, 'loss')))
        .slice(1)
        .map((line) => line.split(',')[3])
        .sort(),
      ['0', '1', '7', '8'],
    );
    await page.getByLabel('X axis').selectOption('time');
    await eventually(() => summaryOf(card(page, 'loss')), 'loss by seconds from 0 to 2, values from 3 to 9');
  });
});

test("each run's state is the one that compare gives, live and in a report", async (page) => {
  const root = folderWith({
    'plain.csv': 'step,loss\n1,2\n',
    'broken.jsonl': '{"step":1,"loss":1}\n{nonsense\n{"step":2,"loss":1}\n',
  });
  for (const runs of ['killed/mlruns', 'sweep/wandb']) cpSync(realRuns(runs), join(root, runs), { recursive: true });
  const compared: { run: string; state: string; diverged: unknown }[] = JSON.parse(
    (await runCommand(['compare', root, '--json'])).stdout,
  );
  const expected = compared.map(({ run, state, diverged }) => `${run} | ${diverged ? 'diverged' : state}`).sort();
  assert.equal([...new Set(compared.map(({ state }) => state))].sort(), ['finished', 'running', 'unknown']);
  await withWatch(page, root, () => eventually(() => statesOf(page), expected));
  await page.goto(await reportOf(root));
  await eventually(() => statesOf(page), expected);
});

test("Lightning's resumed run is one line with the values that it had, and its hp_metric has no chart", (page) =>
  withWatch(page, trainerRuns('lightning-default'), async () => {
    const { metric, values } = JSON.parse(readFileSync(trainerRuns('lightning-default.expected.json'), 'utf8'));
    await eventually(
      async () => (await runsOf(page)).map(([, state]) => state!.split(' ')[0]),
      Array(3).fill('unknown'),
    );
    assert.not.ok((await titlesOf(page)).includes('hp_metric'));
    await page.getByLabel('Filter runs').fill('lr=1e-2');
    await page.getByLabel('Filter by name').fill(metric);
    const chart = page.locator('section').filter({ has: page.getByLabel('Download CSV') });
    await eventually(
      async () => (await csvOf(chart)).slice(1).map((line) => Number(line.split(',')[4])),
      values['0.01'],
    );
  }));

test('runs whose data differ only high up in their paths are two groups in a report', async (page) => {
  const filesOf = (set: string) => [
    [`${set}/results.csv`, 'epoch,loss\n1,2\n'],
    [`${set}/args.yaml`, `data: /sets/${set}/data.yaml\n`],
  ];
  await page.goto(await reportOf(folderWith(Object.fromEntries(['mnist', 'cifar10'].flatMap(filesOf)))));
  await page.getByLabel('Group by').selectOption('data');
  assert.equal(await legendOf(page), ['data=…/cifar10/data.yaml', 'data=…/mnist/data.yaml']);
});

test.run();
