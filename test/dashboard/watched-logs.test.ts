import { appendFileSync, cpSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { assertClose } from '../support/assertions.js';
import { chromiumSuite } from '../support/chromium.js';
import { commandPath } from '../support/command.js';
import {
  card,
  csvOf,
  eventually,
  factsOf,
  rowsOf,
  runsOf,
  statesOf,
  summaryOf,
  titlesOf,
  withProgram,
} from '../support/dashboard.js';
import { event, field, float64, folderWith, put, realRuns, record } from '../support/logs.js';

const test = chromiumSuite('Watched logs in the dashboard');
const withWatch = (page: Page, args: string[], check: () => Promise<void>) =>
  withProgram(page, [commandPath, 'watch', ...args, '--port', '0'], check);
/** Each run's best value, its step, and its last value. */
const resultsOf = async (page: Page) => (await runsOf(page)).map((row) => row.slice(2, 5));

for (const writer of ['tensorboard', 'mlruns', 'wandb', 'lightning']) {
  test(`the sweep in ${writer} has the rows and the groups that compare prints`, (page) =>
    withWatch(page, [realRuns(`sweep/${writer}`)], async () => {
      const rows = async () => (await runsOf(page)).map(([name, , ...rest]) => [name!.slice(0, 6), ...rest].join(' '));
      await eventually(rows, [
        'fast-1 0.25 3 0.5 0.5 1',
        'fast-2 0.75 5 0.75 0.5 2',
        'slow-1 1.5 5 1.5 0.125 1',
        'slow-2 2 5 2 0.125 2',
        'wild-1 4 1 NaN 8 1',
      ]);
      assert.match((await runsOf(page))[4][1]!, /^diverged \S+ at step 3/);
      await page.getByLabel('Group by').selectOption('lr');
      assert.equal(await rowsOf(page.getByRole('table', { name: 'Groups' })), [
        ['lr=0.5', '2', '0.5 ± 0.3536', '0.625 ± 0.1768', '', 'best'],
        // 1.25 ± 4.303 × 0.3536, by the t distribution of two degrees.
        ['lr=0.125', '2', '1.75 ± 0.3536', '1.75 ± 0.3536', '1.25 (-0.271 to 2.77)', 'may be chance'],
        ['lr=8 · 1 diverged', '1', '4', '–', '', 'too few seeds'],
      ]);
    }));
}

test('values that a restart has replaced count no more, as in compare', (page) => {
  const root = folderWith({ 'resumed.csv': 'step,loss\n0,9\n1,1\n2,8\n0,7\n1,6\n' });
  // Its loss falls to 1 at step 9, and then steps 5 and 6 are written again as 4.5 and 3.5.
  cpSync(realRuns('purged'), join(root, 'purged'), { recursive: true });
  return withWatch(page, [root], async () => {
    const purged = ['3.5', '6', '3.5'];
    await eventually(() => resultsOf(page), [purged, ['6', '1', '6']]);
    appendFileSync(join(root, 'resumed.csv'), '2,0.5\n');
    await eventually(() => resultsOf(page), [['0.5', '2', '0.5'], purged]);
  });
});

test('a log that is written anew loses its old best value, and the cards of the metrics that it lacks', (page) => {
  const log = join(folderWith({ 'log.csv': 'step,loss,acc\n1,5,0\n2,1,0\n3,2,1\n' }), 'log.csv');
  return withWatch(page, [log], async () => {
    await eventually(() => resultsOf(page), [['1', '2', '2']]);
    put(log, 'step,loss,acc\n1,5,0\n2,4,0\n');
    await eventually(() => resultsOf(page), [['4', '2', '4']]);
    put(log, 'step,reward\n1,7\n');
    await eventually(() => titlesOf(page), ['reward']);
    assert.equal(await resultsOf(page), [['7', '1', '7']]);
  });
});

test('a log that says no state has none, but the time of its last value if that is old, and is gone when deleted', (page) => {
  const row = 'step,loss\n1,2\n';
  const root = folderWith({ 'old.csv': row, 'doomed.csv': row, 'busy.csv': row });
  const longAgo = new Date(2020, 4, 17, 12);
  utimesSync(join(root, 'old.csv'), longAgo, longAgo);
  return withWatch(page, [root], async () => {
    await page.getByRole('cell', { name: /^unknown last value May 17, 2020/ }).waitFor();
    rmSync(join(root, 'doomed.csv'));
    await eventually(() => statesOf(page), ['busy.csv | unknown', 'old.csv | unknown']);
    appendFileSync(join(root, 'old.csv'), '2,3\n');
    put(join(root, 'doomed.csv'), 'step,loss\n1,8\n');
    await eventually(async () => (await runsOf(page)).map(([, state]) => state), ['unknown', 'unknown', 'unknown']);
    await eventually(async () => (await resultsOf(page)).at(-1), ['8', '1', '8']);
  });
});

test('a column that no row has gets a note that names it and no card, until it comes', (page) => {
  const log = join(folderWith({ 'log.jsonl': '{"step": 1, "loss": 2, "acc": 0.5}\n' }), 'log.jsonl');
  return withWatch(page, [log, '--columns', 'loss,acuracy'], async () => {
    await eventually(() => titlesOf(page), ['loss']);
    assert.match((await page.getByRole('alert').textContent())!, /No values in .acuracy. so far; check --columns$/);
    appendFileSync(log, '{"step": 2, "acuracy": 1}\n');
    await eventually(() => titlesOf(page), ['loss', 'acuracy']);
    await eventually(() => page.getByRole('alert').count(), 0);
  });
});

test('a zoom into a file of more points than a live stream keeps shows its values, and the CSV has them all', (page) => {
  const names = Array.from({ length: 11 }, (_, metric) => `m${metric}`);
  const rowAt = (step: number) => `${step},${step === 1234 ? '50.123456789' : step % 7}${',1'.repeat(10)}\n`;
  const rows = Array.from({ length: 200_000 }, (_, step) => rowAt(step));
  const root = folderWith({ 'long.csv': `step,${names}\n${rows.join('')}` });
  return withWatch(page, [root], async () => {
    const first = card(page, 'm0');
    await eventually(async () => (await rowsOf(first))[0]?.[3], '199,999');
    assert.is((await csvOf(first)).length, 200_001);
    await page.goto(`${page.url()}#zoom:m0=1224_1244`);
    await eventually(() => summaryOf(first), 'm0 by step from 1,224 to 1,244, values from 0 to 50.12');
    assert.equal(
      (await csvOf(first)).slice(1).map((line) => line.split(',').slice(3).join()),
      rows.slice(1224, 1245).map((row) => row.split(',', 2).join()),
    );
  });
});

test("TensorBoard's histograms are drawn with all their values, where TensorBoard has them", (page) =>
  withWatch(page, [realRuns('histograms')], async () => {
    const expected: Record<string, number[][]> = JSON.parse(readFileSync(realRuns('histograms.expected.json'), 'utf8'));
    for (const [name, bins] of Object.entries(expected)) {
      const lines = await csvOf(page.getByRole('region', { name: new RegExp(`${name}: Histogram$`) }));
      const filled = lines.map((line) => line.split(',').map(Number)).filter(([, , count]) => count > 0);
      const total = filled.reduce((sum, [, , count]) => sum + count, 0);
      assertClose([filled[0][0], filled.at(-1)![1], total], [bins[0][0], bins.at(-1)![1], 8], 1e-6);
    }
  }));

test("the histograms of an event file's steps are a map over time", (page) => {
  const histogramAt = (step: number) => {
    // The fields are the least and the greatest value, the upper edges and the counts.
    const ends = [9, ...float64(step), 17, ...float64(step + 2)];
    const bins = [field(6, float64(step + 1, step + 2)), field(7, float64(1, 3))];
    return record(event(step, field(1, 'weights'), field(5, ends, ...bins)));
  };
  const root = folderWith({ 'run/events.out.tfevents.1': Buffer.concat([0, 1, 2, 3].map(histogramAt)) });
  return withWatch(page, [root], async () => {
    const map = card(page, 'run · weights: Distribution over time');
    await eventually(async () => (await factsOf(map)).Step, '3');
    assert.match((await summaryOf(map))!, 'of values from 0 to 5, by step');
    assert.ok(parseFloat((await factsOf(map))['Fullest bin']!) >= 4);
  });
});

test.run();
