import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { moments, preprocessor, serializeStats, type Profile } from 'rxjs-metrics';
import { loadStats } from 'rxjs-metrics/node';
import stringWidth from 'string-width';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose } from '../support/assertions.js';
import { assertRefusal, runCommand } from '../support/command.js';
import { folderWith } from '../support/logs.js';

const cwd = resolve('test/cli/fixtures');
const pandas = JSON.parse(readFileSync(join(cwd, 'tables.expected.json'), 'utf8'));

async function profile(args: string[], input?: string) {
  const { status, stdout, stderr } = await runCommand(['profile', ...args], { cwd, input });
  assert.equal([status, stderr], [0, '']);
  return stdout;
}
const json = async (args: string[], input?: string) => JSON.parse(await profile([...args, '--json'], input));

test("profile gives pandas' numbers, and the same in every format", async () => {
  const [csv, ...others] = await Promise.all(
    ['csv', 'parquet', 'json', 'jsonl'].map((type) => json([`trips.${type}`])),
  );
  for (const other of others) assert.equal(other, csv);
  const { type, missing, ...speed } = csv.columns.speed;
  assert.equal([csv.count, type, missing], [60, 'number', 2]);
  for (const name of Object.keys(pandas.speed)) assertClose(speed[name], pandas.speed[name]);
  assert.equal(csv.columns.city, { type: 'category', missing: 1, distinct: 4, top: Object.entries(pandas.city) });
  const { earliest, latest } = csv.columns.day;
  assert.equal([earliest, latest].map(Date.parse), pandas.day.map(Date.parse));
  assert.equal(csv.columns.trip_id, { type: 'identifier', missing: 0, distinct: 60 });
  assert.equal(csv.columns.remark, { type: null, missing: 60 });
});

test('profile flags constant, empty and identifier columns, and saves what preprocessor takes', async () => {
  const output = join(folderWith(), 'trips.npz');
  const text = await profile(['trips', '-o', output]);
  assert.match(text, /^60 rows, 9 columns\n[^]*\nidentifier .*\ntrip_id .*\n\nconstant: fleet\nempty: remark\n$/);
  const { featureNames } = preprocessor(await loadStats<Profile>(output), { columns: ['zip'] });
  assert.equal(featureNames, ['zip=02134', 'zip=10001', 'zip=94110']);
});

test('a late leading zero makes a column text, also in a long pipe', async () => {
  const input = `zip,note\n${`10001,${'x'.repeat(1000)}\n`.repeat(5000)}02134,y\n`;
  assert.equal((await json(['-'], input)).columns.zip.top, [
    ['10001', 5000],
    ['02134', 1],
  ]);
});

test('lists that start late leave no empty column behind', async () => {
  const { columns } = await json(['-'], `${'{"p":null}\n'.repeat(20_000)}{"p":[1,2]}\n`);
  assert.equal(Object.keys(columns), ['p[0]', 'p[1]']);
});

test('odd categories stay apart, and what is printed fits a terminal that obeys none of it', async () => {
  const long = '漢'.repeat(2 ** 18);
  const values = [1, '1', '__proto__', '=1+1', '\x1b[2J', long, `${long}!`];
  const input = values.map((value) => JSON.stringify({ ['__proto__']: value, [long]: 1e-300, b: value })).join('\n');
  const { distinct, top } = Object.values<any>((await json(['-'], input)).columns)[0];
  assert.is(distinct, values.length);
  assert.equal(
    top.slice(0, 5).map(([value]: unknown[]) => value),
    [1, '\x1b[2J', '1', '=1+1', '__proto__'],
  );
  assert.ok(JSON.stringify(top).length < 1000);
  const text = await profile(['-'], input);
  assert.ok(
    text.split('\n').every((line) => stringWidth(line) <= 80 && !/\p{Cc}/u.test(line)),
    text,
  );
  assert.match(text, /__proto__ .* 1 14 %, .*"1" 14 %/);
});

test('neither profile nor summary prints a secret', async () => {
  const table = 'api_key,source,plan\n' + 'hunter2,https://me:hunter2@host/a,free\n'.repeat(3);
  const saved = join(folderWith(), 'profile.json');
  const outputs = [await profile(['-', '-o', saved], table), await profile(['-', '--json'], table)];
  for (const flags of [[], ['--json']]) outputs.push((await runCommand(['summary', saved, ...flags])).stdout);
  for (const output of outputs) {
    assert.not.match(output, 'hunter2');
    assert.match(output, 'free');
  }
});

test('infinite values and spellings of one category are pointed out', async () => {
  const text = await profile(['-'], 'x,city\n1,Oslo\n3,oslo\ninf,Rome\n');
  assert.match(text, /\nx +0 +2 +1 +1 +1 +3\n[^]*case or a full stop: city\ninfinite values, left out above: x\n$/);
});

test('profile refuses bad input by its row and flag, and the advice works', async () => {
  const input = 'n,size\n1,38\n2,40\n3,XL\n';
  await Promise.all([
    assertRefusal(['profile', '-'], { input }, 'standard input: line 4', '"XL"', '--types size=category'),
    assertRefusal(['profile', '-', '--types', 'size=text'], { input }, '--types', 'zip=category'),
    assertRefusal(['profile', '-'], { input: 'a,b\n' }, 'expected a table with rows'),
    assertRefusal(['profile', '-'], { input: serializeStats(moments([[1, 2]])) }, 'a file of statistics', 'summary'),
    assertRefusal(['profile', 'trips.csv', './trips.csv'], { cwd }, 'count twice'),
    assertRefusal(['profile', 'trips.csv', '-o', 'trips.json'], { cwd }, 'would replace'),
  ]);
  assert.is((await json(['-', '--types', 'size=category'], input)).columns.size.distinct, 3);
});

test('summary, fit and compare point to the commands for tables', async () => {
  assert.match((await runCommand(['summary', 'trips.csv'], { cwd })).stdout, 'use rxjs-metrics profile');
  assert.match((await runCommand(['fit', 'trips.jsonl', '-o', '-'], { cwd })).stderr, 'use rxjs-metrics profile');
  await assertRefusal(['summary', 'trips.parquet'], { cwd }, 'profile');
  await assertRefusal(['compare', 'trips.csv', 'trips.json'], { cwd }, 'drift OLD NEW');
});

test.run();
