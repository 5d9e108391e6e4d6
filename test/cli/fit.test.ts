import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { deflateRawSync, constants } from 'node:zlib';
import { zipSync } from 'fflate';
import { moments, parseStats, serializeStats, type Moments } from 'rxjs-metrics';
import { decodeStats, decodeTensor } from 'rxjs-metrics/formats';
import { readColumns } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, plain } from '../support/assertions.js';
import { npyFile, npyOf, scratchFolder } from '../support/binary-files.js';
import { assertRefusal, commandPath, runCommand } from '../support/command.js';

const path = scratchFolder({
  'a.csv': 'name,x,y\nAda,1,10\nBo,3,\n',
  'b.csv': '\ufeffY;Name;X\r\n30,0;Cy;8\r\n',
  'wider.csv': 'x,y,z\n1,2,3\n',
  'bad.csv': 'x,y\n1,2\n3,4\n5,\x1b[2Joops\n',
  'header.csv': 'x,y\n',
  'matrix.npy': npyOf([4, 3], ([row, column]) => row + 10 * column),
});
const cwd = path();

async function fit(args: string[], input?: Uint8Array | string) {
  const { status, stderr, bytes } = await runCommand(['fit', ...args, '-o', '-', '--format', 'npz'], { cwd, input });
  assert.is(status, 0, stderr);
  return decodeStats<Moments>(bytes);
}

test('fit joins tables by the names of their columns, and says what it took and left out', async () => {
  const { status, stdout, stderr } = await runCommand(['fit', 'a.csv', 'b.csv', '-o', 'out/stats.npz'], { cwd });
  assert.is(
    stdout,
    'columns: x, y\nleft out, as they hold text: name\nto describe every column, use rxjs-metrics profile\nout/stats.npz: 3 samples of 2 features\n',
  );
  assert.equal([status, stderr], [0, 'rxjs-metrics: warning: left out 1 empty or non-finite value\n']);
  const stats = decodeStats<Moments>(readFileSync(path('out/stats.npz')));
  assert.equal(
    [plain(stats.counts), plain(stats.mean)],
    [
      [3, 2],
      [4, 20],
    ],
  );
  assertClose(plain(stats.variance), [26 / 3, 100]);
});

test('fit takes chosen columns, a rule for gaps and an origin', async () => {
  const stats = await fit(
    ['-', '--columns', 'y,x', '--non-finite', 'propagate', '--origin', 'a'],
    readFileSync(path('a.csv')),
  );
  assert.equal([plain(stats.mean), stats.origin], [[NaN, 2], 'a']);
  assert.equal(plain((await fit(['matrix.npy', '--columns', '2,0'])).mean), [21.5, 1.5]);
});

test('fit warns of a feature that has no samples', async () => {
  const { stderr } = await runCommand(['fit', '-', '-o', 'gap.json'], { cwd, input: 'x,gap,y\n1,,2\n3,,4\n' });
  assert.match(stderr, 'warning: no finite std for 1 feature: gap\n');
});

test('an array of one axis is a column of samples', async () => {
  const { count, mean, featureAxis } = await fit(['-'], npyFile('|u1', [3], Uint8Array.of(1, 2, 6)));
  assert.equal([count, mean, featureAxis], [3, 3, []]);
});

test('fit keeps any axes of an array in either order, from a file or a pipe, over many tiles', async () => {
  // Each element is the sum of its indexes, so each axis of length n that is pooled adds its own known moments.
  const shape = [3, 1201, 1301];
  const meanOf = (n: number) => (n - 1) / 2;
  const varianceOf = (n: number) => (n * n - 1) / 12;
  for (const fortran of [false, true]) {
    const [inner, middle] = fortran ? [shape[0], shape[1]] : [shape[2], shape[1]];
    const data = new Int16Array(shape[0] * shape[1] * shape[2]).map(
      (_, at) => (at % inner) + (Math.floor(at / inner) % middle) + Math.floor(at / inner / middle),
    );
    const file = npyFile('<i2', shape, data, fortran);
    writeFileSync(path('big.npy'), file);
    const cases = [
      [0, '-'],
      [1, 'big.npy'],
      [-1, '-'],
    ] as const;
    await Promise.all(
      cases.map(async ([axis, name]) => {
        const stats = await fit([name, '--feature-axis', String(axis)], name === '-' ? file : undefined);
        const [first, second] = shape.filter((_, other) => other !== (axis + 3) % 3);
        const features = [...Array(shape.at(axis)).keys()];
        assert.equal([stats.count, stats.featureAxis], [first * second, [axis]]);
        assertClose(
          plain(stats.mean),
          features.map((at) => at + meanOf(first) + meanOf(second)),
        );
        assertClose(
          plain(stats.variance),
          features.map(() => varianceOf(first) + varianceOf(second)),
          1e-12,
        );
      }),
    );
  }
});

