import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertRefusal, runCommand } from '../support/command.js';
import { fileWith, folderWith, realRuns } from '../support/logs.js';

async function compare(...args: string[]) {
  const { status, stdout, stderr } = await runCommand(['compare', ...args]);
  assert.equal([status, stderr], [0, '']);
  return stdout;
}

const compareJson = async (...args: string[]) => JSON.parse(await compare(...args, '--json'));

/** A folder with a run for each name, which has these parameters and one value of the loss. */
const sweepOf = (runs: Record<string, [params: object, loss: number]>) =>
  folderWith(
    Object.fromEntries(
      Object.entries(runs).flatMap(([name, [params, loss]]) => [
        [`${name}/config.json`, JSON.stringify(params)],
        [`${name}/log.csv`, `step,loss\n1,${loss}\n`],
      ]),
    ),
  );

const RUNS = `5 runs, lowest val/loss first (--mode min)

run        lr  seed  best  step  last  diverged
fast-1    0.5     1  0.25     3   0.5
fast-2    0.5     2  0.75     5  0.75
slow-1  0.125     1   1.5     5   1.5
slow-2  0.125     2     2     5     2
wild-1      8     1     4     1   NaN  at step 3
`;

// Two values that are d apart have a std of d / √2.
const GROUPS = `5 runs in 3 groups, lowest val/loss first (--mode min)

   lr  runs            best        step             last    against best (95 %)  diverged
  0.5     2   0.5 ± 0.35355  4 ± 1.4142  0.625 ± 0.17678
0.125     2  1.75 ± 0.35355       5 ± 0   1.75 ± 0.35355  1.25 (-0.271 to 2.77)
    8     1               4           1                -                         1 run

The seeds cannot tell lr=0.125 from the best, lr=0.5.
One run cannot show what is chance: add seeds for lr=8.
`;

for (const writer of ['tensorboard', 'mlruns', 'wandb', 'lightning']) {
  test(`the sweep in ${writer} gives the same tables as the others`, async () => {
    const sweep = realRuns(`sweep/${writer}`);
    const table = await compare(sweep);
    assert.is(table.replace(/.metrics\.csv/g, '').replace(/^run {12}(?= {8})/m, 'run'), RUNS);
    assert.is(await compare(sweep, '--best', 'val/loss', '--group-by', 'lr'), GROUPS);
  });
}

const sweep = realRuns('sweep/wandb');

test('--json has every metric and parameter of each run, or the members and results of each group', async () => {
  assert.equal((await compareJson(sweep)).at(-1), {
    run: 'wild-1',
    params: { lr: 8, seed: 1, amp: true, 'model/name': 'mlp' },
    state: 'finished',
    diverged: { metric: 'val/loss', step: 3 },
    findings: [
      {
        problem: 'diverged',
        step: 3,
        metric: 'val/loss',
        message:
          'val/loss: it has blown up since step 3, from 4 at the start to 512. Lower the learning rate, or clip the gradients.',
      },
    ],
    metrics: {
      'train/loss': { count: 6, last: 1.5, min: 1.5, minStep: 5, max: 4, maxStep: 0 },
      'val/loss': { count: 3, last: 'NaN', min: 4, minStep: 1, max: 512, maxStep: 3 },
    },
  });
  const [{ params, runs, diverged, best }] = await compareJson(sweep, '--group-by', 'lr');
  assert.equal([params, runs, diverged], [{ lr: 0.5 }, ['fast-1', 'fast-2'], []]);
  assert.equal(best, { count: 2, mean: 0.5, std: Math.sqrt(0.125) });
});

test('--csv has a row for each run or group, and --mode turns the order', async () => {
  const [header, first] = (await compare(sweep, '--csv', '--mode', 'max')).split('\n');
  assert.is(header, 'run,lr,seed,metric,mode,best,step,last,diverged_metric,diverged_step');
  assert.is(first, 'wild-1,8,1,val/loss,max,512,3,NaN,val/loss,3');
  const groups = (await compare(sweep, '--csv', '--group-by', 'lr', '--group-by', 'seed')).split('\n');
  assert.is(groups[1], '0.5,1,1,val/loss,min,0.25,,3,,0.5,,0,,,,');
});

test('an unknown metric or parameter lists those there are', async () => {
  await assertRefusal(['compare', sweep, '--best', 'acc'], {}, '--best', '"acc"', '"train/loss", "val/loss"');
  await assertRefusal(['compare', sweep, '--group-by', 'rate'], {}, '--group-by', '"lr", "seed", "amp"');
  await assertRefusal(['compare', sweep, '--json', '--csv'], {}, '--json', '--csv');
});

