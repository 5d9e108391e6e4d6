// `rxjs-metrics compare` on MLflow's SQLite store, as a whole process on a file in the page cache. The peer is the least
// that a script must do: fetch every value, with no checks and no figures but a sum.
import assert from 'node:assert/strict';
import { copyFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { headline, printTable, race, ratio } from '../harness.js';
import { runCommand, runNode, withScratchFolder } from '../processes.js';

const RUNS = 1000;
const STEPS = 1000;
const METRICS = ['train_loss', 'val_loss', 'val_accuracy', 'grad_norm', 'lr'];
/** Written by MLflow, so that the tables and their indexes are its own. */
const REAL_STORE = 'test/runs/fixtures/trainers/mlflow-sqlite/mlflow.db';

/** Ten runs train at a time, so that their rows are interleaved. The last run has the lowest loss. */
const FILL = `
  pragma foreign_keys = off; pragma page_size = 4096; vacuum; pragma journal_mode = off; pragma cache_size = -500000;
  delete from runs; delete from metrics; delete from params; delete from tags;
  create temp table numbers as
    with recursive counted(n) as (select 0 union all select n + 1 from counted where n < 999) select n from counted;
  insert into runs (run_uuid, name, status, start_time, lifecycle_stage, experiment_id)
    select printf('%032x', n), 'run-' || n, 'FINISHED', n, 'active', 0 from numbers where n < ${RUNS};
  insert into params select 'seed', start_time, run_uuid from runs;
  insert into metrics (key, value, timestamp, run_uuid, step)
    select metric.value, 1.0 / (1 + 10 * wave.n + run.n + step.n), 1700000000000 + ${STEPS} * wave.n + step.n,
      printf('%032x', 10 * wave.n + run.n), step.n
    from (select n from numbers where n < ${RUNS / 10}) wave cross join (select n from numbers where n < ${STEPS}) step
      cross join (select n from numbers where n < 10) run cross join json_each('${JSON.stringify(METRICS)}') metric`;

const OPEN = "const store = new (require('node:sqlite').DatabaseSync)(process.argv[1]);";
const FETCH = `${OPEN}
  let sum = 0;
  for (const row of store.prepare('select run_uuid, key, value, timestamp, step from metrics').iterate()) sum += row.value;`;

if (!process.getBuiltinModule?.('node:sqlite')) {
  console.log(`skipped: MLflow's SQLite store needs Node 22.13 or later, and this is ${process.version}`);
} else {
  await withScratchFolder(async (folder) => {
    const path = join(folder, 'mlflow.db');
    copyFileSync(REAL_STORE, path);
    runNode('-e', `${OPEN} store.exec(process.argv[2])`, path, FILL);
    let peak = 0;
    const compare = (): void => {
      const { output, megabytes } = runCommand('compare', folder, '--json');
      const rows = JSON.parse(output);
      const { count, min } = rows[0].metrics.val_loss;
      assert.deepEqual(
        [rows.length, rows[0].run, count, min],
        [RUNS, `run-${RUNS - 1}`, STEPS, 1 / (RUNS + STEPS - 1)],
      );
      peak = Math.max(peak, megabytes);
    };
    const times = await race({ compare, bare: () => runNode('-e', FETCH, path) }, { rounds: 1, warmUps: 0 });
    const [seconds, beside] = [(times.compare / 1000).toFixed(1), ratio(times.compare / times.bare)];
    const values = (RUNS * STEPS * METRICS.length).toLocaleString('en');
    printTable("compare: MLflow's SQLite store", [
      {
        runs: RUNS,
        values,
        MB: Math.round(statSync(path).size / 1e6),
        s: seconds,
        'peak MB': Math.round(peak),
        'time against a bare script': beside,
      },
    ]);
    headline(
      `\`compare\` of an SQLite store of ${RUNS} runs and ${values} values`,
      `${seconds} s, ${Math.round(peak)} MB`,
      `${beside} the time of a bare script`,
    );
  });
}