test('fit reads one array of an .npz file, from a pipe too', async () => {
  const archive = zipSync({ 'xs.npy': readFileSync(path('matrix.npy')), 'ys.npy': npyOf([4], () => 1) });
  assert.is((await fit(['-', '--key', 'xs', '--feature-axis', 'none'], archive)).mean, 11.5);
  await assertRefusal(['fit', '-', '-o', 'no.json'], { cwd, input: archive }, 'standard input', '"xs", "ys"', '--key');
});

test('an error is one line that names the file, the place and the cause, and leaves the output as it was', async () => {
  const old = serializeStats(moments(1));
  writeFileSync(path('old.json'), old);
  const matrix = readFileSync(path('matrix.npy'));
  const cases: [string[], Uint8Array | undefined, ...string[]][] = [
    [['a.csv', 'bad.csv'], undefined, 'bad.csv: line 4', '"y"', '\\u001b[2Joops'],
    [['a.csv', 'wider.csv'], undefined, 'wider.csv', '"z"'],
    [['a.csv', 'matrix.npy'], undefined, 'matrix.npy', '[2]', '[3]'],
    [['a.csv', 'b.csv', './a.csv'], undefined, 'a.csv again as ./a.csv', 'count twice'],
    [['-'], Buffer.from('x,y\n1,2\n\0\0\0\0\n3,4\n'), 'line 3', 'NUL bytes'],
    [['none.csv'], undefined, 'none.csv: no such file'],
    [['header.csv'], undefined, 'header.csv', 'got none'],
    [['matrix.npy', '--feature-axis', '2'], undefined, 'matrix.npy', '--feature-axis', '[4, 3]'],
    [['-'], matrix.subarray(0, -1), 'standard input', 'cut off'],
    [['-'], Buffer.concat([matrix, matrix]), 'standard input', 'one array to a file'],
    [['old.json'], undefined, 'would replace'],
    [['a.csv', '--feature-axes', '1'], undefined, 'unknown option', '--feature-axis'],
  ];
  for (const [args, input, ...facts] of cases)
    await assertRefusal(['fit', ...args, '-o', 'old.json'], { cwd, input }, ...facts);
  assert.is(readFileSync(path('old.json'), 'utf8'), old);
});

test('an output that holds data is left alone, as when its name was forgotten before a glob', async () => {
  writeFileSync(path('data.npz'), zipSync({ 'xs.npy': readFileSync(path('matrix.npy')) }));
  for (const name of ['a.csv', 'data.npz']) {
    const before = readFileSync(path(name));
    await assertRefusal(['fit', '-o', name, 'wider.csv'], { cwd }, name, 'other content');
    assert.equal(readFileSync(path(name)), before);
  }
  writeFileSync(path('again.json'), '');
  for (const name of ['a.csv', 'wider.csv'])
    assert.is((await runCommand(['fit', name, '-o', 'again.json'], { cwd })).status, 0);
});

/** A zip file whose one entry starts with `head`, goes on with 4 GiB of zeros, and claims to hold `size` bytes. */
function zipBomb(name: string, head: Uint8Array, size: number) {
  const block = (bytes: Uint8Array) => deflateRawSync(bytes, { finishFlush: constants.Z_FULL_FLUSH });
  const packed = Buffer.concat([block(head), ...Array(4096).fill(block(new Uint8Array(1 << 20))), Buffer.of(3, 0)]);
  const file = Buffer.from(zipSync({ [name]: packed }, { level: 0 }));
  const entry = file.lastIndexOf('PK\x01\x02', undefined, 'latin1');
  file.writeUInt16LE(8, entry + 10);
  file.writeUInt32LE(size, entry + 24);
  return file;
}

