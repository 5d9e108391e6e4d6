// Runs the README's example, /node and the command of the built package on the runtime that the arguments start, and
// holds their output against Node's.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

const [runtime, ...flags] = process.argv.slice(2);
const command = resolve('dist/cli/main.js');
const env = { ...process.env, NO_COLOR: '1', DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };

// Inside the package, a program can import it by name.
mkdirSync('build', { recursive: true });
const cwd = mkdtempSync(resolve('build/runtime-'));
process.on('exit', () => rmSync(cwd, { recursive: true }));

const files = {
  'readme.mjs': /```ts\n([^]*?)```/.exec(readFileSync('README.md', 'utf8'))[1],
  'files.mjs': `
    import { lastValueFrom } from 'rxjs';
    import { scanMoments } from 'rxjs-metrics';
    import { checkpoint, loadStats, readBatches, readLog } from 'rxjs-metrics/node';
    await lastValueFrom(readBatches('people.csv').pipe(scanMoments(), checkpoint('checkpoint.npz')));
    console.log(String((await loadStats('checkpoint.npz')).mean.data));
    console.log((await lastValueFrom(readLog('runs/a.csv'))).metrics.loss);
    await loadStats('none.npz').catch(({ code, message }) => console.log(code, message));`,
  'people.csv': 'name,height,mass\nAda,160,55\nBo,180,85\n',
  'excel.csv': Buffer.from('größe\x80;x\n1,5;2\n', 'latin1'),
  'runs/a.csv': 'step,loss\n1,0.5\n2,0.25\n',
  'runs/b.csv': 'step,loss\n1,0.75\n2,0.5\n',
};
mkdirSync(join(cwd, 'runs'));
for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
copyFileSync('test/formats/fixtures/zstd.parquet', join(cwd, 'table.parquet'));

function check(args, { input = '', status = 0 } = {}) {
  const run = (program, ...all) => {
    const result = spawnSync(program, all, { cwd, env, input, encoding: 'utf8', timeout: 60_000 });
    return { status: result.status, stdout: result.stdout, stderr: result.stderr };
  };
  const expected = run(process.execPath, ...args);
  assert.equal(expected.status, status, expected.stderr);
  assert.deepEqual(run(runtime, ...flags, ...args), expected);
  console.log(`ok   ${basename(runtime)} ${args.map((arg) => basename(arg)).join(' ')}`);
}

check(['readme.mjs']);
check(['files.mjs']);
check([command, 'fit', 'people.csv', '-o', 'a.npz']);
check([command, 'fit', '-', '-o', 'b.json'], { input: files['people.csv'] });
check([command, 'fit', 'excel.csv', '--encoding', 'windows-1252', '-o', 'excel.json']);
check([command, 'fit', 'table.parquet', '-o', 'table.npz']);
check([command, 'fit', 'none.csv', '-o', 'none.npz'], { status: 1 });
check([command, 'merge', 'a.npz', 'b.json', '-o', 'total.npz']);
check([command, 'summary', 'runs/a.csv']);
check([command, 'compare', 'runs']);
check([command, 'report', 'runs', '-o', 'report.html']);

const watch = spawn(runtime, [...flags, command, 'watch', 'runs', '--port', '0'], { cwd, env, timeout: 60_000 });
try {
  const address = await new Promise((found, fail) => {
    let output = '';
    const read = (chunk) => /http:\S+(?=\s)/.exec((output += chunk))?.forEach(found);
    watch.stdout.on('data', read);
    watch.stderr.on('data', read);
    watch.on('close', () => fail(new Error(`watch ended: ${output}`)));
  });
  assert.match(await (await fetch(address)).text(), /<!doctype html/i);
  console.log(`ok   ${basename(runtime)} watch`);
} finally {
  watch.kill();
}
