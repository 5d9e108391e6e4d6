import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lastValueFrom, of } from 'rxjs';
import { writeLog, writeTensorBoard } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fileBelow, fileWith, folderWith, put, scalarRecord, trainerRuns, trainerState } from '../support/logs.js';
import { seriesOfRuns } from '../support/runs.js';

const runsIn = (files: Parameters<typeof folderWith>[0]) => seriesOfRuns(folderWith(files));
const runsOfTable = (text: string) => runsIn({ 'log.csv': text });

test('a rerun in the same folder has only its own values, beside its parameters', async () => {
  const root = folderWith();
  const train = async (lr: number, ...losses: number[]) => {
    put(join(root, 'config.json'), JSON.stringify({ lr }));
    const entries = losses.map((loss, step) => ({ step, loss }));
    await lastValueFrom(of(...entries).pipe(writeLog(join(root, 'log.jsonl')), writeTensorBoard(join(root, 'board'))));
  };
  await train(0.2, 4, 2, 1);
  await train(0.0001, 4, 3.5);
  assert.equal(await seriesOfRuns(root), {
    'log.jsonl': { lr: 0.0001, loss: '0:4 1:3.5' },
    board: { loss: '0:4 1:3.5' },
  });
});

test('a resume replaces what it went back over, in every metric', async () => {
  const log = 'step,loss,val_loss\n299,5,6\n309,4,\n399,2,3\n499,1,1\n309,4.5,\n349,3,\n';
  assert.equal(await runsOfTable(log), { 'log.csv': { loss: '299:5 309:4.5 349:3', val_loss: '299:6' } });
});

test('rows that were appended twice count once', async () => {
  assert.equal(await runsOfTable('step,loss\n1,9\n2,6\nstep,loss\n1,9\n2,6\n3,4\n'), {
    'log.csv': { loss: '1:9 2:6 3:4' },
  });
});

test('a log whose rows are out of order gets a warning that says how many it lost', async () => {
  const warnings: string[] = [];
  await seriesOfRuns(fileWith('step,loss\n5,1\n4,2\n3,3\n2,4\n1,5\n'), { onWarning: (text) => warnings.push(text) });
  assert.match(warnings.join(), /goes back 4 times.* 4 entries.*sort the rows/);
});

const twoFolds = (name: string, [a, b]: unknown[]) => ({
  [`${name}=${a}`]: { [name]: a, val_loss: '1:0.9 2:0.1' },
  [`${name}=${b}`]: { [name]: b, val_loss: '1:1 2:0.9' },
});

for (const [name, values] of Object.entries({
  fold: [0, 1],
  model: ['cnn', 'mlp'],
  lr: [0.1, 0.01],
  net: ['a', 'b'],
})) {
  test(`a column "${name}" that tells series apart makes runs, whether their rows are in blocks or take turns`, async () => {
    const [a, b] = values;
    const rows = [`${a},1,.9`, `${a},2,.1`, `${b},1,1`, `${b},2,.9`];
    for (const order of [rows, [rows[0], rows[2], rows[1], rows[3]]]) {
      assert.equal(await runsOfTable(`${name},epoch,val_loss\n${order.join('\n')}\n`), twoFolds(name, values));
    }
  });
}

test('so do a setting of any name, two columns together, JSON Lines, the long form and a table with no steps', async () => {
  assert.equal(await runsOfTable('k,epoch,val_loss\n3,1,.9\n3,2,.1\n5,1,1\n5,2,.9\n'), twoFolds('k', [3, 5]));
  assert.equal(await runsOfTable('seed,val_loss\n7,.9\n8,1\n7,.1\n'), {
    'seed=7': { seed: 7, val_loss: '0:0.9 1:0.1' },
    'seed=8': { seed: 8, val_loss: '0:1' },
  });
  const long = 'seed,step,metric,value\n1,1,val_loss,.9\n2,1,val_loss,1\n1,2,val_loss,.1\n2,2,val_loss,.9\n';
  assert.equal(await runsOfTable(long), twoFolds('seed', [1, 2]));
  const lines = [
    ['a', 1, 0.9],
    ['a', 2, 0.1],
    ['b', 1, 1],
    ['b', 2, 0.9],
  ].map(([model, step, val_loss]) => JSON.stringify({ model, step, val_loss }));
  assert.equal(await runsIn({ 'log.jsonl': lines.join('\n') }), twoFolds('model', ['a', 'b']));
  const grid = [0.1, 0.01].flatMap((lr) =>
    [1, 2].flatMap((seed) => [1, 2].map((epoch) => `${lr},${seed},${epoch},${seed}\n`)),
  );
  const runs = await runsOfTable(`lr,seed,epoch,loss\n${grid.join('')}`);
  assert.equal(Object.keys(runs), ['lr=0.1 seed=1', 'lr=0.1 seed=2', 'lr=0.01 seed=1', 'lr=0.01 seed=2']);
  assert.equal(runs['lr=0.01 seed=2'], { lr: 0.01, seed: 2, loss: '1:2 2:2' });
});