test('lying headers, zip bombs and endless lines are refused under a 256 MB heap', async () => {
  const header = (length: number) => npyFile('|u1', [length]);
  const honestBomb = (name: string) => zipBomb(name, header(4e9), header(4e9).length + 4e9);
  const stats = scratchFolder({ 'zeros.json': '' });
  truncateSync(stats('zeros.json'), 2 ** 32);
  const cases: [string, string, Uint8Array | undefined, string][] = [
    ['fit', '-', npyFile('<f8', [1e12, 8]), 'cut off'],
    ['fit', '-', npyFile('<f8', [2, 1e12]), 'at most 4194304 features'],
    ['fit', '-', zipBomb('x.npy', header(1e5), header(1e5).length + 1e5), 'expands past'],
    ['fit', '-', Buffer.alloc(1 << 25, '1'), 'line'],
    ['merge', '-', honestBomb('rxjs-metrics.json'), 'at most 16 MiB'],
    ['merge', '-', zipBomb('normalizer.bin', Buffer.from('\0\nNORMALIZER'), 4e9), 'at most 256 MiB'],
    ['merge', stats('zeros.json'), undefined, 'expected statistics'],
  ];
  for (const [command, file, input, fact] of cases) {
    await assertRefusal([command, file, '-o', 'no.json'], { cwd, input, node: ['--max-old-space-size=256'] }, fact);
  }
  assert.not(existsSync(path('no.json')));
  assert.throws(() => decodeTensor(honestBomb('x.npy')), /at most 1 GiB/);
});

test('long work shows its progress on a terminal, and takes it away at the end', async () => {
  const asTerminal = ['--import', 'data:text/javascript,process.stderr.isTTY = true'];
  const env = { ...process.env, TERM: 'xterm' };
  const child = spawn(process.execPath, [...asTerminal, commandPath, 'fit', '-', '-o', 'slow.json'], { cwd, env });
  let shown = '';
  child.stderr.on('data', (chunk) => (shown += chunk));
  while (!shown.includes('MB/s') && child.exitCode === null) {
    await new Promise((done) => child.stdin.write('1.5,2.5\n'.repeat(1000), () => setTimeout(done, 20)));
  }
  child.stdin.end();
  assert.is((await once(child, 'close'))[0], 0);
  assert.ok(shown.endsWith('MB/s\r\x1b[K'), JSON.stringify(shown));
});

test('a column with some text is left out with a warning, and a row of dashes for units is passed over', async () => {
  const fit = (input: string) => runCommand(['fit', '-', '-o', '-', '--origin', 'a'], { input });
  const mixed = await fit('Age,Ticket\n22,A/5 100\n38,200\n36,300\n');
  assert.match(mixed.stderr, /columns: Age\n[^]*warning: standard input: line 2: column "Ticket" holds text/);
  assert.equal(Array.from(parseStats<any>(mixed.stdout).mean.data), [32]);
  assert.is((await fit('a,b,c\n-,-,-\n1,2,3\n')).stderr, (await fit('a,b,c\n1,2,3\n')).stderr);
});

test('a column that starts empty is what its first value shows, in a file and in a pipe of any length', async () => {
  // The second is more than a pipe may hold in memory.
  for (const rows of [2000, 50_000]) {
    const table = `x,note,late,id\n${`1,,,${'k'.repeat(100)}\n`.repeat(rows)}${rows + 2},hello,7,k\n`;
    writeFileSync(path('late.csv'), table);
    assert.equal(await readColumns(path('late.csv')), ['x', 'late']);
    for (const { featureNames, mean } of await Promise.all([fit(['late.csv']), fit(['-'], table)])) {
      assert.equal(featureNames, ['x', 'late']);
      assertClose(plain(mean), [2, 7]);
    }
  }
});

test.run();
