import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readLog, readParams, type LogEntry } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { logStream } from '../../src/runs/disk/log-stream.js';
import { assertFails, collect } from '../support/assertions.js';
import { assertRefusal, runCommand } from '../support/command.js';
import { compared, fileWith, folderWith, trainerRuns, until } from '../support/logs.js';

const sqlite: any = process.getBuiltinModule?.('node:sqlite');
const SWEEP = trainerRuns('mlflow-sqlite/mlflow.db');
const FEATURES = trainerRuns('mlflow-sqlite-features/mlflow.db');

const pointsOf = (entries: LogEntry[], name: string) =>
  entries.flatMap(({ step, metrics }) => (name in metrics ? `${step}:${metrics[name]}` : [])).join(' ');

/** A copy of the sweep's store, and a connection that writes to it as MLflow does. */
function liveStore(journal: 'delete' | 'wal') {
  const path = join(folderWith(), 'mlflow.db');
  copyFileSync(SWEEP, path);
  const writer = new sqlite.DatabaseSync(path);
  writer.exec(`pragma busy_timeout = 5000; pragma journal_mode = ${journal}`);
  let time = 2e12;
  return {
    path,
    writer,
    start: (id: string) =>
      writer
        .prepare(
          "insert into runs (run_uuid, name, status, start_time, lifecycle_stage, experiment_id) values (?, ?, 'RUNNING', ?, 'active', 0)",
        )
        .run(id, id, time++),
    log: (id: string, step: number, value: number) =>
      writer
        .prepare("insert into metrics (key, value, timestamp, run_uuid, step) values ('loss', ?, ?, ?, ?)")
        .run(value, time++, id, step),
  };
}

