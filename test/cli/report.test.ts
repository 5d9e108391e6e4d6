import { cpSync, existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { test as plainTest } from 'uvu';
import * as assert from 'uvu/assert';
import { paramsWithoutPaths, withoutPaths } from '../../src/cli/report/without-paths.js';
import { chromiumSuite } from '../support/chromium.js';
import { assertRefusal, runCommand } from '../support/command.js';
import { card, downloadOf, eventually, rowsOf, runsOf, summaryOf } from '../support/dashboard.js';
import { event, field, float64, folderWith, realRuns, record } from '../support/logs.js';

const test = chromiumSuite('report');

/** Writes a report and opens it. `requests` lists what the page asks for, beside itself. */
async function openReport(page: Page, ...args: string[]) {
  const file = join(folderWith(), 'report.html');
  const { status, stdout, stderr } = await runCommand(['report', ...args, '-o', file]);
  assert.equal([status, stdout], [0, ''], stderr);
  const requests: string[] = [];
  page.on('request', (request) => request.isNavigationRequest() || requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  return { file, stderr, requests };
}

test('a report has the table of compare, groups and zooms with no request, and keeps its view on a reload', async (page) => {
  const { requests } = await openReport(page, realRuns('sweep/wandb'), '--title', 'My sweep');
  assert.equal(
    (await runsOf(page)).map(([name, , best, step, last]) => [name, best, step, last].join(' ')),
    ['fast-1 0.25 3 0.5', 'fast-2 0.75 5 0.75', 'slow-1 1.5 5 1.5', 'slow-2 2 5 2', 'wild-1 4 1 NaN'],
  );
  await page.getByLabel('Group by').selectOption('lr');
  await card(page, 'loss').getByRole('img').press('+');
  await page.reload();
  assert.is((await rowsOf(page.getByRole('table', { name: 'Groups' }))).length, 3);
  await page.getByRole('button', { name: 'Reset zoom' }).waitFor();
  assert.equal([await page.title(), requests], ['My sweep', []]);
});

test('a report and compare rank by the same metric, and both count on where iter starts over', async (page) => {
  const log = 'epoch,iter,loss,acc\n1,10,4,0.5\n1,20,3,0.9\n2,10,1,0.7\n2,20,2,0.8\n';
  const root = folderWith({ 'log.csv': log });
  await openReport(page, root);
  assert.equal((await runsOf(page))[0].slice(2, 5), ['1', '30', '2']);
  assert.match((await runCommand(['compare', root])).stdout, /^log\.csv +1 +30 +2$/m);
});

test('names and parameters stay text, and no absolute path is in the file', async (page) => {
  const markup = '</script><!--<img src=x onerror=alert(1)>$&';
  const root = folderWith({
    'a/log.jsonl': `${JSON.stringify({ step: 1, [markup]: 1 })}\n`,
    'a/config.json': JSON.stringify({ note: markup, data: '/home/someone/data/train.csv' }),
    'b/log.jsonl': '{"step": 1, "loss": 1}\n{nonsense\n{"step": 2, "loss": 1}\n',
    'b/config.json': JSON.stringify({ note: 'plain', data: 'C:\\Users\\someone\\test.csv' }),
  });
  const logs = ['a', 'b'].map((run) => join(root, run, 'log.jsonl'));
  const { file, stderr } = await openReport(page, ...logs, '--title', markup);
  assert.match(stderr, /warning: .*log\.jsonl: line 2.*counts only up to there/);
  assert.equal(
    (await runsOf(page)).map((row) => [row[0], ...row.slice(-2)]),
    [
      ['b/log.jsonl', '…/test.csv', 'plain'],
      ['a/log.jsonl', '…/train.csv', markup],
    ],
  );
  assert.match((await page.getByRole('alert').textContent())!, /^b\/log\.jsonl: the log: line 2.*only up to there$/);
  assert.equal(
    [await page.title(), await card(page, markup).count(), await page.locator('img').count()],
    [markup, 1, 0],
  );
  const text = readFileSync(file, 'utf8');
  for (const secret of ['someone', dirname(root), basename(root)]) assert.not.ok(text.includes(secret), secret);
});

test('100 runs of 10,000 steps and 5 metrics take under 10 MB, keep a spike, and say that they are thinned', async (page) => {
  const logOf = (run: number) => {
    const lossAt = (step: number) => (run === 42 && step === 4321 ? 77.125 : (step * run) % 5);
    const rows = Array.from({ length: 10_000 }, (_, step) => `${step},${lossAt(step)},1,2,3,4\n`);
    return [`run-${run}.csv`, `step,loss,a,b,c,d\n${rows.join('')}`];
  };
  const root = folderWith(Object.fromEntries(Array.from({ length: 100 }, (_, run) => logOf(run))));
  const { file } = await openReport(page, root);
  assert.ok(statSync(file).size < 10e6);
  const loss = card(page, 'loss');
  await loss.scrollIntoViewIfNeeded();
  await loss.getByText('1,000,000 points, thinned with extremes kept').waitFor();
  await eventually(() => summaryOf(loss), 'loss by step from 0 to 9,999, values from 0 to 77.13');
  const { name, lines } = await downloadOf(loss);
  assert.is(name, 'loss (partial).csv');
  assert.ok(lines.includes('"run-42.csv","","loss",4321,77.125,"yes"'));
});

test('a report leaves out what a restart has purged, and has the histograms', async (page) => {
  const root = folderWith();
  for (const run of ['purged', 'histograms']) cpSync(realRuns(run), join(root, run), { recursive: true });
  await openReport(page, root);
  assert.equal((await runsOf(page))[0].slice(2, 5), ['3.5', '6', '3.5']);
  assert.is(await summaryOf(card(page, 'loss')), 'loss by step from 0 to 6, values from 3.5 to 10');
  await card(page, 'histograms · even: Histogram').locator('canvas').waitFor();
});

test('the heat maps of 300 layers take under 5 MB, keep their first and last steps, and say that they are thinned', async (page) => {
  // The fields are the least and the greatest value, the upper edges and the counts.
  const histogram = field(5, [9, ...float64(0), 17, ...float64(1)], field(6, float64(1)), field(7, float64(3)));
  const layers = Array.from({ length: 300 }, (_, layer) => `layer${layer}`);
  const recordsAt = (step: number) => layers.map((layer) => record(event(step, field(1, layer), histogram)));
  const events = Array.from({ length: 90 }, (_, step) => recordsAt(step)).flat();
  const { file } = await openReport(page, folderWith({ 'events.out.tfevents.1': Buffer.concat(events) }));
  assert.ok(statSync(file).size < 5e6);
  const map = page.getByRole('region', { name: /layer0: Distribution over time$/ });
  await map.getByText('23 of 90 snapshots, evenly spaced').waitFor();
  const { lines } = await downloadOf(map);
  assert.equal([parseInt(lines[1]), parseInt(lines.at(-1)!)], [0, 89]);
});

plainTest('report refuses a folder with no runs, an unknown column, and to replace any file but a page', async () => {
  const log = 'step,loss\n1,2\n';
  const cwd = folderWith({ 'empty/notes.txt': 'none', 'log.csv': log, 'other.csv': log, page: '<!DOCTYPE html><p>' });
  await assertRefusal(['report', 'log.csv'], { cwd }, '--output');
  await assertRefusal(['report', 'empty', '-o', 'out.html'], { cwd }, 'expected runs in empty');
  await assertRefusal(['report', 'log.csv', '--columns', 'los', '-o', 'out.html'], { cwd }, 'los', 'loss');
  for (const output of ['./log.csv', 'other.csv']) {
    await assertRefusal(['report', 'log.csv', '-o', output], { cwd }, output, 'would replace');
  }
  assert.is((await runCommand(['report', 'log.csv', '-o', 'page'], { cwd })).status, 0);
  assert.equal([existsSync(join(cwd, 'out.html')), readFileSync(join(cwd, 'log.csv'), 'utf8')], [false, log]);
});

plainTest('an absolute path is cut to its last part wherever it stands, and other text is left alone', () => {
  const cut = {
    '/data/my runs/a.csv': '…/a.csv',
    '["/data/a", "/data/b/"]': '["…/a", "…/b"]',
    '--data=/data/a --out /tmp/b': '--data=…/a --out …/b',
    'file:///home/me/mlruns': '…/mlruns',
    'sqlite:////home/me/runs.db': 'sqlite:…/runs.db',
    '/home/me/a:/home/me/b': '…/b',
    'path:/home/me/a': 'path:…/a',
    '\\\\server\\share\\a': '…/a',
  };
  for (const [text, expected] of Object.entries(cut)) assert.is(withoutPaths(text), expected);
  for (const text of [
    'optimizer/lr',
    'https://example.com/a/b',
    's3://bucket/a',
    'a / b',
    '1/2',
    '</script>',
    '\\d+',
  ]) {
    assert.is(withoutPaths(text), text);
  }
});

plainTest('paths keep as many of their last parts as tell the runs apart', () => {
  const runs = ['mnist', 'cifar10'].map((set) => ({ data: `/home/me/sets/${set}/data.yaml`, out: '/home/me/out' }));
  assert.equal(paramsWithoutPaths(runs), [
    { data: '…/mnist/data.yaml', out: '…/out' },
    { data: '…/cifar10/data.yaml', out: '…/out' },
  ]);
});

plainTest('report -o - writes the page to standard output', async () => {
  const cwd = folderWith({ 'log.csv': 'step,loss\n1,2\n' });
  assert.match((await runCommand(['report', 'log.csv', '-o', '-'], { cwd })).stdout, /^<!doctype html/i);
  assert.not.ok(existsSync(join(cwd, '-')));
});

plainTest.run();
test.run();
