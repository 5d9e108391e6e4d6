import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose } from '../support/assertions.js';
import { assertRefusal, runCommand } from '../support/command.js';
import { folderWith } from '../support/logs.js';

type Columns = Record<string, (row: number) => unknown>;

const ROWS = [...Array(1000).keys()];
const csv = (columns: Columns, rows = ROWS) =>
  [Object.keys(columns), ...rows.map((row) => Object.values(columns).map((cell) => cell(row)))].join('\n');

const shared: Columns = {
  speed: (row) => 90.1 + row / 10,
  city: (row) => (row % 10 < 1 ? '=1+1' : 'Oslo'),
  age: (row) => row % 70,
  size: (row) => row % 3,
  zip: (row) => (row % 2 ? 10001 : 94110),
};
const older: Columns = { ...shared, zip: (row) => (row === 998 ? '02134' : shared.zip(row)), gone: () => 1 };
const newer: Columns = {
  came: () => 'x',
  ...shared,
  speed: (row) => 159.1 + row / 10,
  city: (row) => (row % 10 < 6 ? '=1+1' : 'Oslo'),
  age: (row) => (row % 10 < 3 ? '' : Math.floor(row / 10) % 70),
  size: (row) => 'SML'[row % 3],
};
const cwd = folderWith({
  'old.csv': csv(older),
  'new.csv': csv(newer),
  'sorted.csv': csv(Object.fromEntries(Object.entries(older).reverse()), [...ROWS].reverse()),
});
const drift = (...args: string[]) => runCommand(['drift', ...args], { cwd });

test('drift says in words what changed, the largest change first, and exits with 2', async () => {
  const { status, stdout } = await drift('old.csv', 'new.csv');
  assert.is(status, 2);
  const [heading, , ...lines] = stdout.trimEnd().split('\n');
  assert.is(heading, '4 of 5 columns changed, the largest change first');
  assert.equal(lines.slice(0, 2), ['size: type number → category', 'speed: median 140 → 209']);
  assert.match(lines[2], /^city: .*=1\+1 10 % → 60 %/);
  assert.match(lines[3], /^age: .*missing 0 % → 30 %/);
  assert.equal(lines.slice(4), ['added: came', 'removed: gone']);
});

test('--json has every shared column, and a stored profile stands for its table', async () => {
  await runCommand(['profile', 'old.csv', '-o', 'old.json'], { cwd });
  const [found, stored] = await Promise.all(['old.csv', 'old.json'].map((file) => drift(file, 'new.csv', '--json')));
  assert.is(stored.stdout, found.stdout);
  const { drifted, added, removed, columns } = JSON.parse(found.stdout);
  assert.equal([drifted, added, removed], [true, ['came'], ['gone']]);
  assert.equal([columns.speed.type, columns.speed.drifted, columns.speed.pValue < 1e-100], ['number', true, true]);
  assertClose(columns.speed.distance, 0.69, 0.002);
  assert.equal([columns.zip.type, columns.zip.drifted], ['category', false]);
  assert.is((await drift('old.json', 'new.csv', '--columns', 'zip')).status, 0);
});

test('the order of rows and columns is no change, and zip codes are text on both sides', async () => {
  const { status, stdout } = await drift('old.csv', 'sorted.csv');
  assert.equal([status, stdout], [0, 'no drift in 6 columns\n']);
  const piped = await runCommand(['drift', '-', 'old.csv', '--columns', 'zip'], { cwd, input: csv(shared) });
  assert.equal([piped.status, piped.stdout], [0, 'no drift in 1 column\n']);
});

test('the statistics of fit are compared with the numbers of a table', async () => {
  await runCommand(['fit', 'old.csv', '-o', 'old.npz'], { cwd });
  const { status, stdout, stderr } = await drift('old.npz', 'new.csv');
  assert.is(status, 2);
  assert.match(stdout, 'speed: mean 140.05 → 209.05\n');
  assert.match(stderr, 'only numbers');
});

test('an unknown column or a missing file is an error, with status 1', async () => {
  await Promise.all([
    assertRefusal(['drift', 'old.csv', 'new.csv', '--columns', 'sped'], { cwd }, '--columns', '"sped"'),
    assertRefusal(['drift', 'old.csv', 'new.csv', '--types', 'sped=number'], { cwd }, '--types', '"speed"'),
    assertRefusal(['drift', 'old.csv', 'none.csv'], { cwd }, 'none.csv', 'ENOENT'),
  ]);
  assert.is((await drift('old.csv', 'new.csv', '--types', 'came=category')).status, 2);
});

test.run();
