import { existsSync, readFileSync } from 'node:fs';
import { lastValueFrom, of } from 'rxjs';
import { combineStats, moments, momentsFrom, scanMoments, type Moments } from 'rxjs-metrics';
import { decodeStats, encodeStats } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertThrows, plain } from '../support/assertions.js';
import { scratchFolder } from '../support/binary-files.js';
import { assertRefusal, runCommand } from '../support/command.js';

const run = (origin: string, ...values: number[]) => lastValueFrom(of(...values).pipe(scanMoments({ origin })));
const path = scratchFolder({
  'early.json': encodeStats(await run('a', 100), 'json'),
  'a.json': encodeStats(await run('a', 1, 2, 3), 'json'),
  'b.npz': encodeStats(await run('b', 10), 'npz'),
  'plain.json': encodeStats(moments(5), 'json'),
  'wide.json': encodeStats(moments([[1, 2]]), 'json'),
  'countless.json': encodeStats(momentsFrom({ mean: 1, std: 1 }), 'json'),
});
const cwd = path();

test('merge totals files of any format, and standard input', async () => {
  const input = readFileSync(path('b.npz'));
  const { status, stdout, stderr } = await runCommand(['merge', 'a.json', '-', '-o', 'total.npz'], { cwd, input });
  assert.equal([status, stdout, stderr], [0, 'total.npz: 4 samples from 2 files\n', '']);
  const { mean, variance, origin } = decodeStats<Moments>(readFileSync(path('total.npz')));
  assert.equal([mean, variance, typeof origin], [4, 12.5, 'string']);
});

test('merge warns of an origin that comes twice, and counts only the newer', async () => {
  const { status, stderr, bytes } = await runCommand(['merge', 'a.json', 'early.json', '-o', '-'], { cwd });
  assert.match(stderr, 'warning: a.json and early.json both have the origin "a"');
  assert.equal([status, decodeStats<Moments>(bytes).mean], [0, 2]);
});

test('merge refuses a file twice, and a total beside one of its parts or beside a total that shares one', async () => {
  const merge = (...files: string[]) => ['merge', ...files, '-o', 'no.json'];
  await assertRefusal(merge('plain.json', './plain.json'), { cwd }, 'each file once', 'plain.json');
  await runCommand(['merge', 'a.json', 'plain.json', '-o', 'first.npz'], { cwd });
  await runCommand(['merge', 'a.json', 'b.npz', '-o', 'second.npz'], { cwd });
  await runCommand(['merge', 'first.npz', 'b.npz', '-o', 'nested.npz'], { cwd });
  await assertRefusal(merge('first.npz', 'a.json'), { cwd }, 'first.npz', 'a.json', '"a"');
  await assertRefusal(merge('plain.json', 'first.npz'), { cwd }, 'first.npz', 'plain.json');
  await assertRefusal(merge('first.npz', 'second.npz'), { cwd }, '"a"');
  await assertRefusal(merge('nested.npz', 'early.json'), { cwd }, 'nested.npz', '"a"');
  assert.is(decodeStats<Moments>(readFileSync(path('nested.npz'))).count, 5);
});

test('merge names the file that does not fit, and writes nothing', async () => {
  await assertRefusal(['merge', 'a.json', 'wide.json', '-o', 'no.json'], { cwd }, 'wide.json: ', '[2]');
  await assertRefusal(['merge', 'a.json', 'countless.json', '-o', 'no.json'], { cwd }, 'countless.json: ', 'count');
  await assertRefusal(['merge', '-', '-', '-o', 'no.json'], { cwd }, 'twice');
  await assertRefusal(['merge', 'a.json'], { cwd }, '--output');
  assert.not(existsSync(path('no.json')));
});

test('files of fit merge by the names of their columns, and never under other names', async () => {
  const tables = { people: 'age,income\n30,1000\n', swapped: 'income,age\n3000,40\n', bodies: 'height,mass\n170,70\n' };
  for (const [name, input] of Object.entries(tables))
    await runCommand(['fit', '-', '-o', `${name}.npz`], { cwd, input });
  const { bytes } = await runCommand(['merge', 'people.npz', 'swapped.npz', '-o', '-'], { cwd });
  assert.equal(plain(decodeStats<Moments>(bytes).mean), [35, 2000]);
  await assertRefusal(['merge', 'people.npz', 'bodies.npz', '-o', 'no.json'], { cwd }, 'bodies.npz', '"height"');
  const [people, bodies] = ['people', 'bodies'].map((name) => decodeStats<Moments>(readFileSync(path(`${name}.npz`))));
  assertThrows(() => combineStats(people, bodies), 'ShapeError', '"height"');
});

test('the command gives its version, and help for itself and for each subcommand', async () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  assert.is((await runCommand(['--version'])).stdout, `${version}\n`);
  assert.match((await runCommand(['--help'])).stdout, /fit [^]*merge /);
  assert.match((await runCommand(['fit', '--help'])).stdout, '--feature-axis');
  await assertRefusal(['marge'], {}, "unknown command 'marge'", 'merge');
});

test.run();