test('a run or a file of parameters that cannot be read is a warning, and the others show', async () => {
  const cwd = folderWith({
    'a/log.csv': 'step,acc\n1,0.5\n',
    'a/config.json': '{',
    'b/log.jsonl': '{"step": 1, "acc": 1}\n{nonsense\n',
    'c/log.csv': 'step,acc\n1,0.75\n',
  });
  const { status, stdout, stderr } = await runCommand(['compare', '.'], { cwd });
  assert.is(status, 0);
  assert.match(stdout, /^3 runs, highest acc first \(--mode max\)\n\nrun.*\nb.*\nc.*\na.*\n$/);
  assert.match(stderr, /warning: a.config\.json: .*\n.*warning: b.log\.jsonl: line 2.*only up to there\n$/);
  await assertRefusal(['compare', 'b'], { cwd }, 'line 2');
});

test("a folder with no runs, or with only a damaged store of MLflow's, is refused", async () => {
  await assertRefusal(['compare', folderWith({ 'config.json': '{"epoch": 3}' })], {}, 'no run');
  await assertRefusal(['compare', folderWith({ 'mlflow.db': 'SQLite format 3\0\x10\0' })], {}, 'mlflow.db', 'SQLite');
});

test('a run that several paths lead to is listed once, under its own name', async () => {
  const root = sweepOf({ run: [{}, 1] });
  symlinkSync(join(root, 'run'), join(root, 'latest-run'), 'junction');
  assert.match((await compareJson(root)).map(({ run }: any) => run).join(), /^run.log\.csv$/);
  assert.is((await compareJson(root, join(root, 'latest-run'), join(root, 'run/log.csv'))).length, 1);
});

test('what a restart took back is not counted, also in a pipe', async () => {
  const [{ metrics }] = await compareJson(realRuns('purged'));
  assert.equal(metrics.loss, { count: 7, last: 3.5, min: 3.5, minStep: 6, max: 10, maxStep: 0 });
  const files = readdirSync(realRuns('purged')).sort();
  const input = Buffer.concat(files.map((name) => readFileSync(realRuns(`purged/${name}`))));
  assert.match((await runCommand(['summary', fileWith(input)])).stdout, /^7 entries/);
  assert.match((await runCommand(['summary', '-'], { input })).stdout, /^7 entries/);
  assert.is(JSON.parse((await runCommand(['summary', realRuns('purged'), '--json'])).stdout).loss.count, 7);
});

test('a direction that the name does not tell is asked for, and so is a metric where there are only settings', async () => {
  const cwd = folderWith({ 'a.csv': 'step,foo,lr\n1,1,1\n', 'b.csv': 'step,foo,lr\n1,2,1\n' });
  await assertRefusal(['compare', '.'], { cwd }, '"foo"', '--mode min or --mode max');
  await assertRefusal(['compare', '.', '--columns', 'lr'], { cwd }, '--best', '"lr"');
  assert.is((await compareJson(cwd, '--mode', 'max'))[0].run, 'b.csv');
});

test('tables of data are refused with the command that compares them, unless a metric is chosen', async () => {
  const cwd = folderWith({ 'old.csv': 'name,size,cost\na,1,5\nb,2,6\n', 'new.csv': 'name,size,cost\na,1,4\n' });
  await assertRefusal(['compare', 'old.csv', 'new.csv'], { cwd }, 'rxjs-metrics drift', '--best');
  await assertRefusal(['compare', '.'], { cwd }, 'rxjs-metrics drift');
  assert.is((await runCommand(['compare', 'old.csv', 'new.csv', '--best', 'cost'], { cwd })).status, 0);
});

test('a run with no metric is listed last, with the reason', async () => {
  const root = folderWith({ 'a/metrics.csv': 'step,loss\n', 'b/metrics.csv': 'step,loss\n1,2\n' });
  assert.match(
    await compare(root),
    /\na.metrics\.csv +- +- +-\n\na.metrics\.csv has no metric: its log has no values\n$/,
  );
  const [best, last] = await compareJson(root);
  assert.equal(
    [best.state, 'reason' in best, last.reason, last.metrics],
    ['unknown', false, 'its log has no values', {}],
  );
});

test('--baseline exits with status 2 if a run is worse by more than the tolerance, has diverged or lacks the metric', async () => {
  const logs = {
    main: 'step,val_loss,acc\n1,0.3,0.9\n',
    better: 'step,val_loss,acc\n1,0.2,0.5\n',
    worse: 'step,val_loss\n1,0.4\n',
    diverged: 'step,val_loss\n1,0.1\n2,nan\n',
    lacking: 'step,loss\n1,0.1\n',
  };
  const cwd = folderWith(Object.fromEntries(Object.entries(logs).map(([run, log]) => [`${run}/metrics.csv`, log])));
  async function check(run: string, ...flags: string[]) {
    const { status, stdout, stderr } = await runCommand(['compare', 'main', run, '--baseline', 'main', ...flags], {
      cwd,
    });
    assert.match(stdout, /^2 runs/);
    return `${status} ${stderr}`;
  }
  assert.is(await check('better'), '0 ');
  assert.is(await check('worse', '--tolerance', '0.1'), '0 ');
  assert.match(await check('worse', '--tolerance', '0.09'), /^2 .*worse.* by 0\.1: val_loss 0\.4 against 0\.3\n$/);
  assert.match(await check('better', '--best', 'acc'), /^2 .*by 0\.4/);
  assert.match(await check('diverged'), /^2 .*has diverged: val_loss at step 2/);
  assert.match(await check('lacking'), /^2 .*has no value of val_loss/);
  await assertRefusal(['compare', '.', '--baseline', 'old'], { cwd }, '--baseline', '"old"', 'main');
  await assertRefusal(['compare', 'main/metrics.csv', '--baseline', 'main'], { cwd }, 'another run');
  await assertRefusal(['compare', '.', '--tolerance', '1'], { cwd }, '--baseline');
});

