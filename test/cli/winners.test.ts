import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { assertClose } from '../support/assertions.js';
import { chromiumSuite } from '../support/chromium.js';
import { commandPath, runCommand } from '../support/command.js';
import { eventually, runsOf, withProgram } from '../support/dashboard.js';
import { folderWith, trainerRuns } from '../support/logs.js';

const test = chromiumSuite('The winner of each real sweep');

/** Each run's name, and its best value to the four digits that the page shows. */
const rankingOn = async (page: Page) => (await runsOf(page)).map(([name, , best]) => [name, Number(best)]);

/** The Trainer saves its state before its last evaluation, which only its event file has. */
const LACKS_LAST_VALUE = 'hugging-face';
const SWEEPS = [
  'lightning-default',
  'lightning-csv',
  'lightning-both',
  LACKS_LAST_VALUE,
  'hugging-face-board',
  'dvclive',
];

// Node 20 cannot read SQLite.
for (const sweep of process.getBuiltinModule?.('node:sqlite') ? [...SWEEPS, 'mlflow-sqlite'] : SWEEPS) {
  test(`${sweep}: compare ranks as the trainer's own values do, and so do a report and the live page`, async (page) => {
    const { parameter, values } = JSON.parse(readFileSync(trainerRuns(`${sweep}.expected.json`), 'utf8'));
    const expected = Object.entries<number[]>(values)
      .map(([setting, all]) => [
        Number(setting),
        Math.min(...all.slice(0, sweep === LACKS_LAST_VALUE ? -1 : undefined)),
      ])
      .sort(([, a], [, b]) => a - b);

    const folder = trainerRuns(sweep);
    const { stdout, stderr } = await runCommand(['compare', folder, '--json']);
    const runs: any[] = JSON.parse(stdout);
    const [, metric] = /lowest (\S+) first/.exec((await runCommand(['compare', folder])).stdout)!;
    assert.is(stderr, '');
    // An event file holds float32.
    assertClose(
      runs.map(({ params, metrics }) => [params[parameter], metrics[metric].min]),
      expected,
      1e-7,
    );

    const ranking = runs.map(({ run, metrics }) => [run, Number(metrics[metric].min.toPrecision(4))]);
    const report = join(folderWith(), 'report.html');
    await runCommand(['report', folder, '-o', report]);
    await page.goto(pathToFileURL(report).href);
    await eventually(() => rankingOn(page), ranking);
    await withProgram(page, [commandPath, 'watch', folder, '--port', '0'], () =>
      eventually(() => rankingOn(page), ranking),
    );
  });
}

test.run();
