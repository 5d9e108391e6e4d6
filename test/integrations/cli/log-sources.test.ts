import { appendFileSync, symlinkSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { firstValueFrom, mergeMap, take } from 'rxjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { watchRuns } from '../../../integrations/cli/watch/log-sources.js';
import { collect } from '../../support/assertions.js';
import { fileWith, folderWith, put, scalarRecord, trainerState, until } from '../../support/logs.js';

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

test.run();