if (!sqlite) {
  test('a Node without SQLite says so, with its version and the one that is needed', async () => {
    const facts = ['mlflow.db', 'Node 22.13', `Node ${process.versions.node}`];
    await assertFails(readLog(SWEEP, { run: 'fast' }), 'FormatError', ...facts);
    await assertFails(readLog(SWEEP, { run: 'fast', follow: true }), 'FormatError', ...facts);
    await assertFails(readParams(SWEEP, { run: 'fast' }), 'FormatError', ...facts);
    await assertRefusal(['compare', trainerRuns('mlflow-sqlite')], {}, ...facts);
  });
} else {
  test('a store gives the runs that MLflow lists, and not its deleted runs or its artifacts', async () => {
    const { values } = JSON.parse(readFileSync(trainerRuns('mlflow-sqlite.expected.json'), 'utf8'));
    const before = readFileSync(SWEEP);
    const { rows, stderr } = await compared(trainerRuns('mlflow-sqlite'));
    assert.equal([rows.map(({ run }) => run), stderr], [['0089', 'fast', '3e-4'], '']);
    for (const { run, params, state } of rows) {
      assert.equal([params, state], [{ lr: params.lr, amp: true, 'model/name': 'mlp' }, 'finished']);
      assert.equal(await readParams(SWEEP, { run }), params);
      const entries = await collect(readLog(SWEEP, { run }));
      assert.is(
        pointsOf(entries, 'val_loss'),
        values[params.lr].map((value: number, step: number) => `${step}:${value}`).join(' '),
      );
      assert.equal(Object.keys(entries[0]), ['step', 'time', 'metrics']);
    }
    assert.ok(readFileSync(SWEEP).equals(before));
  });

  test('values without steps are counted, late ones are put in order, and NaN and the infinities come back', async () => {
    const expected = {
      '3e-4': '0:4 1:2 2:3',
      '0089': '0:5 1:3 2:1',
      failed: '0:0.5 1:Infinity 2:-Infinity 3:NaN',
      parent: '',
    };
    for (const [run, points] of Object.entries(expected)) {
      assert.is(pointsOf(await collect(readLog(FEATURES, { run })), 'loss'), points);
    }
    const { rows } = await compared(FEATURES);
    assert.equal([rows.length, rows.find(({ run }) => run === 'failed').state], [5, 'failed']);
  });

  test('readLog asks which run, and the answer may be a name or an id', async () => {
    await assertFails(readLog(SWEEP), 'FormatError', 'got 3', 'option run', '"fast"');
    await assertFails(readParams(SWEEP, { run: 'deleted' }), 'FormatError', 'got 0', '"fast"');
    const { path, writer, start, log } = liveStore('delete');
    start('again');
    log('again', 7, 1);
    writer.exec("update runs set name = 'fast' where name = 'again'");
    await assertFails(readLog(path, { run: 'fast' }), 'FormatError', 'got 2', '"again"');
    assert.is(pointsOf(await collect(readLog(path, { run: 'again' })), 'loss'), '7:1');
  });

  test('a run of more values than one query gives is read whole, and a restart replaces what it went over', async () => {
    const { path, writer, start, log } = liveStore('delete');
    start('long');
    writer.exec('begin');
    for (let step = 0; step < 25_000; step++) log('long', step, 30_000 - step);
    log('long', 20_000, 9000);
    writer.exec('commit');
    const { rows } = await compared(path, '--best', 'loss');
    const { count, min, last } = rows[0].metrics.loss;
    assert.equal([count, min, last], [20_001, 9000, 9000]);
  });

  for (const journal of ['delete', 'wal'] as const) {
    test(`a store with the journal mode ${journal} is followed from before its run starts`, async () => {
      const { path, start, log } = liveStore(journal);
      const entries: LogEntry[] = [];
      const following = readLog(path, { run: 'new', follow: true }).subscribe((entry) => entries.push(entry));
      try {
        await sleep(200);
        start('new');
        for (const step of [1, 2, 3]) {
          log('new', step, 1 / step);
          await until(() => entries.length >= step);
        }
        assert.is(pointsOf(entries, 'loss'), `1:1 2:0.5 3:${1 / 3}`);
      } finally {
        following.unsubscribe();
      }
    });
  }

  test('a follower is told of new parameters and states, of a late step, and of a run that is removed', async () => {
    const { path, writer, start, log } = liveStore('wal');
    const facts: any[] = [];
    let [entries, rewrites] = [0, 0];
    const options = { follow: true, onRunColumns() {}, onFacts: facts.push.bind(facts), onRewritten: () => rewrites++ };
    const following = logStream(path, options).subscribe(() => entries++);
    try {
      start('new');
      log('new', 2, 1);
      await until(() => entries === 19);
      writer.exec(
        "insert into params values ('lr', '0.5', 'new'); update runs set status = 'KILLED' where name = 'new'",
      );
      await until(() => facts.some(({ run, status }) => run === 'new' && status === 'failed'));
      assert.ok(facts.some(({ run, params }) => run === 'new' && params.lr === 0.5));
      assert.is(rewrites, 0);
      log('new', 1, 3);
      await until(() => rewrites === 1);
      writer.exec("begin; delete from metrics where run_uuid = 'new'; delete from params where run_uuid = 'new'");
      writer.exec("delete from runs where name = 'new'; commit");
      await until(() => rewrites === 2);
    } finally {
      following.unsubscribe();
    }
  });

  test('another database, and a damaged one, are refused', async () => {
    const other = join(folderWith(), 'optuna.db');
    new sqlite.DatabaseSync(other).exec('create table trials (number)');
    await assertFails(readLog(other), 'FormatError', other, "MLflow's store", 'no such table');
    await assertFails(readLog(fileWith(readFileSync(SWEEP).subarray(0, 4096))), 'FormatError', 'malformed');
  });
}

test("a store's artifacts are no runs, and the option run is only for a store", async () => {
  assert.is((await runCommand(['compare', trainerRuns('mlflow-sqlite/mlruns')])).status, 1);
  await assertFails(readLog(fileWith('step,loss\n1,2\n'), { run: 'a' }), 'FormatError', 'option run');
});

test.run();