test('folds that a trainer prints are runs, whether each line names its fold or a heading does', async () => {
  const epochs = (start: string, ...losses: number[]) =>
    losses.map((loss, at) => `${start}epoch ${at + 1} val_loss ${loss}\n`).join('');
  const inLines = epochs('fold 1 ', 0.9, 0.1) + epochs('fold 2 ', 1, 0.9);
  const headed = `5-fold 2\n== Fold 1/2 ==\n${epochs('', 0.9, 0.1)}INFO Fold 2 of 2\n${epochs('', 1, 0.9)}`;
  for (const text of [inLines, headed]) assert.equal(await runsIn({ 'train.log': text }), twoFolds('fold', [1, 2]));
});

test('a schedule, a counter of batches, a time and a setting that changed at a resume make no runs', async () => {
  const logs = [
    'epoch,lr,loss\n0,.1,4\n0,.2,3\n1,.3,2\n1,.4,1\n',
    'epoch,lr,loss\n0,.1,4\n0,.2,3\n',
    'epoch,batch,loss\n0,0,4\n0,1,3\n1,0,2\n1,1,1\n',
    'epoch,at,loss\n0,2024-01-01 10:00,4\n0,2024-01-01 10:01,3\n1,2024-01-01 10:02,2\n',
    'step,lr,loss\n1,.1,4\n2,.1,3\n3,.1,9\n2,.01,2\n',
    'step,seed,reward\n1,11,4\n2,12,3\n',
    'step,seed,reward\n1,11,1\n2,12,2\n3,13,3\n2,14,3\n',
    'step,loss,param_norm\n1,3,10.1\n2,2,10.2\n2,1,10.3\n',
    'epoch,loss,params/dense/std\n1,3,.1\n1,2,.2\n2,1,.3\n',
    'step 1 loss 3 optimizer 0.12\nstep 2 loss 2 optimizer 0.13\nstep 1 loss 1 optimizer 0.11\n',
    'loss,param_norm\n3,10.1\n2,10.2\n',
    'step,loss,params/gate\n1,3,.1\n2,2,.2\n3,1,.3\n2,1,.4\n',
    'step 1 loss 3 param_norm 10.1\nstep 2 loss 2 param_norm 10.2\nstep 1 loss 1 param_norm 10.3\n',
  ];
  for (const log of logs) assert.equal(Object.keys(await runsOfTable(log)), ['log.csv'], log);
  // A row for each seed, with the epoch that it stopped at.
  assert.is(Object.keys(await runsOfTable('seed,epoch,val_loss\n1,5,.3\n2,8,.2\n3,12,.4\n4,6,.5\n')).length, 4);
});

test('a column that says train or val makes phases of one run', async () => {
  assert.equal(await runsOfTable('epoch,data,loss\n1,train,4\n1,val,5\n2,train,2\n2,val,3\n'), {
    'log.csv': { 'train/loss': '1:4 2:2', 'val/loss': '1:5 2:3' },
  });
});

test('the logs of one folder are one run, which has each metric from the log with the most digits', async () => {
  const events = Buffer.concat([scalarRecord(1, 0.1), scalarRecord(2, 0.25)]);
  const runs = await runsIn({
    'yolo/events.out.tfevents.1': events,
    'yolo/results.csv': 'epoch,loss,acc\n1,0.1,0.5\n2,0.25,0.75\n',
    'split/train.csv': 'epoch,loss\n1,4\n',
    'split/val.csv': 'epoch,loss\n1,5\n',
    'keras/train/events.out.tfevents.1': scalarRecord(1, 4),
    'keras/validation/events.out.tfevents.1': scalarRecord(1, 5),
    'flat/a.csv': 'step,loss\n1,1\n',
    'flat/a.log': 'started\n',
    'flat/results.csv': 'step,loss\n1,2\n',
  });
  assert.equal(runs, {
    yolo: { loss: '1:0.1 2:0.25', acc: '1:0.5 2:0.75' },
    'split/train.csv': { loss: '1:4', 'val/loss': '1:5' },
    keras: { 'train/loss': '1:4', 'validation/loss': '1:5' },
    'flat/a.csv': { loss: '1:1' },
    'flat/results.csv': { loss: '1:2' },
  });
});

test("the output of a folder's only job of Slurm is of the run that it logged there", async () => {
  const printed = 'epoch 1 loss 0.12 acc 0.5\nepoch 2 loss 0.06 acc 0.75\n';
  assert.equal(await runsIn({ 'metrics.csv': 'epoch,loss\n1,0.125\n2,0.0625\n', 'slurm-71.out': printed }), {
    'metrics.csv': { loss: '1:0.125 2:0.0625', acc: '1:0.5 2:0.75' },
  });
});

test("a Trainer's event files are of its run, sitting after sitting, and other folders named runs are not", async () => {
  const runs = await runsIn({
    'out/checkpoint-2/trainer_state.json': trainerState([{ step: 2, eval_loss: 3 }]),
    'out/runs/Nov30_host/events.out.tfevents.1': scalarRecord(1, 4),
    'out/runs/Dec01_host/events.out.tfevents.2': scalarRecord(2, 2),
    'runs/Dec02_host/events.out.tfevents.3': scalarRecord(1, 7),
  });
  assert.equal(runs, { out: { max_steps: 9, eval_loss: '2:3', loss: '1:4 2:2' }, 'runs/Dec02_host': { loss: '1:7' } });
});

