import { join } from 'node:path';
import { diagnose } from 'rxjs-metrics';
import { readLog } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { collect } from '../support/assertions.js';
import { runCommand } from '../support/command.js';
import { folderWith } from '../support/logs.js';

const logOf = (valuesAt: (epoch: number) => number[]) =>
  ['step,loss,val_loss', ...Array.from({ length: 12 }, (_, epoch) => [1050 * epoch, ...valuesAt(epoch)].join())].join(
    '\n',
  );

const cwd = folderWith({
  'good/metrics.csv': logOf((epoch) => [1 / (1 + epoch), 0.1 + 1 / (1 + epoch)]),
  'memorizes/metrics.csv': logOf((epoch) => [1 / (1 + epoch), 0.5 + (epoch - 4) ** 2 / 32]),
  'stuck/metrics.csv': logOf(() => [2.3, 2.3]),
});
const run = async (...args: string[]) => (await runCommand(args, { cwd })).stdout;

test('compare has a column for what the curves show', async () => {
  const [, , heading, good, memorizes, stuck] = (await run('compare', '.')).split('\n');
  assert.match(heading, /last +finding$/);
  assert.match(good, /^good.*\d$/);
  assert.match(memorizes, /overfitting since step 4,200$/);
  assert.match(stuck, /not learning since step 0$/);
});

test('compare and summary give the finding of diagnose, and summary prints its advice', async () => {
  const [compared, summarized, text] = await Promise.all([
    run('compare', '.', '--json'),
    run('summary', 'memorizes', '--json'),
    run('summary', 'memorizes'),
  ]);
  const [finding] = await collect(readLog(join(cwd, 'memorizes/metrics.csv')).pipe(diagnose()));
  // `diagnose` spoke before the end, so its message has an earlier value.
  const place = ({ problem, metric, step }: any) => [problem, metric, step];
  const [good, memorizes] = JSON.parse(compared);
  assert.equal([good.findings, memorizes.findings.map(place), memorizes.diverged], [[], [place(finding)], null]);
  const { loss, val_loss } = JSON.parse(summarized);
  assert.equal([loss.findings, val_loss.findings], [undefined, memorizes.findings]);
  assert.ok(text.endsWith(`\n\n${memorizes.findings[0].message}\n`), text);
});

test.run();
