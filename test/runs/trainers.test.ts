import { appendFileSync, cpSync, readFileSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { zipSync } from 'fflate';
import { readLog, readParams, type LogEntry } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { collect } from '../support/assertions.js';
import { assertRefusal } from '../support/command.js';
import { compared, fileBelow, folderWith, put, scalarRecord, trainerRuns, until } from '../support/logs.js';
import { seriesOfRuns } from '../support/runs.js';

const pointsOf = (entries: LogEntry[], name: string) =>
  entries.flatMap(({ step, metrics }) => (name in metrics ? `${step}:${metrics[name]}` : [])).join(' ');

async function readWarned(path: string) {
  const warnings: string[] = [];
  return { entries: await collect(readLog(path, { onWarning: (message) => warnings.push(message) })), warnings };
}

const expectedOf = (trainer: string) => JSON.parse(readFileSync(trainerRuns(`${trainer}.expected.json`), 'utf8'));

test('a folder of DVCLive is one run, whose metrics are named by their paths, with what only its summary has', async () => {
  const { rows } = await compared(trainerRuns('dvclive'));
  assert.equal(
    rows.map(({ params }) => params),
    [{ lr: 0.01 }, { lr: 0.1 }, { lr: 0.001 }],
  );
  assert.equal(Object.keys(rows[0].metrics).sort(), ['accuracy/val', 'loss/train', 'loss/val', 'test_accuracy']);
  const { entries, warnings } = await readWarned(trainerRuns('dvclive/lr-0.01/dvclive'));
  assert.equal(
    [pointsOf(entries, 'loss/val'), pointsOf(entries, 'test_accuracy'), warnings],
    ['0:1 1:0.25 2:0.5', '2:0.75', []],
  );
});

test("DVCLive's timestamps are times, and its folder is followed", async () => {
  const folder = folderWith({
    'plots/metrics/loss.tsv': 'timestamp\tstep\tloss\n1700000000000\t0\t2\n',
    'metrics.json': '{"loss": 2, "st',
  });
  const entries: LogEntry[] = [];
  const following = readLog(folder, { follow: true }).subscribe((entry) => entries.push(entry));
  try {
    await until(() => entries.length === 1);
    appendFileSync(join(folder, 'plots/metrics/loss.tsv'), '1700000000500\t1\tnan\n');
    await until(() => entries.length === 2);
    put(join(folder, 'metrics.json'), '{"loss": NaN, "f1": 0.5, "step": 1}');
    await until(() => entries.length === 3);
    assert.equal(entries, [
      { step: 0, time: 1700000000000, metrics: { loss: 2 } },
      { step: 1, time: 1700000000500, metrics: { loss: NaN } },
      { step: 1, metrics: { f1: 0.5 } },
    ]);
  } finally {
    following.unsubscribe();
  }
});

/** The files of a run, as Sacred's FileStorageObserver writes them. */
function sacredRun(id: number, status: string, lr: number, values: unknown[] | undefined, printed = '') {
  const json = (value: unknown) => JSON.stringify(value, null, 2);
  const reward = values && { steps: [...values.keys()], timestamps: values.map(() => '2024-03-01T10:00:00.5'), values };
  return {
    [`${id}/run.json`]: json({ command: 'main', experiment: { name: 'sweep' }, result: null, status }),
    [`${id}/config.json`]: json({ lr, seed: 7 }),
    [`${id}/cout.txt`]: printed,
    [`${id}/metrics.json`]: json({ reward }),
  };
}

test("Sacred's folders are runs with their states, and what one printed is its log only if it logged nothing", async () => {
  const printed = 'step 0 reward 2\nstep 1 reward 4\n';
  const { rows } = await compared(
    folderWith({
      ...sacredRun(1, 'COMPLETED', 0.1, [1, { 'py/object': 'numpy.float64', dtype: 'float64', value: 9 }], printed),
      ...sacredRun(2, 'RUNNING', 0.2, undefined, printed),
      ...sacredRun(3, 'FAILED', 0.3, undefined),
    }),
  );
  assert.equal(
    rows.map(({ run, params, state, metrics }) => [run, params.lr, state, metrics.reward?.max, metrics.reward?.count]),
    [
      ['1', 0.1, 'finished', 9, 2],
      ['2', 0.2, 'running', 4, 2],
      ['3', 0.3, 'failed', undefined, undefined],
    ],
  );
  const alone = await compared(folderWith({ 'a/metrics.json': '{"reward":{"steps":[0,1],"values":[1,9]}}' }));
  assert.is(alone.rows[0].metrics.reward.max, 9);
});

test("PyMARL's lists of steps, and the three copies of MMEngine's scalars, give one series each", async () => {
  const info = JSON.stringify({ return_mean: [1, 2], return_mean_T: [56, 99], loss: [3], loss_T: [70] }, null, 2);
  const scalars = '{"loss": 2, "iter": 5, "step": 5}\n';
  const folder = folderWith({
    ...sacredRun(1, 'COMPLETED', 0.1, undefined),
    '1/info.json': info,
    'mm/20230818_202715.log': 'Epoch(train) [1][5/5]  loss: 2.0\n',
    'mm/vis_data/20230818_202715.json': scalars,
    'mm/vis_data/scalars.json': scalars,
  });
  assert.equal(await seriesOfRuns(folder), {
    1: { lr: 0.1, seed: 7, return_mean: '56:1 99:2', loss: '70:3' },
    mm: { loss: '5:2' },
  });
});

test("Optuna's table has a run for each trial, and asks for the direction that it does not hold", async () => {
  await assertRefusal(['compare', trainerRuns('optuna')], {}, '--mode');
  const { rows } = await compared(trainerRuns('optuna'), '--mode', 'min');
  const complete = Object.entries<number[]>(expectedOf('optuna').values).sort(([, [a]], [, [b]]) => a - b);
  assert.equal(
    rows.slice(0, 4).map(({ params, metrics }) => [params.lr, metrics.value.min]),
    complete.map(([lr, [value]]) => [Number(lr), value]),
  );
  assert.equal(
    rows.slice(4).map(({ run, state, params }) => [run, state, params.optimizer]),
    [
      ['trial 1', 'finished', 'sgd'],
      ['trial 3', 'failed', 'adam'],
    ],
  );
  const pruned = folderWith({ 'a.csv': 'Number;Value;Params lr;State\n0;0,5;0,1;Complete\n1;0,25;0,2;Pruned\n' });
  assert.equal((await compared(pruned, '--mode', 'min')).rows[0].params, { lr: 0.1 });
});

test("Hugging Face's arguments are the parameters, without those that only say where the run is", async () => {
  const params = await readParams(trainerRuns('hugging-face/lr-0.01'));
  const { learning_rate, per_device_train_batch_size, lr_scheduler_type, eval_strategy, fp16, output_dir } = params;
  assert.equal(
    [learning_rate, per_device_train_batch_size, lr_scheduler_type, eval_strategy, fp16, output_dir],
    [0.01, 8, 'linear', 'epoch', false, undefined],
  );
  assert.is(
    (await readParams(trainerRuns('hugging-face/lr-0.01/checkpoint-30/trainer_state.json'))).learning_rate,
    0.01,
  );
  const { rows } = await compared(trainerRuns('hugging-face'), '--group-by', 'learning_rate');
  assert.equal([rows.length, rows[0].params], [3, { learning_rate: 0.01 }]);
});

const state = (losses: number[], more = {}) =>
  JSON.stringify(
    {
      global_step: 10 * losses.length,
      log_history: losses.map((loss, at) => ({ loss, eval_f1: 1 / (at + 1), step: 10 * (at + 1) })),
      ...more,
    },
    null,
    2,
  ) + '\n';

test('a pickle runs nothing, names the best metric, and may be only a pointer', async () => {
  const text = (value: string) => `X${String.fromCharCode(value.length)}\0\0\0${value}`;
  const call = `cos\nsystem\n${text('exit 1')}${text('b')}\x86R`;
  const pickled = `\x80\x02}(${text('metric_for_best_model')}${text('f1')}${text('hook')}${call}u.`;
  const bin = zipSync({ 'training_args/data.pkl': Buffer.from(pickled, 'latin1') });
  const folder = folderWith({ 'trainer_state.json': state([3, 2]), 'training_args.bin': bin });
  assert.equal(await readParams(folder), { metric_for_best_model: 'f1' });
  put(join(folder, 'training_args.bin'), 'version https://git-lfs.github.com/spec/v1\n');
  put(join(folder, 'trainer_state.json'), state([3, 2], { max_steps: 20, train_batch_size: 4 }));
  assert.equal(await readParams(folder), { max_steps: 20, train_batch_size: 4 });
  assert.is((await compared(folder)).rows[0].state, 'finished');
});

test('of the states in a folder, that of the newest training is read, whatever order a copy has left the times in', async () => {
  const lossesOf = async (states: Record<string, number[]>) => {
    const names = Object.keys(states).map((place) => `${place}trainer_state.json`);
    const folder = folderWith(
      Object.fromEntries(Object.values(states).map((losses, at) => [names[at], state(losses)])),
    );
    names.forEach((name, at) => utimesSync(join(folder, name), 1e9 + at, 1e9 + at));
    return pointsOf(await collect(readLog(folder)), 'loss');
  };
  assert.is(await lossesOf({ 'checkpoint-30/': [9, 8, 7], '': [9, 8, 7], 'checkpoint-10/': [5] }), '10:5');
  assert.is(await lossesOf({ 'checkpoint-30/': [9, 8, 7], 'checkpoint-20/': [9, 6] }), '10:9 20:6');
  assert.is(await lossesOf({ 'checkpoint-30/': [9, 8, 7], 'checkpoint-10/': [9] }), '10:9 20:8 30:7');
  assert.is(await lossesOf({ '': [9], 'checkpoint-30/': [9, 8, 7], 'checkpoint-20/': [9, 8] }), '10:9 20:8 30:7');
});

test('a trainer that went on past its last entry, or logged none, is said to have', async () => {
  const { warnings } = await readWarned(folderWith({ 'trainer_state.json': state([3], { global_step: 17 }) }));
  assert.match(warnings.join(), /to step 17.*at step 10/);
  const folder = folderWith({
    'a/trainer_state.json': state([3]),
    'b/trainer_state.json': state([], { global_step: 30 }),
  });
  const { rows, stderr } = await compared(folder);
  assert.match(JSON.stringify(rows[1]) + stderr, /30 steps.*logging_steps/);
});

test("MLflow's file store counts values without steps, orders late ones, and keeps names as text", async () => {
  const { rows } = await compared(trainerRuns('mlflow-files-features'));
  const lossOf = (name: string) => rows.find(({ run }) => run === name).metrics.loss;
  assert.equal([lossOf('3e-4').minStep, lossOf('3e-4').count, lossOf('0089').last, lossOf('0089').count], [1, 3, 1, 3]);
  const untagged = folderWith({ 'meta.yaml': 'run_name: 3e-4\nstatus: 3\n', 'metrics/loss': '1798431999000 1 0\n' });
  assert.is((await compared(untagged)).rows[0].run, '3e-4');
});

test('a line of MLflow that was cut off anywhere, and appended to, is left out with a warning', async () => {
  const [first, cut, appended, last] = [
    '1798431999000 4.5 0',
    '1798431999111 3.5 1',
    '1798431999999 2.5 1',
    '1798432000000 1.5 2',
  ];
  for (let length = 1; length <= cut.length; length++) {
    const content = `${first}\n${cut.slice(0, length)}${appended}\n${last}\n`;
    const { entries, warnings } = await readWarned(folderWith({ 'meta.yaml': '', 'metrics/loss': content }));
    assert.equal([pointsOf(entries, 'loss'), warnings.length], ['0:4.5 2:1.5', 1]);
  }
});

test('Weights & Biases has its summary, its own step metrics, and a config whose keys are replaced whole', async () => {
  const run = fileBelow(trainerRuns('wandb-features'), /run-summary\.wandb$/);
  const { entries } = await readWarned(run);
  assert.equal(
    ['loss', 'val/loss', 'lr', 'test_acc'].map((name) => pointsOf(entries, name)),
    ['0:4 2:3 4:2', '0:5 1:4 2:3', '100:1 200:0.5 300:0.25', '300:0.875'],
  );
  assert.equal(await readParams(run), { 'optimizer/name': 'adam', lr: 0.5 });
  assert.is(pointsOf(await collect(readLog(run, { step: '_step' })), 'val/loss'), '1:5 3:4 5:3');
});

test('sittings of Weights & Biases with one id, and a copy of one, are one run', async () => {
  const folder = folderWith();
  cpSync(trainerRuns('wandb-features/wandb'), folder, { recursive: true });
  cpSync(dirname(fileBelow(folder, /run-summary\.wandb$/)), join(folder, 'latest-run'), { recursive: true });
  const { rows } = await compared(folder, '--best', 'loss');
  assert.equal(
    rows.map(({ run, metrics }) => [run, metrics.loss.count]),
    [
      ['summary', 3],
      ['resumed', 5],
    ],
  );
});

test('the config.yaml of Weights & Biases gives the names that its page shows', async () => {
  const config =
    'wandb_version: 1\n_wandb:\n  value:\n    cli_version: 0.14.0\nlr:\n  desc: null\n  value: 0.5\nmodel:\n  value:\n    depth: 3\n';
  assert.equal(await readParams(folderWith({ 'config.yaml': config })), { lr: 0.5, 'model/depth': 3 });
  assert.equal(await readParams(folderWith({ 'config.yaml': 'clip:\n  value: 1\nlr: 2\n' })), {
    'clip/value': 1,
    lr: 2,
  });
});

test('what was made of an event file, and lies beside it, is passed over', async () => {
  const folder = folderWith({
    'x.tfevents': scalarRecord(1, 0.5),
    'x.tfevents.expected.json': '[{"step": 2, "loss": 0.1}]',
    'x.tfevents.csv': 'step,loss\n3,0.2\n',
  });
  assert.is(pointsOf(await collect(readLog(folder)), 'loss'), '1:0.5');
  const { rows } = await compared(folder);
  assert.equal([rows.length, rows[0].metrics.loss.count], [1, 1]);
});

test.run();