test('each of five calls of add_hparams is a run, and a single one with a name is a part of its writer', async () => {
  const trials = Object.values<any>(await seriesOfRuns(trainerRuns('add-hparams/five')));
  assert.equal(trials.map((run) => `${run.lr} ${run['hparam/accuracy']}`).sort(), [
    '0.125 0:0.5',
    '0.25 0:0.625',
    '0.375 0:0.875',
    '0.5 0:0.75',
    '0.625 0:0.25',
  ]);
  const { named, ...others } = await seriesOfRuns(trainerRuns('add-hparams/named'));
  assert.equal([named.lr, named['hparam/accuracy'], 'loss' in named, others], [0.5, '0:0.75', true, {}]);
});

test("a result that add_hparams writes into the run's own folder is no restart", async () => {
  const root = folderWith();
  await lastValueFrom(of({ 'hparam/accuracy': 0.25 }, { 'hparam/accuracy': 0.75 }).pipe(writeTensorBoard(root)));
  cpSync(fileBelow(trainerRuns('add-hparams/named/hp'), /tfevents/), join(root, 'events.out.tfevents.9'));
  assert.equal(Object.values(await seriesOfRuns(root)), [{ lr: 0.5, 'hparam/accuracy': '0:0.25 1:0.75' }]);
});

for (const name of ['lightning-default', 'lightning-csv', 'lightning-both']) {
  test(`${name}: a resumed version and a second logger are of one run, with the values that Lightning had`, async () => {
    const { metric, values } = JSON.parse(readFileSync(trainerRuns(`${name}.expected.json`), 'utf8'));
    const runs = Object.values<any>(await seriesOfRuns(trainerRuns(name)));
    const valuesOf = (points: string) => points.split(' ').map((point) => Number(point.split(':')[1]));
    assert.is(runs.length, 3);
    assert.equal(Object.fromEntries(runs.map((run) => [run.lr, valuesOf(run[metric])])), values);
    assert.not.ok(runs.some((run) => 'hp_metric' in run));
  });
}

test('a version is a run of its own if it starts afresh, has other parameters, or starts far beyond the last', async () => {
  const countWith = async (rows: string, params = 'lr: 1\n') => {
    const runs = await runsIn({
      'version_0/metrics.csv': 'epoch,step,loss\n0,9,4\n1,19,3\n2,29,2\n',
      'version_0/hparams.yaml': 'lr: 1\n',
      'version_1/metrics.csv': `epoch,step,loss\n${rows}`,
      'version_1/hparams.yaml': params,
    });
    return Object.keys(runs).length;
  };
  assert.equal([await countWith('3,39,1\n'), await countWith('1,19,1\n')], [1, 1]);
  assert.equal([await countWith('0,9,4\n'), await countWith('0,19,1\n'), await countWith('50,509,1\n')], [2, 2, 2]);
  assert.is(await countWith('3,39,1\n', 'lr: 2\n'), 2);
});

test('two sittings of Weights & Biases with one id are one run, also beside a copy of latest-run', async () => {
  const root = folderWith();
  cpSync(trainerRuns('wandb-features/wandb'), root, { recursive: true });
  const runs = await seriesOfRuns(root);
  assert.equal(Object.keys(runs), ['summary', 'resumed']);
  assert.is(runs.resumed.loss, '0:8 1:7 2:6 3:5 4:4');
  cpSync(join(root, 'offline-run-20261229_170802-resumed'), join(root, 'latest-run'), { recursive: true });
  assert.equal(await seriesOfRuns(root), runs);
});

test('a run with no values is listed, unless its log is only that of the job above the runs', async () => {
  const runs = await runsIn({
    'header/seed-1.csv': 'epoch,loss\n',
    'empty/metrics.csv': '',
    'quiet/train.log': 'Loading data\n',
    'job/train.log': 'Loading data\n',
    'job/board/events.out.tfevents.1': scalarRecord(1, 1),
    'data/train.csv': 'width,height\n1,2\n',
    'data/catalog.csv': 'item,cost\n1,2\n',
  });
  assert.equal(Object.keys(runs), ['empty/metrics.csv', 'header/seed-1.csv', 'job/board', 'quiet/train.log']);
});

test('a file with no values is a run if only a number tells its name from that of a log, unless that is a rank', async () => {
  const log = 'epoch 1 loss 0.5\nepoch 2 loss 0.25\n';
  const runs = await runsIn({
    'jobs/slurm-1.out': log,
    'jobs/slurm-2.out': 'RuntimeError: CUDA out of memory\n',
    'jobs/slurm-3.out': '',
    'jobs/notes-1.txt': 'To do\n',
    'ranks/rank0.out': log,
    'ranks/rank1.out': 'Ready\n',
  });
  assert.equal(Object.keys(runs), ['jobs/slurm-1.out', 'jobs/slurm-2.out', 'jobs/slurm-3.out', 'ranks/rank0.out']);
});

test.run();
