import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { from, lastValueFrom, map, range, toArray } from 'rxjs';
import { diagnose, summarizeLayers } from 'rxjs-metrics';
import { recordRun } from 'rxjs-metrics/node';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { commandPath, runCommand } from '../support/command.js';
import { card, downloadOf, eventually, rowsOf, runsOf, withDashboard, withProgram } from '../support/dashboard.js';
import { folderWith } from '../support/logs.js';
import { BROKEN } from '../support/zoo/broken.js';
import { train } from '../support/zoo/train.js';

const test = chromiumSuite('Findings and layers');

const findingsIn = (page: Page) => page.getByRole('list', { name: 'Findings' }).getByRole('button');
const messagesIn = (page: Page) => findingsIn(page).locator('> :last-child').allTextContents();

/** Three of the four units of `<b>` give only 0 from `diesAt`, and all of them from 20 steps later. */
const watched = (step: number, diesAt = Infinity) => ({
  step,
  metrics: { loss: 1 / (step + 1) },
  layers: summarizeLayers({
    '<b>': {
      weights: [2, -2],
      gradients: [1, -7],
      updates: [0.02, 0.02],
      activations: Array(32).fill(step < diesAt ? [1, 1, 1, 1] : [0, 0, 0, Number(step < diesAt + 20)]),
    },
    frozen: { weights: [1], activations: [[0.999], [0], [0], [0]], activation: 'tanh' },
  }),
});

test("the findings of broken TF.js models are diagnose's, live, under watch and in a report", async (page) => {
  const root = folderWith();
  const streams = {
    dead: from(await train(BROKEN['a negative bias'], 1)),
    deep: from(await train(BROKEN['eight sigmoids'], 1)),
    unstable: from(await train(BROKEN['an unstable descent'], 1)),
  };
  const expected: string[] = [];
  for (const name of ['unstable', 'dead', 'deep'] as const) {
    const findings = await lastValueFrom(streams[name].pipe(recordRun(root, { name }), diagnose(), toArray()));
    // A metric with several phases is named as in `compare`, and the effect comes after its causes.
    const messages = findings.map(({ message }) => message.replace(/^loss/, 'batch/loss'));
    const isOfCurve = (message: string) => Number(message.startsWith('batch/'));
    expected.push(...messages.sort((a, b) => isOfCurve(a) - isOfCurve(b)));
  }
  async function check() {
    await eventually(() => messagesIn(page), expected);
    const states = Object.fromEntries(await runsOf(page));
    assert.equal(
      [states.dead, states.deep],
      ['finished dead units in hidden2', 'finished vanishing gradients in hidden1'],
    );
    assert.match(states.unstable, /^diverged .*non-finite in /);
    const layersOf = async (run: string) => (await rowsOf(card(page, `Layers of ${run}`))).map(([name]) => name);
    assert.equal(await layersOf('dead'), ['hidden1', 'hidden2 dead units', 'output']);
    assert.equal((await layersOf('deep')).slice(0, 2), ['hidden1 vanishing gradients', 'hidden2']);
    assert.equal((await rowsOf(card(page, 'Layers of unstable')))[0].slice(1), ['NaN', 'NaN', 'NaN']);
    const tops = await card(page, 'Layers of deep')
      .locator('td:nth-child(2) path:first-child')
      .evaluateAll((paths) => paths.map((path) => (path as SVGPathElement).getBBox().y));
    assert.ok(tops[0] > tops[4] && tops[4] > tops[8], 'the gradients are drawn lower towards the inputs');
  }
  await withDashboard(page, streams, {}, check);
  await withProgram(page, [commandPath, 'watch', root, '--port', '0'], check);
  const file = join(folderWith(), 'report.html');
  await runCommand(['report', root, '-o', file]);
  await page.goto(pathToFileURL(file).href);
  await check();
});

test('choosing a finding by keyboard shows its layer, metric and step, also after a reload', (page) => {
  const streams = {
    dying: range(0, 100).pipe(map((step) => watched(step, 40))),
    lost: range(0, 100).pipe(map((step) => ({ step, loss: step < 70 ? 2 / (step + 1) : NaN }))),
  };
  return withDashboard(page, streams, { settings: 'smoothing=0&closed:Layers=true&filter=nothing' }, async () => {
    await findingsIn(page).filter({ hasText: 'dead units' }).press('Enter');
    const layers = card(page, 'Layers of dying');
    assert.ok(await layers.evaluate((element) => element === document.activeElement));
    await page.reload();
    await eventually(
      () => rowsOf(layers),
      [
        ['<b> dead units', '5', '0.01', '100 % dead'],
        ['frozen', '–', '–', '25 % saturated'],
      ],
    );
    assert.is(await layers.locator('tr[aria-current] th').textContent(), '<b> dead units');
    const { y } = (await layers.locator('tr[aria-current]').boundingBox())!;
    assert.ok(y > 0 && y < page.viewportSize()!.height);
    const steps = async () => [
      await layers.getByRole('slider').getAttribute('aria-valuetext'),
      ...(await rowsOf(card(page, 'loss'))).map((row) => row.at(-1)),
    ];
    assert.equal(await steps(), ['60', '60', '60']);
    await layers.getByRole('slider').press('ArrowLeft');
    await eventually(steps, ['59', '59', '59']);
    assert.is((await rowsOf(layers))[0][3], '75 % dead');

    await page.getByRole('table', { name: 'Runs' }).getByRole('button', { name: 'loss at step 70' }).press('Space');
    await eventually(steps, ['99', '70', '70']);
    assert.is(await card(page, 'loss').getAttribute('aria-current'), 'true');
    await page.getByLabel('Leave this finding').press('Enter');
    await eventually(steps, ['99', '99', '99']);

    const { name, lines } = await downloadOf(layers);
    assert.equal([name, lines.length], ['Layers of dying.csv', 201]);
    assert.equal(lines.slice(0, 1), [
      '"step","layer","gradient_rms","update_ratio","dead_share","saturated_share","non_finite"',
    ]);
    assert.equal(lines.at(-1), '99,"frozen","","","",0.25,0');
  });
});

test('a restart takes back the findings and the looks that it went back over, and a long run is thinned', (page) => {
  const entries = [
    ...Array.from({ length: 100 }, (_, step) => watched(step, 40)),
    ...Array.from({ length: 970 }, (_, step) => watched(30 + step)),
  ];
  return withDashboard(page, { run: from(entries) }, {}, async () => {
    const { name, lines } = await downloadOf(card(page, 'Layers of run'));
    const own = lines.map((line) => line.split(',')).filter(([, layer]) => layer === '"<b>"');
    assert.is(name, 'Layers of run (partial).csv');
    assert.ok(own.length > 60 && own.length < 132);
    assert.equal([own[0][0], own.at(-1)![0], [...new Set(own.map((row) => row[4]))]], ['0', '999', ['0']]);
    assert.is(await findingsIn(page).count(), 0);
  });
});

test.run();
