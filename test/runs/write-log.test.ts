import { deepStrictEqual } from 'node:assert';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { from, map, of } from 'rxjs';
import { readLog, writeLog, writeTensorBoard, type LogEntry } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect } from '../support/assertions.js';
import { fileWith, folderWith } from '../support/logs.js';

test('readLog restores what writeLog wrote, to the bit, and any parser reads the lines', async () => {
  const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
  const name = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('__proto__', 'step', 'time', ' NaN', 'log_history', 'metrics'),
  );
  const metrics = fc
    .array(fc.tuple(name, fc.oneof(fc.double(), fc.constantFrom(NaN, -0, Infinity))))
    .map(Object.fromEntries);
  const entry = fc.record(
    { step: finite, epoch: finite, time: finite, size: finite, phase: name, metrics },
    { requiredKeys: ['step', 'metrics'], noNullPrototype: true },
  );
  const entries: LogEntry[] = [
    { step: 0, metrics: { log_history: 1 } },
    ...fc.sample(entry, { seed: 2, numRuns: 300 }),
  ];
  const path = join(folderWith(), 'new/log.jsonl');
  await collect(from(entries).pipe(writeLog(path)));
  deepStrictEqual(await collect(readLog(path)), entries);
  assert.is(
    readFileSync(path, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)).length,
    301,
  );
});

test('a value is stored before it is passed on, unchanged', async () => {
  const path = fileWith('');
  const value = { Step: 5, loss: 1, done: true, later: null };
  const [[passed, stored]] = await collect(
    of(value).pipe(
      writeLog(path),
      map((same) => [same, readFileSync(path, 'utf8')]),
    ),
  );
  assert.is(passed, value);
  assert.is(stored, '{"step":5,"metrics":{"loss":1,"done":1}}\n');
});

test('writeLog appends after a missing line end and after a crash', async () => {
  for (const ending of ['', '\n', '\n{"step":7,"metrics":{"val']) {
    const path = fileWith(`{"step":7,"metrics":{"value":1}}${ending}`);
    await collect(of(2, 3).pipe(writeLog(path)));
    const log = await collect(readLog(path));
    assert.equal(
      log.map(({ step, metrics }) => [step, metrics.value]),
      [
        [7, 1],
        [0, 2],
        [1, 3],
      ],
    );
  }
});

test('writeLog leaves a file of another kind alone', async () => {
  for (const content of ['step,loss\n1,2\n', '{\n  "log_history": []\n}\n']) {
    const path = fileWith(content);
    await assertFails(of(1).pipe(writeLog(path)), 'FormatError', path, 'JSON Lines');
    assert.is(readFileSync(path, 'utf8'), content);
  }
});

test('a bad value is an error that leaves the earlier ones whole', async () => {
  const path = fileWith('');
  await assertFails(
    of<any[]>({ loss: 1 }, { loss: 'high' }).pipe(writeLog(path)),
    'TypeError',
    'writeLog: input 1',
    '"loss"',
  );
  assert.equal(await collect(readLog(path)), [{ step: 0, metrics: { loss: 1 } }]);
  await assertFails(of({ step: NaN, metrics: {} }).pipe(writeLog(path)), 'RangeError', 'step');
  await assertFails(of({ step: 0.5, loss: 1 }).pipe(writeTensorBoard(folderWith())), 'RangeError', 'whole step');
  assertThrows(() => writeLog(''), 'RangeError', 'writeLog', 'path');
});

if (existsSync('/dev/full')) {
  test('a full disk is an error that names the file', async () => {
    await assertFails(of(1).pipe(writeLog('/dev/full')), 'Error', 'writeLog: /dev/full', 'ENOSPC');
  });
}

test('writeTensorBoard writes the bytes that TensorBoard was seen to load', async () => {
  const folder = folderWith();
  const entries: LogEntry[] = [
    { step: 0, time: 1700000000000, metrics: { loss: 0, größe: 1.5 } },
    { step: 2 ** 40, time: 1700000001250, phase: 'epoch', metrics: { loss: NaN } },
  ];
  const now = Date.now;
  Date.now = () => 1700000000000;
  await collect(from(entries).pipe(writeTensorBoard(folder))).finally(() => (Date.now = now));
  const [name] = readdirSync(folder);
  assert.match(name, /^events\.out\.tfevents\.1700000000\./);
  // Both loaders of TensorBoard 2.20 show these three series, with these steps, times and values.
  const records = [
    '1800000000000000a37f4b220900000040fc54d9411a0d627261696e2e4576656e743a32eced8f9d',
    '2a00000000000000ae8d91f50900000040fc54d94110002a1d0a0b0a046c6f737315000000000a0e0a076772c3b6c39f65150000c03f15f73a39',
    '2500000000000000eabc36f30900005040fc54d941108080808080202a130a110a0a65706f63682f6c6f7373150000c07f40397b6a',
  ];
  assert.is(readFileSync(join(folder, name), 'hex'), records.join(''));
  assert.equal(await collect(readLog(folder)), [
    entries[0],
    { step: 2 ** 40, time: 1700000001250, metrics: { 'epoch/loss': NaN } },
  ]);
});

test('each start of writeTensorBoard makes a file that sorts after the others', async () => {
  const folder = folderWith();
  for (let run = 0; run < 12; run++) await collect(of(run).pipe(writeTensorBoard(folder)));
  const values = (await collect(readLog(folder))).map(({ metrics }) => metrics.value);
  assert.equal(values, [...Array(12).keys()]);
});

test.run();
