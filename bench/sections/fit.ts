// `rxjs-metrics fit` against NumPy, DuckDB and Polars, as whole processes on files in the page cache. All may use every
// core. Then how the time to read Parquet grows with its columns and its row groups.
import assert from 'node:assert/strict';
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toNdarray, type Moments } from 'rxjs-metrics';
import { loadStats } from 'rxjs-metrics/node';
import { checkClose, chosenRows, headline, printTable, race, ratio } from '../harness.js';
import { runCommand, runMeasured, runNode, withScratchFolder } from '../processes.js';
import { hasModules, PRINT_PEAK, python } from '../python.js';

const COLUMNS = 128;
const BLOCK_ROWS = 1 << 14;

const NUMPY = `
import sys, numpy
x = numpy.load(sys.argv[1])
x.mean(axis=0), x.std(axis=0)
${PRINT_PEAK}`;

const noise = new Float32Array(BLOCK_ROWS * COLUMNS).map(() => 100 + Math.random());

function writeArray(path: string, blocks: number, fortranOrder: 'True' | 'False'): void {
  const shape = `(${blocks * BLOCK_ROWS}, ${COLUMNS})`;
  const header = `{'descr': '<f4', 'fortran_order': ${fortranOrder}, 'shape': ${shape}, }`.padEnd(117);
  writeFileSync(path, `\x93NUMPY\x01\0\x76\0${header}\n`, 'latin1');
  for (let block = 0; block < blocks; block++) appendFileSync(path, noise);
}

const seconds = (ms: number): string => (ms / 1000).toFixed(2);

const arrays = [
  { name: '.npy', blocks: 32, fortranOrder: 'False' as const },
  { name: '.npy', blocks: 128, fortranOrder: 'False' as const },
  { name: '.npy, Fortran order', blocks: 128, fortranOrder: 'True' as const },
];

async function raceArrays(data: string, output: string): Promise<void> {
  const hasNumpy = hasModules('numpy');
  const rows = [];
  for (const { name, blocks, fortranOrder } of chosenRows(arrays)) {
    writeArray(data, blocks, fortranOrder);
    const peaks = { fit: 0, numpy: 0 };
    const contenders = {
      fit: () => (peaks.fit = runCommand('fit', data, '-o', output).megabytes),
      oneThread: () => runCommand('fit', data, '-o', output, '--threads', '1'),
      numpy: () => hasNumpy && (peaks.numpy = runMeasured(python, '-c', NUMPY, data).megabytes),
    };
    const times = await race(contenders, { rounds: 3, warmUps: 0 });
    const stats = await loadStats<Moments>(output);
    assert.equal(stats.count, blocks * BLOCK_ROWS);
    assert.ok(toNdarray(stats.std).data.every((std) => Math.abs(std - Math.sqrt(1 / 12)) < 0.01));
    rows.push({
      file: name,
      MB: Math.round(statSync(data).size / 1e6),
      'fit, s': seconds(times.fit),
      'peak MB': Math.round(peaks.fit),
      'against one thread': ratio(times.oneThread / times.fit),
      ...(hasNumpy && { 'against NumPy': ratio(times.numpy / times.fit), 'NumPy, peak MB': Math.round(peaks.numpy) }),
    });
  }
  printTable(`fit: mean and std of each column of an array${hasNumpy ? '' : ' (install NumPy to compare)'}`, rows);
}

/** With pyarrow's defaults, so a million rows are one row group with Snappy. */
const WRITE_TABLE = `
import sys, numpy, pyarrow, pyarrow.csv, pyarrow.parquet
path, rows, columns, group = sys.argv[1], *map(int, sys.argv[2:])
values = numpy.random.default_rng(0).normal(size=(columns, rows)).astype("float32")
table = pyarrow.table({f"x{place}": column for place, column in enumerate(values)})
if path.endswith("csv"): pyarrow.csv.write_csv(table, path)
else: pyarrow.parquet.write_table(table, path, row_group_size=group or None)
${PRINT_PEAK}`;

function writeTable(path: string, { rows, columns, group = 0 }: Record<string, number>): void {
  runMeasured(python, '-c', WRITE_TABLE, path, ...[rows, columns, group].map(String));
}

