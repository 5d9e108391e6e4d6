import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fromWire } from '../../src/dashboard/recording/wire.js';
import type { Update } from '../../src/dashboard/recording/updates.js';
import { assertRefusal, commandPath, runCommand } from '../support/command.js';
import { folderWith, put, scalarRecord, until } from '../support/logs.js';

const children: ChildProcess[] = [];
test.after.each(() => children.splice(0).forEach((child) => child.kill('SIGKILL')));

/** Starts the command, and listens to its dashboard as a page would. */
async function watch(cwd: string, ...args: string[]) {
  const child = spawn(process.execPath, [commandPath, 'watch', ...args, '--port', '0'], { cwd });
  children.push(child);
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (text) => (output.stdout += text));
  child.stderr.on('data', (text) => (output.stderr += text));
  await until(
    () => output.stdout.endsWith('\n'),
    () => `a URL, with ${output.stderr}`,
  );
  assert.match(output.stdout, /^http:\/\/127\.0\.0\.1:\d+\/\n$/);

  const values = new Map<string, number[]>();
  get(`${output.stdout.trim()}events`, (response) => {
    const lines = createInterface(response).on('error', () => {});
    lines.on('line', (line) => {
      const update = line.startsWith('data: ') ? fromWire<Update>(line.slice(6)) : undefined;
      if (update?.type !== 'series' || !('stream' in update.of)) return;
      const name = `${update.of.stream.replaceAll('\\', '/')} ${update.of.name}`;
      values.set(name, [...(values.get(name) ?? []), ...update.buckets]);
    });
  }).on('error', () => {});
  const shows = (series: string, value: number) =>
    until(
      () => values.get(series)?.includes(value),
      () => `${value} in ${series}, of ${[...values.keys()]}`,
    );
  return { child, output, shows };
}

test('watch shows the runs of a folder as they grow, and new ones as they come', async () => {
  const cwd = folderWith({ 'runs/first/metrics.csv': 'step,loss\n1,0.375\n' });
  const { shows } = await watch(cwd, 'runs');
  await shows('first/metrics.csv loss', 0.375);
  appendFileSync(join(cwd, 'runs/first/metrics.csv'), '2,0.125\n');
  put(join(cwd, 'runs/second/events.out.tfevents.1'), scalarRecord(1, 0.625));
  await shows('first/metrics.csv loss', 0.125);
  await shows('second loss', 0.625);
});

test('watch waits for a missing file, reads standard input, and outlives a faulty log', async () => {
  const cwd = folderWith({ 'bad.jsonl': '{"step": 1, "loss": 1}\n{nonsense\n' });
  const { child, output, shows } = await watch(cwd, 'bad.jsonl', 'later.csv', '-', '--decimal', ',');
  await until(
    () => /rxjs-metrics: bad\.jsonl: line 2/.test(output.stderr) && /later\.csv is not there/.test(output.stderr),
  );
  child.stdin.write('{"step": 1, "reward": 7.5}\n');
  await shows('standard input reward', 7.5);
  put(join(cwd, 'later.csv'), 'step;loss\n1;2,125\n');
  await shows('later.csv loss', 2.125);
});

test('nothing on standard input ends watch, and its text is passed on', async () => {
  const { child, output, shows } = await watch(folderWith(), '-');
  const url = output.stdout;
  const text = 'Loading\n{"step": 1, "loss": 4.5}\nSaved checkpoint\n{"step": 2, "loss": \n{"step": 3, "loss": 2.5}\n';
  child.stdin.write(text);
  await shows('standard input loss', 2.5);
  await until(() => output.stdout === url + text);
  // Nor does a line past the limit, bytes that are no text, or the reader of its output leaving.
  child.stdout.destroy();
  child.stdin.write(Buffer.concat([Buffer.alloc(9 * 2 ** 20, 'x'), Buffer.from([10, 0xff, 0, 0xfe, 10])]));
  child.stdin.end('{"step": 4, "loss": 1.25}\n');
  await shows('standard input loss', 1.25);
  assert.is(child.exitCode, null);
});

/** As a trainer that prints. It fails with EPIPE if nothing reads. */
const printTo = (child: ChildProcess, text: string) =>
  new Promise((resolve, reject) => child.stdin!.write(text, (error) => (error ? reject(error) : resolve(0))));

