import fileSystem from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { pathToFileURL } from 'node:url';
import { concat, lastValueFrom, NEVER, of, range, Subject, take, tap, throwError } from 'rxjs';
import { moments, scanMoments, serializeStats, type Moments } from 'rxjs-metrics';
import { decodeStats, type Dl4jNormalizer } from 'rxjs-metrics/formats';
import { checkpoint, loadStats, saveStats } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { nd4jRow, scratchFolder } from '../support/binary-files.js';
import { until } from '../support/logs.js';

// prettier-ignore
const stats = moments([[1, 10], [3, 30]]);
const countIn = (file: string) => decodeStats<Moments>(readFileSync(file)).count;
const onPosix = process.platform === 'win32' ? (name: string) => test.skip(`optional: ${name}, on POSIX`) : test;

/** Arguments for Node that run `code` against the built package. */
const program = (code: string) => [
  '--input-type=module',
  '--eval',
  `import { range, map } from 'rxjs';
   import { moments, scanMoments } from 'rxjs-metrics';
   import { checkpoint, saveStats } from 'rxjs-metrics/node';
   const file = process.argv[1];
   ${code}`,
];

test('saveStats takes the format from the name or the option, and loadStats from the content', async () => {
  const path = scratchFolder();
  const starts = { 'a.json': '{"', 'a.NPZ': 'PK', 'new/folder/a': '{"', 'normalizer.bin': '\0\n' };
  for (const [name, start] of Object.entries(starts)) {
    await saveStats(path(name), stats);
    assert.is(readFileSync(path(name), 'latin1').slice(0, 2), start);
  }
  await saveStats(pathToFileURL(path('b.json')), stats, { format: 'npz' });
  assert.is(serializeStats(await loadStats(pathToFileURL(path('b.json')))), serializeStats(stats));
  await saveStats(path('normalizer.bin'), stats, { range: [0, 2] });
  assert.equal((await loadStats<Dl4jNormalizer>(path('normalizer.bin'))).features.range, [0, 2]);
  assert.equal(readdirSync(path()).sort(), ['a.NPZ', 'a.json', 'b.json', 'new', 'normalizer.bin']);
  await assertFails(saveStats(path('a.npy'), stats), 'RangeError', 'use .npz');
});

test("a pair of files is ND4J's, or NumPy's by its names", async () => {
  const path = scratchFolder();
  for (const [extension, axis] of [
    ['bin', 1],
    ['npy', -1],
  ] as const) {
    const pair = { mean: path(`mean.${extension}`), std: path(`std.${extension}`) };
    await saveStats(pair, stats);
    const loaded = await loadStats(pair);
    assert.equal([plain(loaded.mean), plain(loaded.std), loaded.featureAxis], [[2, 20], [1, 10], [axis]]);
  }
  assert.equal(readFileSync(path('std.bin')), nd4jRow(1, 10));
  await assertFails(saveStats({ mean: path('x'), std: path('x') }, stats), 'RangeError', 'twice');
  await assertFails(saveStats({ mean: path('mean.bin'), std: path() }, moments([[5, 5]])), 'Error', 'got a folder');
  assert.equal(readFileSync(path('mean.bin')), nd4jRow(2, 20));
  assert.is(readdirSync(path()).length, 4);
});

test('an error of loadStats names the call and the file, and a missing file has its code', async () => {
  const path = scratchFolder({ cut: serializeStats(stats).slice(0, 90), huge: '{"format": "rxjs-metrics"' });
  await assertFails(loadStats(path('cut')), 'FormatError', `loadStats: ${path('cut')}: `, 'cut off');
  truncateSync(path('huge'), 2 ** 28 + 1);
  await assertFails(loadStats(path('huge')), 'FormatError', 'at most 256 MiB');
  const { code, message } = await loadStats(path('none')).catch((error) => error);
  assert.equal([code, message], ['ENOENT', `loadStats: ${path('none')}: no such file or directory (ENOENT)`]);
});

test('of saves that overlap, the last one wins', async () => {
  const file = scratchFolder()('stats.npz');
  await Promise.all([saveStats(file, moments([new Float64Array(50_000)])), saveStats(file, stats)]);
  assert.is(countIn(file), 2);
});

onPosix('saving keeps the permissions of a file, and a link as a link', async () => {
  const path = scratchFolder();
  symlinkSync('real.json', path('link.json'));
  await saveStats(path('link.json'), moments(1));
  chmodSync(path('real.json'), 0o660);
  await saveStats(path('link.json'), stats);
  assert.ok(lstatSync(path('link.json')).isSymbolicLink());
  assert.equal([countIn(path('real.json')), statSync(path('real.json')).mode & 0o777], [2, 0o660]);
});

onPosix('a write that runs out of room is an error, and leaves the old file and nothing else', async () => {
  const path = scratchFolder();
  await saveStats(path('stats.json'), stats);
  const code = `const wide = [new Float64Array(10000)];
    await saveStats(file, moments(wide)).catch((error) => console.log(error.message));
    range(1).pipe(map(() => moments(wide)), checkpoint(file)).subscribe({ error: (error) => console.log(error.message) });`;
  // A limit on the size of files fails a write midway, as a full disk does.
  const limited = ['-c', 'ulimit -f 16 && exec "$@"', 'sh', process.execPath, ...program(code), path('stats.json')];
  const { stdout } = spawnSync('sh', limited, { encoding: 'utf8' });
  const reason = `${path('stats.json')}: file too large (EFBIG)`;
  assert.is(stdout, `saveStats: ${reason}\ncheckpoint: ${reason}\n`);
  assert.equal([countIn(path('stats.json')), readdirSync(path())], [2, ['stats.json']]);
});