// Each finds the mean, std, min and max, and prints the stds.
const PEERS = {
  DuckDB: `
import sys, duckdb
values = duckdb.sql(f"""select stddev_pop(columns(*)), avg(columns(*)), min(columns(*)), max(columns(*))
  from '{sys.argv[1]}'""").fetchone()
print(list(values[:20]))
${PRINT_PEAK}`,
  Polars: `
import sys, polars
scan = polars.scan_csv if sys.argv[1].endswith("csv") else polars.scan_parquet
every = polars.all()
others = [getattr(every, name)().name.suffix(name) for name in ["mean", "min", "max"]]
print(list(scan(sys.argv[1]).select(every.std(ddof=0), *others).collect().row(0)[:20]))
${PRINT_PEAK}`,
};

const tables = [
  { name: 'CSV', file: 'table.csv', group: 0 },
  { name: 'Parquet, one row group', file: 'table.parquet', group: 0 },
  { name: 'Parquet, 8 row groups', file: 'table.parquet', group: 125_000 },
];

async function raceTables(folder: string, output: string): Promise<void> {
  const rows = [];
  for (const { name, file, group } of chosenRows(tables)) {
    const data = join(folder, file);
    writeTable(data, { rows: 1e6, columns: 20, group });
    const latest: Record<string, { output: string; megabytes: number }> = {};
    const contenders = {
      fit: () => (latest.fit = runCommand('fit', data, '-o', output)),
      oneThread: () => runCommand('fit', data, '-o', output, '--threads', '1'),
      DuckDB: () => (latest.DuckDB = runMeasured(python, '-c', PEERS.DuckDB, data)),
      Polars: () => (latest.Polars = runMeasured(python, '-c', PEERS.Polars, data)),
    };
    const times = await race(contenders, { rounds: 3, warmUps: 0 });
    const std = toNdarray((await loadStats<Moments>(output)).std).data;
    checkClose(`${name}, DuckDB`, std, JSON.parse(latest.DuckDB.output), 1e-12);
    // Polars gives float32 for float32.
    checkClose(`${name}, Polars`, std, JSON.parse(latest.Polars.output), 1e-6);
    const [time, peak] = [seconds(times.fit), Math.round(latest.fit.megabytes)];
    const [duckdb, polars] = [ratio(times.DuckDB / times.fit), ratio(times.Polars / times.fit)];
    rows.push({
      file: name,
      MB: Math.round(statSync(data).size / 1e6),
      'fit, s': time,
      'peak MB': peak,
      'against one thread': ratio(times.oneThread / times.fit),
      'against DuckDB': duckdb,
      'against Polars': polars,
    });
    headline(`\`fit\` of 1,000,000×20 as ${name}`, `${time} s, ${peak} MB`, `${duckdb} DuckDB, ${polars} Polars`);
  }
  printTable('fit: 1,000,000 rows of 20 float32 columns', rows);
}

const READ_ROWS = `
import { readRows } from 'rxjs-metrics/node';
for await (const rows of readRows(process.argv[1]));`;

const growths = [
  {
    name: 'Growth from 5,000 to 50,000 columns of 100 rows',
    shape: (size: number) => ({ rows: 100, columns: 5000 * size }),
  },
  {
    name: 'Growth from 1,000 to 10,000 row groups of 10×5',
    shape: (size: number) => ({ rows: 10_000 * size, columns: 5, group: 10 }),
  },
];

async function timeGrowth(data: string, output: string): Promise<void> {
  const readers = {
    fit: () => runCommand('fit', data, '-o', output),
    profile: () => runCommand('profile', data, '--json'),
    readRows: () => runNode('--input-type=module', '-e', READ_ROWS, data),
  };
  const rows = [];
  for (const { name, shape } of chosenRows(growths)) {
    const timeAt = (size: number) => (writeTable(data, shape(size)), race(readers, { rounds: 1, warmUps: 0 }));
    const [small, large] = [await timeAt(1), await timeAt(10)];
    for (const reader of Object.keys(readers) as (keyof typeof readers)[]) {
      const times = `${seconds(small[reader])} to ${seconds(large[reader])}`;
      rows.push({ Parquet: name, reader, s: times, 'as long': ratio(large[reader] / small[reader]) });
    }
  }
  printTable('Parquet at ten times the size, where linear is at most 10× as long', rows);
}

await withScratchFolder(async (folder) => {
  const output = join(folder, 'stats.npz');
  await raceArrays(join(folder, 'data.npy'), output);
  if (!hasModules('numpy', 'pyarrow', 'duckdb', 'polars')) {
    return console.log(`\nLeft out: tables, which need a ${python} with NumPy, pyarrow, DuckDB and Polars.`);
  }
  await raceTables(folder, output);
  await timeGrowth(join(folder, 'grown.parquet'), output);
});