if (process.platform !== 'win32') {
  test('after Ctrl-C, also twice as under npx, watch takes what the trainer prints, and ends with it', async () => {
    const { child, output, shows } = await watch(folderWith(), '-');
    child.stdin.write('{"step": 1, "loss": 4.5}\n');
    await shows('standard input loss', 4.5);
    child.kill('SIGINT');
    await printTo(child, 'Interrupted\n');
    await until(() => output.stdout.endsWith('Interrupted\n'));
    child.kill('SIGINT');
    await until(() => output.stderr.includes('waiting for the trainer'));
    child.stdin.end('Saved\n');
    assert.equal(await once(child, 'close'), [null, 'SIGINT']);
    assert.match(output.stdout, /Saved\n$/);
  });

  test('a job that is ended by SIGTERM can still print while it saves', async () => {
    const { child, output } = await watch(folderWith(), '-');
    await printTo(child, 'Training\n');
    await until(() => output.stdout.endsWith('Training\n'));
    child.kill('SIGTERM');
    await until(() => output.stderr.includes('send SIGTERM again'));
    child.stdin.end('Saved\n');
    assert.equal(await once(child, 'close'), [null, 'SIGTERM']);
    assert.match(output.stdout, /Saved\n$/);
  });

  test('a later Ctrl-C leaves a trainer that goes on', async () => {
    const { child, output, shows } = await watch(folderWith(), '-');
    child.stdin.write('{"step": 1, "loss": 4.5}\n');
    await shows('standard input loss', 4.5);
    child.kill('SIGINT');
    await until(() => output.stderr.includes('waiting for the trainer'));
    child.kill('SIGINT');
    assert.equal(await once(child, 'close'), [null, 'SIGINT']);
  });
}

test('a taken port or a wrong flag is an error that the trainer outlives', async () => {
  const { port } = new URL((await watch(folderWith(), '.')).output.stdout);
  for (const flags of [['--port', port], ['--prot'], ['-']]) {
    const child = spawn(process.execPath, [commandPath, 'watch', '-', ...flags]);
    children.push(child);
    const output = { stdout: '', stderr: '' };
    child.stdout.on('data', (text) => (output.stdout += text));
    child.stderr.on('data', (text) => (output.stderr += text));
    await until(() => output.stderr.includes('passed on'));
    child.stdin.end('epoch 1 loss 0.5\n');
    assert.equal([await once(child, 'close'), output.stdout], [[1, null], 'epoch 1 loss 0.5\n']);
    assert.match(output.stderr, /^rxjs-metrics: /);
  }
});

test('an output that is closed before the URL is printed does not end watch', async () => {
  const child = spawn(process.execPath, [commandPath, 'watch', '-', '--port', '0']);
  children.push(child);
  child.stdout.destroy();
  // More than a pipe holds, so it is taken only by a command that goes on reading.
  await printTo(child, 'Loading\n'.repeat(2 ** 17));
  assert.is(child.exitCode, null);
});

test('a table on standard input outlives stray lines, and its folds are told apart', async () => {
  const { child, shows } = await watch(folderWith(), '-');
  child.stdin.write('fold,epoch,loss\n0,1,0.875\nSaved checkpoint\n0,2,0.625\n');
  await shows('standard input loss', 0.625);
  child.stdin.write('1,1,0.375\n');
  await shows('fold=0 loss', 0.875);
  await shows('fold=1 loss', 0.375);
});

test('damaged binary data on standard input is reported, and the rest is still taken', async () => {
  const { child, output, shows } = await watch(folderWith(), '-');
  child.stdin.write(Buffer.concat([scalarRecord(1, 0.625), Buffer.alloc(64, 1)]));
  await shows('standard input loss', 0.625);
  await until(() => output.stderr.includes('standard input'));
  await new Promise((resolve, reject) =>
    child.stdin.write(Buffer.alloc(2 ** 22, 1), (error) => (error ? reject(error) : resolve(0))),
  );
  assert.equal([child.exitCode, output.stdout.split('\n').length], [null, 2]);
});

test('watch ends with an error once its only log has failed', async () => {
  const cwd = folderWith({ 'bad.csv': 'step,loss\n1,2\n2,0,5\n' });
  const { status, stderr } = await runCommand(['watch', 'bad.csv', '--port', '0'], { cwd });
  assert.is(status, 1);
  assert.match(stderr, /^rxjs-metrics: bad\.csv: line 3: [^\n]+\n$/);
});

test('a port that is none, or is busy, is refused', async () => {
  const cwd = folderWith();
  await assertRefusal(['watch', '.', '--port', 'http'], { cwd }, '--port');
  const { port } = new URL((await watch(cwd, '.')).output.stdout);
  await assertRefusal(['watch', '.', '--port', port], { cwd }, `rxjs-metrics: port ${port}`);
});

test.run();
