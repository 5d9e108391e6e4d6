import { readFileSync } from 'node:fs';
import { lastValueFrom, of } from 'rxjs';
import { confusionMatrix, scanClassification, scanRegression, type Classification } from 'rxjs-metrics';
import { decodeStats, encodeStats } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, plain } from '../support/assertions.js';
import { scratchFolder } from '../support/binary-files.js';
import { assertRefusal, runCommand } from '../support/command.js';

const classified = (predictions: number[], targets: number[], classes = ['cat', 'dog']) =>
  lastValueFrom(of({ predictions, targets }).pipe(scanClassification({ from: 'labels', classes })));
const regressed = (predictions: number[], targets: number[]) =>
  lastValueFrom(of({ predictions, targets }).pipe(scanRegression()));

// Of three cats one is taken for a dog, and both dogs are known.
const path = scratchFolder({
  'whole.json': encodeStats(await classified([0, 0, 1, 1, 1], [0, 0, 0, 1, 1]), 'json'),
  'first.json': encodeStats(await classified([0, 1], [0, 1]), 'json'),
  'second.npz': encodeStats(await classified([0, 1, 1], [0, 0, 1]), 'npz'),
  'three.json': encodeStats(await classified([2], [2], ['cat', 'dog', 'fox']), 'json'),
  'low.json': encodeStats(await regressed([1, 2], [2, 2]), 'json'),
  'high.npz': encodeStats(await regressed([7, 6], [4, 6]), 'npz'),
});
const cwd = path();
const summaryJson = async (file: string) => JSON.parse((await runCommand(['summary', file, '--json'], { cwd })).stdout);

test('summary prints a classification as a report by class, with its confusion matrix', async () => {
  const { stdout } = await runCommand(['summary', 'whole.json'], { cwd });
  assert.match(stdout, /^classification of 5 samples/);
  assert.match(stdout, /\nclass +support +precision +recall +f1 +iou\n/);
  assert.match(stdout, /\ncat +3 +1 +0\.66667 +0\.8 +0\.66667\ndog +2 +0\.66667 +1 +0\.8 +0\.66667\n/);
  assert.match(stdout, /\n\(weighted\) +0\.86667 +0\.8 +0\.8 /);
  assert.match(stdout, /predicted +cat +dog\ncat +2 +1\ndog +0 +2\n/);
  // SciPy's binomtest(4, 5).proportion_ci()
  assert.match(stdout, /\naccuracy +0\.8 +0\.28358 to 0\.99495\n/);
});

test('--json has the values of each class as lists', async () => {
  const { classes, byClass, confusion } = await summaryJson('whole.json');
  assert.equal(
    [classes, byClass.support, confusion.flat()],
    [
      ['cat', 'dog'],
      [3, 2],
      [2, 1, 0, 2],
    ],
  );
  assertClose(byClass.recall, [2 / 3, 1]);
});

test('merge joins the shards of a classification, and refuses one with other classes', async () => {
  const { stdout } = await runCommand(['merge', 'first.json', 'second.npz', '-o', 'total.npz'], { cwd });
  assert.is(stdout, 'total.npz: 5 samples from 2 files\n');
  const total = decodeStats<Classification>(readFileSync(path('total.npz')));
  assert.equal(plain(confusionMatrix(total)).flat(), [2, 1, 0, 2]);
  await assertRefusal(['merge', 'first.json', 'three.json', '-o', 'bad.json'], { cwd }, 'three.json', 'class');
});

test('merge joins the shards of a regression', async () => {
  await runCommand(['merge', 'low.json', 'high.npz', '-o', 'errors.json'], { cwd });
  // The errors are -1, 0, 3 and 0, and the targets' squares about their mean add up to 11.
  const { count, mae, mse, bias, r2 } = await summaryJson('errors.json');
  assertClose([count, mae, mse, bias, r2], [4, 1, 2.5, 0.5, 1 / 11]);
});

test.run();
