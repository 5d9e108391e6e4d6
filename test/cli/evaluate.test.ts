import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { classificationMetrics, confidenceInterval, type Classification } from 'rxjs-metrics';
import { loadStats } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose } from '../support/assertions.js';
import { assertRefusal, runCommand } from '../support/command.js';
import { folderWith } from '../support/logs.js';

const cwd = resolve('test/cli/fixtures');
const scikitLearn = JSON.parse(readFileSync(join(cwd, 'tables.expected.json'), 'utf8'));

/** `words` are the file, the target, the prediction, its kind and any flags. */
function argumentsOf(words: string): string[] {
  const [file, target, prediction, from, ...flags] = words.split(' ');
  return ['evaluate', file, '--target', target, '--prediction', prediction, '--from', from, ...flags];
}

async function evaluate(words: string, input?: string) {
  const { status, stdout, stderr } = await runCommand(argumentsOf(`${words} --json`), { cwd, input });
  assert.is(status, 0, stderr);
  return JSON.parse(stdout);
}

const refuses = (words: string, input: string, ...facts: string[]) =>
  assertRefusal(argumentsOf(`- ${words}`), { input }, ...facts);

function assertMetrics(metrics: any, expected: Record<string, number>) {
  for (const [name, value] of Object.entries(expected)) assertClose(metrics[name], value, 1e-12, name);
}

test("evaluate gives scikit-learn's numbers", async () => {
  const cases = {
    'predictions.csv animal guess labels': 'labels',
    'predictions.csv animal p_owl,p_cat,p_dog probabilities': 'multiclass',
    'logits.parquet index logits logits': 'multiclass',
    'predictions.csv spam score probabilities': 'binary',
    'predictions.csv spam score probabilities --threshold 0.7': 'strict',
    'predictions.csv spam flagged labels': 'flags',
    'predictions.csv price estimate values': 'values',
  };
  for (const [words, name] of Object.entries(cases)) assertMetrics((await evaluate(words)).metrics, scikitLearn[name]);
});

test('the headline values have the intervals of the saved statistics', async () => {
  const output = join(folderWith(), 'spam.npz');
  const { intervals } = await evaluate(`predictions.csv spam score probabilities -o ${output}`);
  const saved = await loadStats<Classification>(output);
  for (const metric of ['accuracy', 'f1', 'auroc'] as const) {
    const { low, high } = confidenceInterval(saved, { metric });
    assert.equal(intervals[metric], [low, high]);
  }
  const { stdout } = await runCommand(argumentsOf('predictions.csv price estimate values'), { cwd });
  assert.match(stdout, /95 % interval\nmae +[\d.]+ +[\d.]+ to [\d.]+\n/);
});

test('--group-by scores each group, and -o saves them as statistics', async () => {
  const output = join(folderWith(), 'sites.json');
  const { metrics, groups } = await evaluate(`predictions.csv animal guess labels --group-by site -o ${output}`);
  assertMetrics(metrics, scikitLearn.labels);
  const saved = await loadStats<Record<string, Classification>>(output);
  for (const site of ['app', 'web']) {
    assertMetrics(groups[site].metrics, scikitLearn.sites[site]);
    assertMetrics(classificationMetrics(saved[site]), scikitLearn.sites[site]);
  }
});

test('--require exits with 2 where all rows or a group fall short, and the report is printed still', async () => {
  const run = (flags: string) => runCommand(argumentsOf(`predictions.csv animal guess labels ${flags}`), { cwd });
  assert.ok(scikitLearn.labels.f1 > 0.7 && scikitLearn.sites.app.f1 < 0.7 && scikitLearn.sites.web.f1 > 0.7);
  assert.is((await run('--require f1>=0.7 --require balanced_accuracy<1')).status, 0);
  const { status, stdout, stderr } = await run('--require f1>=0.7 --group-by site');
  assert.is(status, 2);
  assert.match(stdout, /^90 rows, 3 classes;.* macro [^]*\ngroup +count +f1 /);
  assert.match(stderr, /^rxjs-metrics: f1>=0.7 is not met in the group "app": f1 is 0\.67\d+\n$/);
  await refuses('y p labels --require auroc>0', 'y,p\n0,1\n', '--require', '"auroc"', 'accuracy');
  await refuses('y p labels --require f1', 'y,p\n0,1\n', '--require', "'f1>=0.9'");
});

test('odd classes and groups stay apart', async () => {
  const rows = [1, '1', '__proto__', '=1+1', null].map((group) => JSON.stringify({ y: '__proto__', p: '=1+1', group }));
  const { metrics, groups } = await evaluate('- y p labels --group-by group', rows.join('\n'));
  assert.is(metrics.accuracy, 0);
  assert.equal(Object.keys(groups), ['1', '"1"', '=1+1', '__proto__', '(missing)']);
});

test('a value that is no class, or no score, is an error that names the row and the flag', async () => {
  await Promise.all([
    refuses('y a,b probabilities', 'y,a,b\n0,.5,.5\n2,.5,.5\n', 'line 3', '--target "y"', 'got 2', '--classes'),
    refuses('y p labels --classes a,b', 'y,p\na,b\nb,c\n', 'line 3', '--prediction "p"', '"c"', '--classes'),
    refuses('y p labels', 'y,p\n0,1\n1,0.8\n', 'line 3', '--prediction', '--from probabilities'),
    refuses('y p probabilities', 'y,p\n0,0.1\n1,2.5\n', 'line 3', '2.5', '--from logits'),
    refuses('y p probabilities', 'y,p\n0,.1\n1,.2\nmaybe,.3\n', 'line 4', '"maybe"', '--types'),
    refuses('y p values', 'y,p\n1,2\n3,\n', 'line 3', '--prediction "p"', '--skip-missing'),
    refuses('label p labels', 'y,p\n0,1\n', '"label" for --target', '"y", "p"'),
    refuses('y p labels', 'y,p\ncat,Cat\ndog,dog\n', '"Cat", "cat"', '--classes'),
    refuses('y p probabilities', 'y,p\nham,0.1\nspam,0.9\n', '--classes', 'second'),
  ]);
});

test('the advice of those errors works', async () => {
  assert.is((await evaluate('- y p probabilities --classes ham,spam', 'y,p\nham,0.1\nspam,0.9\n')).metrics.auroc, 1);
  assert.is((await evaluate('- y p values --skip-missing', 'y,p\n1,2\n3,\n')).metrics.mae, 1);
  assert.is((await evaluate('- y p labels --classes None,Low', 'y,p\nNone,None\nLow,None\n')).metrics.accuracy, 0.5);
});

test.run();
