// `rxjs-metrics profile` against pandas' read_csv and describe, as whole processes on files in the page cache.
import assert from 'node:assert/strict';
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chosenRows, headline, printTable, race, ratio } from '../harness.js';
import { runCommand, runMeasured, withScratchFolder } from '../processes.js';
import { hasModules, PRINT_PEAK, python } from '../python.js';

const BLOCK_ROWS = 50_000;

const PANDAS = `
import sys, pandas
pandas.read_csv(sys.argv[1]).describe(include="all")
${PRINT_PEAK}`;
const hasPandas = hasModules('pandas');

const below = (end: number): number => Math.floor(Math.random() * end);
const CITIES = Array.from({ length: 200 }, (_, at) => `City ${at}`);

/** Five columns of numbers, one with gaps; four of categories; and one of dates. */
const COLUMNS: Record<string, () => unknown> = {
  price: () => Math.exp(3 + 2 * Math.random()).toFixed(2),
  speed: () => (100 + 80 * Math.random()).toFixed(4),
  rating: () => (Math.random() < 0.1 ? '' : (5 * Math.random()).toFixed(1)),
  age: () => 18 + below(70),
  visits: () => below(5000),
  city: () => CITIES[below(1 + below(CITIES.length))],
  plan: () => ['free', 'basic', 'premium'][below(3)],
  zip: () => String(below(900) * 100).padStart(5, '0'),
  churned: () => (Math.random() < 0.2 ? 'True' : 'False'),
  joined: () => new Date(Date.UTC(2020, 0, 1 + below(1000))).toISOString().slice(0, 10),
};
const block = Array.from({ length: BLOCK_ROWS }, () =>
  Object.values(COLUMNS)
    .map((cell) => cell())
    .join(),
);

function writeTable(path: string, rows: number, hasIdentifier: boolean): void {
  writeFileSync(path, `${hasIdentifier ? 'user,' : ''}${Object.keys(COLUMNS)}\n`);
  for (let first = 0; first < rows; first += BLOCK_ROWS) {
    const lines = block.map((line, at) =>
      hasIdentifier ? `user-${(first + at).toString(36)},${line}\n` : `${line}\n`,
    );
    appendFileSync(path, lines.join(''));
  }
}

const cases = [
  { name: '1 million', rows: 1e6, hasIdentifier: false, rounds: 3 },
  { name: '1 million, with an identifier', rows: 1e6, hasIdentifier: true, rounds: 3 },
  { name: '5 million, with an identifier', rows: 5e6, hasIdentifier: true, rounds: 1 },
];

await withScratchFolder(async (folder) => {
  const data = join(folder, 'data.csv');
  const results = [];
  for (const { name, rows, hasIdentifier, rounds } of chosenRows(cases)) {
    writeTable(data, rows, hasIdentifier);
    // The longest table is there for our memory, and would take pandas gigabytes.
    const hasPeer = hasPandas && rows <= 1e6;
    const peaks = { profile: 0, pandas: 0 };
    const contenders = {
      profile() {
        const { output, megabytes } = runCommand('profile', data, '--json');
        const { count, columns } = JSON.parse(output);
        assert.deepEqual([count, columns.zip.type, columns.joined.type], [rows, 'category', 'date']);
        assert.equal(columns.user?.type, hasIdentifier ? 'identifier' : undefined);
        peaks.profile = Math.max(peaks.profile, megabytes);
      },
      oneThread: () => !hasIdentifier && runCommand('profile', data, '--json', '--threads', '1'),
      pandas() {
        if (hasPeer) peaks.pandas = Math.max(peaks.pandas, runMeasured(python, '-c', PANDAS, data).megabytes);
      },
    };
    const times = await race(contenders, { rounds, warmUps: 0 });
    results.push({
      rows: name,
      MB: Math.round(statSync(data).size / 1e6),
      'profile, s': (times.profile / 1000).toFixed(2),
      'profile, peak MB': Math.round(peaks.profile),
      'speed against one thread': hasIdentifier ? '' : ratio(times.oneThread / times.profile),
      'pandas, s': hasPeer ? (times.pandas / 1000).toFixed(2) : '',
      'pandas, peak MB': hasPeer ? Math.round(peaks.pandas) : '',
      'speed against pandas': hasPeer ? ratio(times.pandas / times.profile) : '',
    });
    if (!hasPeer || !hasIdentifier) continue;
    headline(
      '`profile` of a million mixed rows with an identifier',
      `${(times.profile / 1000).toFixed(1)} s, ${Math.round(peaks.profile)} MB`,
      `${ratio(times.pandas / times.profile)} pandas, which takes ${Math.round(peaks.pandas)} MB`,
    );
  }
  printTable(`profile: every column of a mixed CSV table${hasPandas ? '' : ' (install pandas to compare)'}`, results);
});
