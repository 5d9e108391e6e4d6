import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  truncateSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Subscription } from 'rxjs';
import { readLog } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails } from '../support/assertions.js';
import { fileWith, folderWith, put, scalarRecord, trainerState, until } from '../support/logs.js';

const subscriptions: Subscription[] = [];
test.after.each(() => subscriptions.splice(0).forEach((subscription) => subscription.unsubscribe()));

/** Follows a log, and gives a function that waits for exactly these further entries, each as "step:loss". */
function follow(path: string, encoding?: string) {
  const seen: string[] = [];
  subscriptions.push(
    readLog(path, { follow: true, encoding }).subscribe({
      next: ({ step, metrics }) => seen.push(`${step}:${metrics.loss}`),
      error: (error) => seen.push(error.message),
    }),
  );
  return async (...expected: string[]) => {
    await until(
      () => seen.length >= expected.length,
      () => `${expected}, with only ${seen}`,
    );
    assert.equal(seen.splice(0), expected);
  };
}

/** Lets the follower meet a passing state. The tests hold whether it does or not. */
const linger = () => sleep(150);

test('follow waits for a missing file, its header and an unfinished line', async () => {
  const path = join(folderWith(), 'later/metrics.csv');
  const expect = follow(path);
  await linger();
  put(path, 'step,lo');
  await linger();
  appendFileSync(path, 'ss\r\n1,0.5\r\n2,0.2');
  await expect('1:0.5');
  appendFileSync(path, '5\r\n');
  await expect('2:0.25');
});

test('a rewrite with a wider, reordered header emits nothing twice, even when caught halfway', async () => {
  const path = fileWith('step,loss\n1,0.5\n2,nan\n2,nan\n');
  const expect = follow(path);
  await expect('1:0.5', '2:NaN', '2:NaN');
  put(path, 'acc,loss,step\n,0.5,1\n,n');
  await linger();
  appendFileSync(path, 'an,2\n,nan,2\n,nan,2\n1,0.125,3\n');
  await expect('2:NaN', '3:0.125');
});

test('a rewrite is noticed in a long file that has only grown', async () => {
  const rows = Array.from({ length: 20_000 }, (_, step) => step);
  const path = fileWith(`step,loss\n${rows.map((step) => `${step},1\n`).join('')}`);
  const expect = follow(path);
  await expect(...rows.map((step) => `${step}:1`));
  put(path, `loss,step\n${[...rows, 20_000].map((step) => `1,${step}\n`).join('')}`);
  await expect('20000:1');
});

test('a new run in the same file is emitted whole, even at the same size', async () => {
  const path = fileWith('epoch,loss\n0,9\n1,8\n');
  const expect = follow(path);
  await expect('0:9', '1:8');
  put(path, 'epoch,loss\n0,7\n1,8\n');
  await expect('0:7', '1:8');
  rmSync(path);
  await linger();
  put(path, '{"epoch": 0, "loss": 5}\n');
  await expect('0:5');
});

test('a run that went back to a checkpoint is not repeated by a later rewrite', async () => {
  const path = fileWith('step,loss\n1,9\n2,8\n3,7\n');
  const expect = follow(path);
  await expect('1:9', '2:8', '3:7');
  put(path, 'step,loss\n1,9\n2,5\n');
  await expect('2:5');
  put(path, 'loss,step\n9,1\n5,2\n4,3\n');
  await expect('3:4');
});

test('a file that keeps only its newest rows gives each once', async () => {
  const path = fileWith('step,loss\n1,9\n2,8\n3,7\n');
  const expect = follow(path);
  await expect('1:9', '2:8', '3:7');
  put(`${path}.new`, 'step,loss\n2,8\n3,7\n4,6\n');
  renameSync(`${path}.new`, path);
  await expect('4:6');
});

test('rotation loses no row, and the new file may do without a header', async () => {
  const path = fileWith('step,loss\n1,9\n');
  const expect = follow(path);
  await expect('1:9');
  appendFileSync(path, '2,8\n');
  renameSync(path, `${path}.1`);
  put(path, '3,7\n');
  await expect('2:8', '3:7');
  put(path, '4,6\n');
  await expect('4:6');
});

test('a trainer is followed from checkpoint to checkpoint, through a half-written state', async () => {
  const history = [1, 2, 3].map((step) => ({ loss: 10 - step, step }));
  const run = folderWith({ 'checkpoint-1/trainer_state.json': trainerState(history.slice(0, 1)) });
  const expect = follow(run);
  await expect('1:9');
  const [state, path] = [trainerState(history), join(run, 'checkpoint-3/trainer_state.json')];
  const half = state.indexOf('"loss": 7');
  put(path, state.slice(0, half));
  await expect('2:8');
  appendFileSync(path, state.slice(half));
  await expect('3:7');
});