test('a checkpoint is whole at every moment, and after kill -9', async () => {
  const code = `range(0, 1e9).pipe(map((n) => [new Float64Array(20000).fill(n)]), scanMoments(), checkpoint(file, { interval: 0 })).subscribe();`;
  const assertWhole = (file: string) => {
    const { count, max } = decodeStats<Moments>(readFileSync(file));
    assert.is(plain(max).at(-1), count - 1);
    return count;
  };
  for (let round = 0; round < Number(process.env.KILLS ?? 3); round++) {
    const file = scratchFolder()('stats.npz');
    const child = spawn(process.execPath, [...program(code), file], { stdio: 'inherit' });
    const closed = once(child, 'close');
    try {
      await until(() => child.exitCode !== null || (existsSync(file) && assertWhole(file) > 5));
      await new Promise((done) => setTimeout(done, (round * 7) % 23));
    } finally {
      child.kill('SIGKILL');
    }
    await closed;
    assert.ok(assertWhole(file) > 5);
  }
});

test('checkpoint passes every value on, writes the first at once, and the last before it completes', async () => {
  const file = scratchFolder()('stats.json');
  const seen: number[][] = [];
  const watch = tap<Moments>({
    next: ({ count }) => seen.push([count, countIn(file)]),
    complete: () => seen.push([countIn(file)]),
  });
  await collect(range(3).pipe(scanMoments(), checkpoint(file, { interval: 1e6 }), watch));
  assert.equal(seen, [[1, 1], [2, 1], [3, 1], [3]]);
});

test('checkpoint writes a waiting value once the interval is over, though no other comes', async () => {
  const file = scratchFolder()('stats.json');
  const subscription = concat(range(3), NEVER)
    .pipe(scanMoments(), checkpoint(file, { interval: 30 }))
    .subscribe();
  await until(() => countIn(file) === 3);
  subscription.unsubscribe();
});

test('checkpoint writes the last value when the source fails or the subscriber leaves', async () => {
  const path = scratchFolder();
  const failing$ = concat(
    range(3),
    throwError(() => new RangeError('lost')),
  );
  await assertFails(failing$.pipe(scanMoments(), checkpoint(path('a'), { interval: 1e6 })), 'RangeError', 'lost');
  await lastValueFrom(range(1e9).pipe(scanMoments(), checkpoint(path('b'), { interval: 1e6 }), take(4)));
  assert.equal([countIn(path('a')), countIn(path('b'))], [3, 4]);
});

test('a failed last write is an error of the stream, or a warning once nobody listens', async () => {
  const file = scratchFolder()('normalizer.bin');
  const operator = checkpoint<Moments>(file, { format: 'dl4j', interval: 1e6 });
  await assertFails(of(moments(1), moments(NaN)).pipe(operator), 'RangeError', 'checkpoint: ', 'finite mean');
  const warned = once(process, 'warning');
  const stats$ = new Subject<Moments>();
  const subscription = stats$.pipe(operator).subscribe();
  stats$.next(moments(1));
  stats$.next(moments(NaN));
  subscription.unsubscribe();
  assert.match((await warned)[0].message, 'finite mean');
});

test('checkpoint refuses a pair of files, bad options and what is no snapshot', async () => {
  assertThrows(() => checkpoint({ mean: 'a', std: 'b' } as any), 'TypeError', 'checkpoint: ', 'a pair');
  assertThrows(() => checkpoint('stats.bin'), 'TypeError', 'keeps no count');
  assertThrows(() => checkpoint('a', { interval: -1 }), 'RangeError', 'interval');
  const path = scratchFolder();
  await assertFails(of(stats, 3 as any).pipe(checkpoint(path('a'))), 'TypeError', 'checkpoint: input 1', 'got 3');
  assert.is(countIn(path('a')), 2);
});

test('arguments in the wrong order are named as such', () =>
  assertFails(saveStats(moments(1) as any, 'stats.json' as any), 'TypeError', 'the path and then the statistics'));

test('a rename that a reader holds up is tried again, for a bounded time', async () => {
  const path = scratchFolder()('stats.json');
  const { renameSync } = fileSystem;
  let refusals = 3;
  fileSystem.renameSync = (from, to) => {
    if (refusals-- > 0) throw Object.assign(new Error('operation not permitted'), { code: 'EPERM' });
    renameSync(from, to);
  };
  syncBuiltinESMExports();
  try {
    await collect(of(moments(1)).pipe(checkpoint(path)));
    refusals = Infinity;
    await assertFails(saveStats(path, moments(2)), 'Error', 'not permitted');
    assert.is((await loadStats<any>(path)).mean, 1);
  } finally {
    fileSystem.renameSync = renameSync;
    syncBuiltinESMExports();
  }
});

test.run();