test('summary prints one run of a file that holds several, by its name', async () => {
  const cwd = folderWith({ 'log.csv': 'fold,epoch,loss\n0,1,9\n0,2,8\n1,1,7\n' });
  await assertRefusal(['summary', 'log.csv'], { cwd }, '"fold=0", "fold=1"', '--run');
  assert.is(
    JSON.parse((await runCommand(['summary', 'log.csv', '--run', 'fold=1', '--json'], { cwd })).stdout).loss.mean,
    7,
  );
});

test('wide characters are aligned', async () => {
  const table = await compare(
    sweepOf({ a: [{ note: 'エラー' }, 1], b: [{ note: '👍🏽' }, 2], c: [{ note: 'plain' }, 3] }),
  );
  const notes = table
    .split('\n')
    .slice(3, 6)
    .map((line) => line.slice(11, -16));
  assert.equal(notes, ['エラー  ', '👍🏽      ', 'plain   ']);
});

test('long names and many parameters are cut to the width, and the table says what it left out', async () => {
  const paramsOf = (seed: number) => ({
    folder: `/data/${'x'.repeat(200)}/${seed}`,
    ...Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`param_${at}`, seed])),
  });
  const table = await compare(sweepOf({ [`${'long'.repeat(30)}-1`]: [paramsOf(1), 0.25], short: [paramsOf(2), 0.5] }));
  assert.ok(
    table.split('\n').every((line) => line.length <= 120),
    table,
  );
  assert.match(table, /\nlong\w*…\w*long-1 +1 .* 0\.25 +1 +0\.25\n/);
  const shown = table.match(/param_\d+/g)!.length;
  assert.match(table, `No room for ${31 - shown} more parameters; --csv`);
});

test('names and parameters stay text in the terminal and in CSV', async () => {
  const root = sweepOf({ '=run': [{ '@p': '\x1b[2J', step: -1 }, 1], b: [{ '@p': ' =1+1\n', step: -2 }, 2] });
  for (const flags of [[], ['--csv'], ['--json'], ['--group-by', '@p']]) {
    assert.not.match(await compare(root, ...flags), /[^\P{Cc}\n]/u);
  }
  const [header, first, second] = Papa.parse<string[]>(await compare(root, '--csv')).data;
  assert.equal(
    [header.slice(1, 3), first[0].slice(0, 5), first[2], second[1]],
    [["'@p", 'params/step'], "'=run", '-1', "' =1+1\\u000a"],
  );
});

test('--columns may be repeated, and takes a name with a comma in quotes', async () => {
  const root = folderWith({ 'log.csv': 'step,a,b,"c, d",e\n1,1,1,1,1\n' });
  const [{ metrics }] = await compareJson(root, '--mode', 'min', '--columns', 'a', '--columns', 'b,"c, d"');
  assert.equal(Object.keys(metrics), ['a', 'b', 'c, d']);
  await assertRefusal(['compare', root, '--columns', 'c, d'], {}, `--columns '"c, d"'`);
});

test('the folds of a table stay runs when --columns leaves their column out', async () => {
  const cwd = folderWith({ 'cv.csv': 'fold,epoch,val_loss\n0,1,.9\n0,2,.1\n1,1,1\n1,2,.9\n' });
  const { stdout } = await runCommand(['compare', 'cv.csv', '--columns', 'val_loss', '--json'], { cwd });
  const bests = JSON.parse(stdout).map(({ params, metrics }: any) => `${params.fold} ${metrics.val_loss.min}`);
  assert.equal(bests, ['0 0.1', '1 0.9']);
});

test("beside another trainer's runs, the table keeps the parameters that vary, and says what it could not rank", async () => {
  const defaults = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`default_${at}`, 1]));
  const table = await compare(
    folderWith({
      'a/config.json': JSON.stringify({ ...defaults, warmup: 1 }),
      'a/log.csv': 'step,val_loss\n1,1\n',
      'b/config.json': '{"warmup": 2}',
      'b/log.csv': 'step,eval_loss\n1,2\n',
    }),
    '--best',
    'val_loss',
  );
  assert.match(table, 'warmup');
  assert.match(table, '1 run with no val_loss could not be ranked; try --best eval_loss.');
});

test.run();