test('a whole log on one line needs no line end', async () => {
  const path = fileWith('{"log_history":[{"step":1,"loss":9}]}');
  const expect = follow(path);
  await expect('1:9');
  put(path, '{"log_history":[{"step":1,"loss":9},{"step":2,"loss":8}]}');
  await expect('2:8');
});

test('event files are followed through a cut-off record and a restart', async () => {
  const second = scalarRecord(2, 8);
  const run = folderWith({ 'events.out.tfevents.1': Buffer.concat([scalarRecord(1, 9), second.subarray(0, 15)]) });
  const expect = follow(run);
  await expect('1:9');
  appendFileSync(join(run, 'events.out.tfevents.1'), second.subarray(15));
  await expect('2:8');
  put(join(run, 'events.out.tfevents.2'), scalarRecord(2, 7));
  await expect('2:7');
});

test('an unclear decimal mark waits for the row that settles it', async () => {
  const path = fileWith('step;loss\n1;2,125\n');
  const expect = follow(path);
  await linger();
  appendFileSync(path, '2;0,5\n');
  await expect('1:2.125', '2:0.5');
});

test('damage that stays is an error', async () => {
  const path = fileWith('{"step": 1, "loss": 9}\n{nonsense\n');
  await assertFails(readLog(path, { follow: true }), 'FormatError', path, 'line 2');
});

test('a rewrite that fills a new column with nan emits nothing twice', async () => {
  const path = fileWith('step,loss\n1,9\n2,8\n');
  const expect = follow(path);
  await expect('1:9', '2:8');
  put(path, 'step,loss,acc\n1,9,nan\n2,8,nan\n3,7,0.5\n');
  await expect('3:7');
});

for (const encoding of ['utf8', 'utf16le'] as const) {
  test(`copying and truncating ${encoding} under a writer that does not append loses no row`, async () => {
    const path = fileWith('');
    const file = openSync(path, 'w');
    const write = (text: string) => writeSync(file, Buffer.from(text, encoding));
    write('\ufeffstep,loss\n1,9\n');
    // The byte order mark goes with the truncation.
    const expect = follow(path, encoding.replace('utf', 'utf-'));
    await expect('1:9');
    for (const step of [2, 3]) {
      truncateSync(path);
      await linger();
      write(`${step},8\n`);
      await expect(`${step}:8`);
    }
    closeSync(file);
  });
}

test('a writer that is killed in a row and then appends loses only the joined line', async () => {
  const path = fileWith('step,loss\n');
  // Like a buffered writer, it hands over its bytes where its buffer ends, and not where a row does.
  const writer = `const { appendFileSync } = require('node:fs');
    appendFileSync(process.argv[1], process.argv[2]);
    process.kill(process.pid, 'SIGKILL');`;
  const writeAndDie = (text: string) => spawnSync(process.execPath, ['-e', writer, path, text]);
  const expect = follow(path);
  writeAndDie('1,0.5\n2,0.');
  await expect('1:0.5');
  writeAndDie('2,0.25\n');
  await linger();
  writeAndDie('3,0.125\n');
  await expect('3:0.125');
});

test('a folder is followed from the moment that it appears', async () => {
  const root = folderWith();
  const runs = Array.from({ length: 100 }, (_, run) => join(root, `${run}`));
  const expects = runs.map((path) => follow(path));
  for (const run of runs) {
    put(join(run, 'events.out.tfevents.1'), scalarRecord(1, 9));
    await sleep(2);
  }
  for (const expect of expects) await expect('1:9');
});

test('with more logs than open files, a rotation still loses no row', async () => {
  const root = folderWith();
  const paths = Array.from({ length: 80 }, (_, log) => join(root, `${log}.csv`));
  for (const path of paths) put(path, 'step,loss\n1,9\n');
  const expects = paths.map((path) => follow(path));
  for (const expect of expects) await expect('1:9');
  if (existsSync('/proc/self/fd')) assert.ok(readdirSync('/proc/self/fd').length < paths.length);
  for (const path of paths) {
    appendFileSync(path, '2,8\n');
    renameSync(path, `${path}.1`);
    put(path, '3,7\n');
  }
  for (const expect of expects) await expect('2:8', '3:7');
});

if (existsSync('/proc/self/fd')) {
  test('unsubscribing closes the file', async () => {
    const path = fileWith('step,loss\n1,9\n');
    const target = (descriptor: string) => {
      try {
        return readlinkSync(`/proc/self/fd/${descriptor}`);
      } catch {
        return undefined;
      }
    };
    const isOpen = () => readdirSync('/proc/self/fd').map(target).includes(path);
    await follow(path)('1:9');
    assert.ok(isOpen());
    subscriptions[0].unsubscribe();
    await until(() => !isOpen());
  });
}

test.run();
