import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Subject } from 'rxjs';
import { moments } from 'rxjs-metrics';
import { recordRun } from 'rxjs-metrics/node';
import * as assert from 'uvu/assert';
import { chromiumSuite } from '../support/chromium.js';
import { commandPath, runCommand } from '../support/command.js';
import { eventually, statesOf, titlesOf, withProgram } from '../support/dashboard.js';
import { folderWith } from '../support/logs.js';

const test = chromiumSuite('recorded runs');

test('watch and report show the cards of a recorded run, and why it failed', async (page) => {
  const root = folderWith();
  const entry$ = new Subject<object>();
  const errors = moments([1, 3], { featureAxis: null });
  const namesOnCards = async () => {
    const titles = (await titlesOf(page)).join('\n');
    return ['loss', 'errors', 'Layers of'].filter((name) => titles.includes(name));
  };
  await withProgram(page, [commandPath, 'watch', root, '--port', '0'], async () => {
    entry$.pipe(recordRun(root)).subscribe({ error: () => {} });
    entry$.next({ step: 0, metrics: { loss: 2, errors }, layers: { dense: { weights: errors } } });
    await eventually(namesOnCards, ['loss', 'errors', 'Layers of']);
    entry$.error(new Error('out of <b>memory</b>'));
    await page.getByText('out of <b>memory</b>').waitFor();
  });
  const file = join(folderWith(), 'report.html');
  assert.is((await runCommand(['report', root, '-o', file])).status, 0);
  await page.goto(pathToFileURL(file).href);
  await eventually(namesOnCards, ['loss', 'errors', 'Layers of']);
  assert.match(String(await statesOf(page)), /failed/i);
});

test.run();
