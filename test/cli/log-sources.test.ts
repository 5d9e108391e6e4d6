import { appendFileSync, readFileSync, renameSync, rmSync, symlinkSync, unlinkSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { firstValueFrom, mergeMap, Subscription, take } from 'rxjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { watchRuns, type WatchedState } from '../../src/cli/watch/log-sources.js';
import { collect } from '../support/assertions.js';
import { fileBelow, fileWith, folderWith, put, realRuns, scalarRecord, trainerState, until } from '../support/logs.js';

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
  const names: string[] = [];
  const subscription = watchRuns([root], {}).subscribe(({ name }) => names.push(name.replaceAll(sep, '/')));
  try {
    await until(() => names.length >= 6);
    assert.equal(names.splice(0), [
      'board',
      'deit/log.txt',
      'hf',
      'rl/0.monitor.csv',
      'version_9/metrics.csv',
      'version_10/metrics.csv',
    ]);
    appendFileSync(join(root, 'slow.csv'), 'ss\n0,1\n');
    put(join(root, 'version_11/metrics.csv'), 'step,loss\n1,1\n');
    await until(() => names.length >= 2);
    assert.equal(names.sort(), ['slow.csv', 'version_11/metrics.csv']);
  } finally {
    subscription.unsubscribe();
  }
});

test('a folder that is one run has its own name, or its path beside other arguments', async () => {
  const run = folderWith({ 'events.out.tfevents.1': scalarRecord(1, 1) });
  assert.is((await firstValueFrom(watchRuns([run], {}))).name, basename(run));
  assert.is((await firstValueFrom(watchRuns([run], {}, false))).name, run);
});

test('iterations that start over in each epoch run on, and go back only for a restart', async () => {
  const rows = [
    ['train', 1, 50],
    ['train', 1, 100],
    ['val', 1, 7],
    ['train', 2, 50],
    ['train', 2, 100],
    ['val', 2, 7],
    ['train', 2, 50],
  ];
  const log = fileWith(
    rows.map(([mode, epoch, iter]) => `${JSON.stringify({ mode, epoch, iter, loss: 1 })}\n`).join(''),
  );
  const entries = await collect(
    watchRuns([log], {}).pipe(
      mergeMap(({ stream$ }) => stream$),
      take(rows.length),
    ),
  );
  assert.equal(
    entries.map(({ step }) => step),
    [50, 100, 100, 150, 200, 200, 150],
  );
});

let subscriptions = new Subscription();
test.after.each(() => {
  subscriptions.unsubscribe();
  subscriptions = new Subscription();
});

/** Follows the runs at the paths, and keeps what each has given so far. */
function watching(...paths: string[]) {
  const runs: { name: string; steps: number[]; state?: WatchedState; isGone: boolean }[] = [];
  const subscription = watchRuns(paths, {}).subscribe(({ name, stream$, state$ }) => {
    const run: (typeof runs)[number] = { name: name.replaceAll(sep, '/'), steps: [], isGone: false };
    runs.push(run);
    subscriptions.add(stream$.subscribe(({ step }) => run.steps.push(step)));
    subscriptions.add(state$.subscribe({ next: (state) => (run.state = state), complete: () => (run.isGone = true) }));
  });
  subscriptions.add(subscription);
  const spelled = () => runs.map(({ name, steps }) => `${name} ${steps}`).join('; ');
  return {
    runs,
    shows: (expected: string) =>
      until(
        () => spelled() === expected,
        () => `${expected}, with ${spelled()}`,
      ),
  };
}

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
  await latest.shows('latest-run 1; run-2 2');
});

// Windows does not rename a folder with an open file in it.
if (process.platform !== 'win32') {
  test('a renamed run goes on as the same run, and a removed one ends and frees its name', async () => {
    const root = folderWith({ 'a/log.csv': 'step,x\n1,1\n', 'b/events.out.tfevents.1': eventsAt(1) });
    const { runs, shows } = watching(root);
    await shows('a/log.csv 1; b 1');
    for (const name of ['a', 'b']) renameSync(join(root, name), join(root, `${name}-best`));
    appendFileSync(join(root, 'a-best/log.csv'), '2,1\n');
    appendFileSync(join(root, 'b-best/events.out.tfevents.1'), eventsAt(2));
    await shows('a/log.csv 1,2; b 1,2');
    rmSync(join(root, 'b-best'), { recursive: true });
    await until(() => runs[1].isGone);
    put(join(root, 'b/events.out.tfevents.1'), eventsAt(7));
    await shows('a/log.csv 1,2; b 1,2; b 7');
    assert.not.ok(runs[0].isGone);
  });
}

test('a file that two paths name is one run', async () => {
  const root = folderWith({ 'log.csv': 'step,x\n1,1\n' });
  const { runs } = watching(join(root, 'log.csv'), `${root}${sep}.${sep}log.csv`, root);
  put(join(root, 'z.csv'), 'step,x\n2,1\n');
  await until(() => runs.some(({ steps }) => steps.includes(2)));
  assert.equal(runs.map(({ name }) => basename(name)).sort(), ['log.csv', 'z.csv']);
});

test('a log that failed says why, and is read on once it is corrected', async () => {
  const root = folderWith({ 'log.jsonl': '{"step":1,"x":1}\nnonsense\n{"step":3,"x":1}\n' });
  const { runs, shows } = watching(root);
  await until(() => runs[0]?.state?.error);
  assert.match(runs[0].state!.error!.message, /log\.jsonl: line 2/);
  put(join(root, 'log.jsonl'), '{"step":1,"x":1}\n{"step":2,"x":1}\n{"step":3,"x":1}\n');
  await shows('log.jsonl 1,2,3');
  await until(() => !runs[0].state!.error);
});

test("a run's state follows its parameters and its tracker, whose name is waited for", async () => {
  const bytes = readFileSync(fileBelow(realRuns('features'), /\.wandb$/));
  const root = folderWith({
    'm/meta.yaml': 'run_name: first\nstatus: 1\n',
    'm/metrics/x': '1700000000000 1 5\n',
    'w/run-a.wandb': bytes.subarray(0, 7),
  });
  const { runs, shows } = watching(root);
  await shows('first 5');
  assert.is(runs[0].state!.status, 'running');
  put(join(root, 'm/params/lr'), '0.5');
  put(join(root, 'm/meta.yaml'), 'run_name: first\nstatus: 3\n');
  appendFileSync(join(root, 'w/run-a.wandb'), bytes.subarray(7));
  await shows('first 5; features 0,1');
  const states = () => runs.map(({ state }) => [state!.status, state!.params.lr ?? state!.params.late]).join(' ');
  await until(() => states() === 'finished,0.5 failed,7', states);
});

test.run();
