// The built command with real workers. pieces.test.ts tries the cuts themselves.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { scratchFolder } from '../support/binary-files.js';
import { assertRefusal, commandPath, runCommand } from '../support/command.js';

const ROWS = 40_000;
// More words than a profile keeps, so that their counts depend on where the table is cut.
const row = (at: number) =>
  `${at},${Math.sin(at)},w${at % 2 ? at % 7 : (at * at) % 9973},${at % 4 ? 'yes' : 'no'},yes\n`;
const table = `n,wave,word,is,said\n${Array.from({ length: ROWS }, (_, at) => row(at)).join('')}`;
const cwd = scratchFolder({
  'a.csv': table,
  'bad.csv': table.replace('\n39000,', '\nx,').replace('\n30000,', '\ny,'),
})();

const env = { ...process.env, RXJS_METRICS_PIECES: '24', NODE_DEBUG: 'rxjs-metrics' };

/** Makes the main thread wait before its first piece until a worker has sent one, so that a worker surely takes part. */
const AWAIT_WORKER = `
import threads from 'node:worker_threads';
import files from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
const [{ postMessage }, { open }] = [threads.Worker.prototype, files];
let heard;
threads.Worker.prototype.postMessage = function (pass) {
  heard = new Promise((resolve) => this.once('message', resolve).once('error', resolve));
  postMessage.call(this, pass);
};
files.open = async (...args) => (await heard, open(...args));
syncBuiltinESMExports();`;
const node = ['--import', `data:text/javascript,${encodeURIComponent(AWAIT_WORKER)}`];

async function withThreads(threads: number, args: string[]) {
  const { status, stdout, stderr } = await runCommand([...args, '--threads', String(threads)], { cwd, env, node });
  assert.is(status, 0, stderr);
  assert.match(stderr, `pieces: 24, threads: ${threads}`);
  assert.not.match(stderr, 'starting again');
  // Stored statistics say when they were made.
  return JSON.parse(stdout, (key, value) => (key === 'run' || key === 'checksum' ? undefined : value));
}

async function onAnyThreads(...args: string[]) {
  const [one, two] = await Promise.all([withThreads(1, args), withThreads(2, args)]);
  assert.equal(two, one);
  return two;
}

test('each command gives every digit alike on one thread and on two', async () => {
  const { count, columns } = await onAnyThreads('profile', 'a.csv', '--json');
  assert.equal([count, columns.n.mean, columns.is.top[0]], [ROWS, 19_999.5, ['yes', 30_000]]);
  assert.ok(columns.word.maxError > 0);
  const flags = ['--target', 'is', '--prediction', 'said', '--from', 'labels', '--json'];
  assert.is((await onAnyThreads('evaluate', 'a.csv', ...flags)).metrics.accuracy, 0.75);
  assert.is(
    (await onAnyThreads('fit', 'a.csv', '--distribution', '--origin', 'a', '-o', '-')).snapshot.fields.counts[0],
    ROWS,
  );
  assert.is((await withThreads(2, ['drift', 'a.csv', 'a.csv', '--json'])).drifted, false);
});

test('a failure in a worker ends as one line about the first bad row', async () => {
  const options = { cwd, node, env: { ...env, NODE_DEBUG: '' } };
  await assertRefusal(['fit', 'bad.csv', '-o', '-', '--threads', '2'], options, 'bad.csv: line 30002: ', '"y"');
  await assertRefusal(['fit', 'a.csv', '-o', '-', '--threads', '0'], { cwd }, 'a whole number from 1');
});

test('a small file starts no worker', async () => {
  const options = { cwd, env: { ...process.env, NODE_DEBUG: 'worker' } };
  const { status, stderr } = await runCommand(['profile', 'a.csv', '--threads', '2'], options);
  assert.equal([status, stderr], [0, '']);
});

test('Ctrl-C ends the command while its workers run', async () => {
  const child = spawn(process.execPath, [commandPath, 'profile', 'a.csv', '--threads', '2'], {
    cwd,
    env: { ...env, NODE_DEBUG: 'worker' },
  });
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  assert.equal(await once(child, 'close'), [null, 'SIGINT']);
});

test.run();
