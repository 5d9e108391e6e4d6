import { appendFileSync, readFileSync, renameSync, rmSync, symlinkSync, unlinkSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { SweepFollower } from '../../src/runs/disk/follow-runs.js';
import type { LogEntry } from '../../src/runs/log-entry.js';
import { Series, type Logger } from '../../src/runs/logger.js';
import { Sweep } from '../../src/runs/sweep.js';
import { fileBelow, folderWith, put, realRuns, scalarRecord, trainerState, until } from '../support/logs.js';

const followers: { close(): void }[] = [];
test.after.each(() => followers.splice(0).forEach((follower) => follower.close()));

/** Keeps the steps of a run's entries, as one series. */
class Steps {
  steps: number[] = [];
  private readonly series = new Series('loss', this);

  add({ step, epoch }: LogEntry, logger: Logger) {
    const position = logger.place(this.series, step, epoch);
    if (position !== undefined) this.steps.push(position);
  }

  cutFrom(step: number) {
    this.steps = this.steps.filter((kept) => kept < step);
  }
}

/** Follows the runs at the paths. `shows` waits until they are those given, each as its name and its steps. */
function watching(...paths: string[]) {
  const sweep = new Sweep(() => new Steps());
  followers.push(new SweepFollower(sweep, paths, {}, { onRun() {}, onFailure() {}, onWaiting() {} }));
  const runs = () => [...sweep.runs.values()];
  const spelled = () =>
    runs()
      .map(({ name, record }) => `${name.replaceAll(sep, '/')} ${record.steps}`.trim())
      .sort()
      .join('; ');
  const shows = (expected: string) =>
    until(
      () => spelled() === expected,
      () => `${expected}, with ${spelled()}`,
    );
  return { runs, shows };
}

test('a folder gives each of its runs once, new ones too, and nothing else', async () => {
  const state = trainerState([{ step: 1, loss: 1 }]);
  const root = folderWith({
    'board/events.out.tfevents.1': scalarRecord(1, 1),
    'board/events.out.tfevents.2': scalarRecord(2, 1),
    'deit/log.txt': '{"epoch": 0, "loss": 1}\n',
    'deit/config.json': '{\n  "epoch": 300,\n  "lr": 0.1\n}\n',
    'deit/notes.txt': 'Trained for 300 epochs\n',
    'hf/checkpoint-1/trainer_state.json': state,
    'hf/checkpoint-2/trainer_state.json': state,
    'rl/0.monitor.csv': '#{"t_start": 1}\nr,l,t\n1,2,3\n',
    'version_10/metrics.csv': 'step,loss\n1,1\n',
    'version_9/metrics.csv': 'step,loss\n1,1\n',
    'data.csv': 'width,height\n1,2\n',
    'slow.csv': 'epoch,lo',
    '.cache/metrics.csv': 'step,loss\n1,1\n',
  });
  symlinkSync(root, join(root, 'rl/loop'), 'junction');
  const { shows } = watching(root);
  await shows('board 1,2; deit/log.txt 0; hf 1; rl/0.monitor.csv 0; version_10/metrics.csv 1; version_9/metrics.csv 1');
  appendFileSync(join(root, 'slow.csv'), 'ss\n0,1\n');
  for (const folder of ['board', 'deit', 'hf', 'rl', 'version_9']) rmSync(join(root, folder), { recursive: true });
  put(join(root, 'version_11/metrics.csv'), 'step,loss\n1,1\n');
  await shows('slow.csv 0; version_10/metrics.csv 1; version_11/metrics.csv 1');
});

test('a folder that is one run has its own name, or its path beside other arguments', async () => {
  const run = folderWith({ 'events.out.tfevents.1': scalarRecord(1, 1) });
  await watching(run).shows(`${basename(run)} 1`);
  await watching(run, folderWith()).shows(`${run.replaceAll(sep, '/')} 1`);
});

test('iterations that start over in each epoch run on, and go back only for a restart', async () => {
  const rowsOf = (...rows: [string, number, number][]) =>
    rows.map(([mode, epoch, iter]) => `${JSON.stringify({ mode, epoch, iter, loss: 1 })}\n`).join('');
  const first = rowsOf(['train', 1, 50], ['train', 1, 100], ['val', 1, 7]);
  const root = folderWith({ 'a.jsonl': first + rowsOf(['train', 2, 50], ['train', 2, 100], ['val', 2, 7]) });
  const { shows } = watching(root);
  await shows('a.jsonl 50,100,100,150,200,200');
  appendFileSync(join(root, 'a.jsonl'), rowsOf(['train', 2, 50]));
  await shows('a.jsonl 50,100,100,150');
});

const eventsAt = (step: number) => scalarRecord(step, 1);

test('a new run that latest-run is pointed at appears once, under its own name', async () => {
  const root = folderWith({ 'run-1/events.out.tfevents.1': eventsAt(1) });
  const link = join(root, 'latest-run');
  symlinkSync(join(root, 'run-1'), link, 'junction');
  const [all, latest] = [watching(root), watching(link)];
  await all.shows('run-1 1');
  await latest.shows('latest-run 1');
  put(join(root, 'run-2/events.out.tfevents.1'), eventsAt(2));
  unlinkSync(link);
  symlinkSync(join(root, 'run-2'), link, 'junction');
  await all.shows('run-1 1; run-2 2');
  await latest.shows('latest-run 2');
});

// Windows does not rename a folder with an open file in it.
if (process.platform !== 'win32') {
  test('a renamed run has its new name, and one that is made in the place of another has none of its steps', async () => {
    const root = folderWith({ 'a/log.csv': 'step,x\n1,1\n', 'b/events.out.tfevents.1': eventsAt(1) });
    const { shows } = watching(root);
    await shows('a/log.csv 1; b 1');
    for (const name of ['a', 'b']) renameSync(join(root, name), join(root, `${name}-best`));
    appendFileSync(join(root, 'a-best/log.csv'), '2,1\n');
    appendFileSync(join(root, 'b-best/events.out.tfevents.1'), eventsAt(2));
    await shows('a-best/log.csv 1,2; b-best 1,2');
    for (const name of ['a-best', 'b-best']) rmSync(join(root, name), { recursive: true });
    put(join(root, 'a-best/log.csv'), 'step,x\n6,1\n');
    put(join(root, 'b-best/events.out.tfevents.2'), eventsAt(7));
    await shows('a-best/log.csv 6; b-best 7');
  });
}

test('a file that two paths name is one run', async () => {
  const root = folderWith({ 'log.csv': 'step,x\n1,1\n' });
  const { runs } = watching(join(root, 'log.csv'), `${root}${sep}.${sep}log.csv`, root);
  put(join(root, 'z.csv'), 'step,x\n2,1\n');
  await until(() => runs().some(({ record }) => record.steps.includes(2)));
  assert.equal(
    runs()
      .map(({ name }) => basename(name))
      .sort(),
    ['log.csv', 'z.csv'],
  );
});

test('a log that failed says why, and is read on once it is corrected', async () => {
  const root = folderWith({ 'log.jsonl': '{"step":1,"x":1}\n{nonsense\n{"step":3,"x":1}\n' });
  const { runs, shows } = watching(root);
  await until(() => runs()[0]?.error);
  assert.match(runs()[0].error!.message, /log\.jsonl: line 2/);
  put(join(root, 'log.jsonl'), '{"step":1,"x":1}\n{"step":2,"x":1}\n{"step":3,"x":1}\n');
  await shows('log.jsonl 1,2,3');
  await until(() => !runs()[0].error);
});

test("a run's state follows its parameters and its tracker, whose name may come late", async () => {
  const bytes = readFileSync(fileBelow(realRuns('features'), /\.wandb$/));
  const root = folderWith({
    'm/meta.yaml': 'run_name: first\nstatus: 1\n',
    'm/metrics/x': '1700000000000 1 5\n',
    'w/run-a.wandb': bytes.subarray(0, 7),
  });
  const { runs, shows } = watching(root);
  await shows('first 5; w');
  assert.is(runs()[0].state, 'running');
  put(join(root, 'm/params/lr'), '0.5');
  put(join(root, 'm/meta.yaml'), 'run_name: first\nstatus: 3\n');
  appendFileSync(join(root, 'w/run-a.wandb'), bytes.subarray(7));
  await shows('features 0,1; first 5');
  const states = () =>
    runs()
      .map(({ state, params }) => [state, params.lr ?? params.late])
      .join(' ');
  await until(() => states() === 'finished,0.5 failed,7', states);
});

test('a log that is written anew loses the rows that it no longer has', async () => {
  const root = folderWith({ 'log.csv': 'step,x\n1,1\n2,1\n8,1\n9,1\n' });
  const { shows } = watching(root);
  await shows('log.csv 1,2,8,9');
  put(join(root, 'log.csv'), 'step,x\n5,2\n');
  await shows('log.csv 5');
  appendFileSync(join(root, 'log.csv'), '6,2\n');
  await shows('log.csv 5,6');
  put(join(root, 'log.csv'), 'step,x\n5,2\n');
  await shows('log.csv 5');
});

test('runs are told apart and joined as the rows and the files that show it come', async () => {
  const root = folderWith({
    'folds.csv': 'fold,epoch,loss\n0,1,1\n0,2,1\n',
    'logs/version_0/metrics.csv': 'epoch,step,loss\n0,9,1\n1,19,1\n',
    'logs/version_1/metrics.csv': '',
    'job/events.out.tfevents.1': eventsAt(1),
  });
  const { shows } = watching(root);
  await shows('folds.csv 1,2; job 1; logs/version_0/metrics.csv 9,19; logs/version_1/metrics.csv');
  appendFileSync(join(root, 'folds.csv'), '1,1,1\n');
  appendFileSync(join(root, 'logs/version_1/metrics.csv'), 'epoch,step,loss\n2,29,1\n');
  put(join(root, 'job/results.csv'), 'step,loss\n1,1\n2,1\n');
  await shows('fold=0 1,2; fold=1 1; job 1,2; logs/version_0/metrics.csv 9,19,29');
  rmSync(join(root, 'logs/version_1'), { recursive: true });
  await shows('fold=0 1,2; fold=1 1; job 1,2; logs/version_0/metrics.csv 9,19');
});

test.run();
