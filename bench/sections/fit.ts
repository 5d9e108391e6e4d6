// `rxjs-metrics fit` against numpy.load with mean and std, as whole processes on files in the page cache.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toNdarray, type Moments } from 'rxjs-metrics';
import { loadStats } from 'rxjs-metrics/node';
import { printTable, race, ratio } from '../harness.js';
import { runCommand, runMeasured, withScratchFolder } from '../processes.js';

const COLUMNS = 128;
const BLOCK_ROWS = 1 << 14;

const NUMPY = `
import resource, sys, numpy
x = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1) if sys.argv[2] == "csv" else numpy.load(sys.argv[1])
x.mean(axis=0), x.std(axis=0)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (1024 if sys.platform == "darwin" else 1))`;
const hasNumpy = spawnSync('python3', ['-c', 'import numpy']).status === 0;

const noise = new Float32Array(BLOCK_ROWS * COLUMNS).map(() => 100 + Math.random());

function writeArray(path: string, blocks: number, fortranOrder: 'True' | 'False'): void {
  const shape = `(${blocks * BLOCK_ROWS}, ${COLUMNS})`;
  const header = `{'descr': '<f4', 'fortran_order': ${fortranOrder}, 'shape': ${shape}, }`.padEnd(117);
  writeFileSync(path, `\x93NUMPY\x01\0\x76\0${header}\n`, 'latin1');
  for (let block = 0; block < blocks; block++) appendFileSync(path, noise);
}

function writeTable(path: string, blocks: number): void {
  const row = (at: number): string => Array.from(noise.subarray(at * 16, (at + 1) * 16), (x) => x.toFixed(4)).join();
  const text = Array.from({ length: BLOCK_ROWS }, (_, at) => `${row(at)}\n`).join('');
  writeFileSync(path, `${[...'abcdefghijklmnop']}\n`);
  for (let block = 0; block < blocks; block++) appendFileSync(path, text);
}

const cases = [
  { file: '.npy', blocks: 32, write: (path: string) => writeArray(path, 32, 'False') },
  { file: '.npy', blocks: 128, write: (path: string) => writeArray(path, 128, 'False') },
  { file: '.npy, Fortran order', blocks: 128, write: (path: string) => writeArray(path, 128, 'True') },
  { file: 'csv', blocks: 64, write: (path: string) => writeTable(path, 64) },
];

await withScratchFolder(async (folder) => {
  const [data, output] = [join(folder, 'data'), join(folder, 'stats.npz')];
  const rows = [];
  for (const { file, blocks, write } of cases) {
    write(data);
    const peaks = { fit: 0, numpy: 0 };
    const measure = (name: keyof typeof peaks, { megabytes }: { megabytes: number }): void => {
      peaks[name] = Math.max(peaks[name], megabytes);
    };
    const contenders = {
      fit: () => measure('fit', runCommand('fit', data, '-o', output)),
      numpy: () => hasNumpy && measure('numpy', runMeasured('python3', '-c', NUMPY, data, file)),
    };
    const times = await race(contenders, { rounds: 3, warmUps: 1 });
    const stats = await loadStats<Moments>(output);
    assert.equal(stats.count, blocks * BLOCK_ROWS);
    assert.ok(toNdarray(stats.std).data.every((std) => Math.abs(std - Math.sqrt(1 / 12)) < 0.01));
    rows.push({
      file,
      MB: Math.round(statSync(data).size / 1e6),
      'fit, s': (times.fit / 1000).toFixed(2),
      'fit, peak MB': Math.round(peaks.fit),
      ...(hasNumpy && {
        'NumPy, s': (times.numpy / 1000).toFixed(2),
        'NumPy, peak MB': Math.round(peaks.numpy),
        'speed against NumPy': ratio(times.numpy / times.fit),
      }),
    });
  }
  printTable(`fit: mean and std of each column${hasNumpy ? '' : ' (install NumPy to compare)'}`, rows);
});
