import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { moments, serializeStats } from 'rxjs-metrics';
import { readLog, type LogEntry, type ReadLogOptions } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect } from '../support/assertions.js';
import {
  event,
  field,
  fileWith,
  float32,
  float64,
  folderWith,
  record,
  scalarRecord,
  trainerState,
} from '../support/logs.js';
import { sampleFolder } from '../support/samples.js';

const read = (content: string | Uint8Array, options?: ReadLogOptions) => collect(readLog(fileWith(content), options));
const steps = async (content: string) => (await read(content)).map(({ step }) => step);

async function readWarned(content: string | Uint8Array) {
  const warnings: string[] = [];
  const entries = await read(content, { onWarning: (message) => warnings.push(message) });
  return { entries, warnings: warnings.join('\n') };
}

const history = [
  { step: 1, loss: 0.5 },
  { step: 2, loss: 0.25 },
];
const entries = history.map(({ step, loss }) => ({ step, metrics: { loss } }));
const lines = history.map((row) => JSON.stringify(row));

const sameLog: Record<string, string | Uint8Array> = {
  CSV: 'step,loss\n1,0.5\n2,0.25\n',
  'CSV from a German spreadsheet': Buffer.from('\ufeffLauf 7\t\r\n\r\nSTEP\tloss\r\n1\t0,5\r\n2\t0,25', 'utf16le'),
  'CSV with group names and units': 'run,train\nStep,loss\ncount,nats\n1,0.5\n2,0.25\n',
  'CSV with a note below it': 'step,loss\n1,0.5\n2,0.25\n\nStopped early\n',
  'JSON Lines': `${lines.join('\n')}\n`,
  'JSON Lines in UTF-16 with a comment': Buffer.from(`\ufeff// run 7\r\n${lines.join('\r\n\r\n')}`, 'utf16le'),
  'JSON Lines with numbers as text': '{" Step":"1","loss":"0.5"}\n{"Step":"2","loss":" 2.5e-1"}',
  'JSON Lines under a title': `Run 7\nseed: 1\n${lines.join('\n')}\n`,
  'a JSON array': JSON.stringify(history),
  'an indented JSON array': JSON.stringify(history, null, 2),
  'indented JSON objects': history.map((row) => JSON.stringify(row, null, 2)).join('\n'),
  'a trainer state': trainerState(history),
  'a trainer state on one line': JSON.stringify(JSON.parse(trainerState(history))),
  'an event file': Buffer.concat([scalarRecord(1, 0.5), scalarRecord(2, 0.25)]),
};
for (const [name, content] of Object.entries(sameLog)) {
  test(`readLog tells ${name} by its content`, async () => assert.equal(await read(content), entries));
}

test('the step is the first there is of the positions, and none of them is a metric', async () => {
  assert.equal(await read('Epoch,iter,Iteration,Global Step,STEP,time\n1,2,3,4,5,6\n'), [
    { step: 5, epoch: 1, metrics: { time: 6 } },
  ]);
  assert.equal(
    await steps('epoch,iter,iteration,global_step,x\n1,2,3,4,0\n1,2,3,,0\n1,2,,,0\n1,,,,0\n,,,,0\n'),
    [4, 3, 2, 1, 4],
  );
});

test('nan and inf are values, and NA, text and empty cells are not', async () => {
  const [{ metrics }] = await read('a,b,c,d,e,f\nnan,-inf,NA,,cat,True\n');
  assert.equal(metrics, { a: NaN, b: -Infinity, f: 1 });
  const [json] = await read(
    '{"a": NaN, "b": -Infinity, "NaN \\" NaN": Infinity, "c": null, "d": "", "e": [1], "f": true}',
  );
  assert.equal(json.metrics, { a: NaN, b: -Infinity, 'NaN " NaN': Infinity, f: 1 });
});

test('a metric named __proto__ is just a metric', async () => {
  const events = record(event(0, field(1, '__proto__'), [21, ...float32(2)]));
  for (const content of ['__proto__\n2\n', '{"__proto__":2}', '{"step":0,"metrics":{"__proto__":2}}', events]) {
    assert.equal(Object.entries((await read(content))[0].metrics), [['__proto__', 2]]);
  }
});

test('Keras may use any separator, quote a list and start its epochs over', async () => {
  assert.equal(await read('epoch:iou:loss:val_loss\r\n0:"""[1, 2]""":0.5:NA\r\n0:"""[3, 4]""":1e-04:NA\r\n'), [
    { step: 0, epoch: 0, metrics: { loss: 0.5 } },
    { step: 0, epoch: 0, metrics: { loss: 1e-4 } },
  ]);
});

test('a resumed run may repeat the header with more columns', async () => {
  assert.equal(await read('step,loss\n1,0.5\nacc,loss,step\n0.75,0.25,2\n'), [
    entries[0],
    { step: 2, metrics: { acc: 0.75, loss: 0.25 } },
  ]);
});

test('the rows of a second table are never read under the names of the first', async () => {
  assert.equal(await read('step,loss\n1,0.5\nepoch,acc\n3,1\n'), [
    entries[0],
    { step: 3, epoch: 3, metrics: { acc: 1 } },
  ]);
  await assertFails(read('a,b\n1,2\nc,d\n3,4\n'), 'FormatError', 'line 3', '--header');
  await assertFails(read('2024\nloss\n0.5\n'), 'FormatError', 'line 2', '--header');
  assert.equal(await read('2024\nloss\n0.5\n', { header: 2 }), [{ step: 0, metrics: { loss: 0.5 } }]);
});

test('the monitor file of Stable-Baselines3 counts its rows', async () => {
  assert.equal(await read('#{"t_start": 1.5, "env_id": "A-v0"}\nr,l,t,info\r\n-3,200,0.5,"{\'a\': 1}"\r\n'), [
    { step: 0, metrics: { r: -3, l: 200, t: 0.5 } },
  ]);
});

test("MMCV's run information is passed over, its mode is the phase, and its rates are metrics", async () => {
  const log = '{"env_info": "x", "seed": 7}\n{"mode": "train", "epoch": 1, "iter": 50, "lr": {"head": 0.5}}\n';
  assert.equal(await read(log), [{ step: 50, epoch: 1, phase: 'train', metrics: { 'lr/head': 0.5 } }]);
  const settings = '{"seed": 7, "hook_msgs": {}, "PALETTE": [[0, 0, 0]], "exp_name": "a"}\n';
  assert.equal(await read(`${settings}{"iter": 50, "loss": 1}\n`), [{ step: 50, metrics: { loss: 1 } }]);
  assert.equal(await read('{"seed": 7, "val": {"loss": 1}}\n'), [{ step: 0, metrics: { seed: 7, 'val/loss': 1 } }]);
  assert.equal(await read('{"seed": 7, "loss": 1}\n'), [{ step: 0, metrics: { seed: 7, loss: 1 } }]);
});

test("MMEngine's validation rows, whose step is the epoch, are a phase of their own", async () => {
  assert.equal(await read('{"time": 2, "iter": 10, "step": 110}\n{"time": 3, "step": 1}\n'), [
    { step: 110, metrics: { time: 2 } },
    { step: 1, phase: 'val', metrics: { time: 3 } },
  ]);
});

test('a tensor is a scalar once its tag has been declared one, in whichever file of the run', async () => {
  const declared = field(9, field(1, field(1, 'scalars')));
  const tensor = (step: number, tag: string, bytes: number[], metadata: number[] = []) =>
    record(event(step, field(1, tag), field(8, bytes), metadata));
  const run = folderWith({
    'events.out.tfevents.1': tensor(0, 'x', [8, 1, ...field(4, float32(0.5))], declared),
    'events.out.tfevents.2': Buffer.concat([
      tensor(1, 'x', [8, 1, 45, ...float32(1.5)]),
      tensor(2, 'x', [8, 2, ...field(6, float64(0.1))]),
      tensor(3, 'x', [8, 9, 80, 0xfe, ...Array(8).fill(0xff), 1]),
      tensor(4, 'x', [8, 19, ...field(13, [0x80, 0x78])]),
      tensor(5, 'x', [8, 14, ...field(4, [0x40, 0x40])]),
      tensor(5, 'x', [8, 14, ...field(13, [0xa0, 0x82, 0x03])]), // 0xc120 as a varint
      tensor(6, 'x', [8, 1, ...field(5, float32(1, 2))]),
      tensor(7, 'undeclared', [8, 1, ...field(4, float32(9))]),
      tensor(8, 'text', [8, 7, ...field(8, 'hello')], declared),
    ]),
  });
  const values = (await collect(readLog(run))).map(({ metrics }) => metrics);
  assert.equal(
    values,
    [0.5, 1.5, 0.1, -2, 1, 3, -10].map((x) => ({ x })),
  );
});

test('the folder of a trainer gives the history of its newest checkpoint', async () => {
  const run = folderWith({
    'checkpoint-9/trainer_state.json': trainerState(history.slice(0, 1)),
    'checkpoint-10/trainer_state.json': trainerState(history),
    'checkpoint-11/config.json': '{}',
  });
  assert.equal(await collect(readLog(pathToFileURL(run))), entries);
});

test('what a crash cut off is left out, with a warning', async () => {
  const cutRecord = Buffer.concat([scalarRecord(1, 0.5), scalarRecord(2, 0.25).subarray(0, 20)]);
  for (const content of [`${lines[0]}\n{"step": 2, "lo`, 'step,loss,x\n1,0.5,\n2,0.2', cutRecord]) {
    const result = await readWarned(content);
    assert.equal(result.entries, [entries[0]]);
    assert.match(result.warnings, /log: .*(line \d|byte \d+) is cut off/);
  }
  const restarted = await readWarned(`${lines[0]}\n{"step": 2, "lr": {"a": 1${lines[1]}\n`);
  assert.equal(restarted.entries, entries);
  assert.match(restarted.warnings, 'the start of line 2');
});

test('a word among numbers is left out with a warning, and a number in another form is refused', async () => {
  assert.match((await readWarned('step,loss\n1,0.5\n2,skipped\n')).warnings, '"skipped"');
  for (const cell of ['(0.5)', '0.5-', 'about 0.5', '0.5s']) {
    await assertFails(read(`step,loss\n1,${cell}\n2,1\n`), 'FormatError', cell, 'line 2', '--columns');
  }
  await assertFails(read('step,reward\n1,(0.5)\n2,(1.5)\n'), 'FormatError', 'line 2', '(0.5)');
  assert.equal(await read('step,x,loss\n1,(2),0.5\n2,1,0.25\n', { columns: ['Loss'] }), entries);
  assert.is((await read('step,commit\n1,1e5\n2,a3f2\n')).length, 2);
});

test('damage is an error that names the file and the place, after the entries before it', async () => {
  const damaged = Buffer.concat([scalarRecord(1, 0.5), scalarRecord(2, 0.25)]);
  damaged[damaged.length - 6] ^= 1;
  const faults: [string | Uint8Array, ...string[]][] = [
    [`${lines[0]}\n{"step": 2,\n${lines[1]}\n`, 'line 2', 'JSON'],
    [`${lines[0]}\n[2]\n`, 'line 2', 'object'],
    ['step,loss\n1,0.5\nTotal,0.5\n', 'line 3', '"Total"'],
    ['step,loss\n1,0.5\n2,0,25\n', 'line 3', 'got 3'],
    [trainerState(history).split('0.25')[0], 'cut off'],
    [damaged, 'byte 33', 'checksum'],
    [Buffer.concat([scalarRecord(1, 0.5), record([], 2 ** 40)]), 'byte 33', '256 MiB'],
  ];
  for (const [content, ...facts] of faults) {
    const path = fileWith(content);
    const seen: LogEntry[] = [];
    await assertFails(
      readLog(path).forEach((entry) => seen.push(entry)),
      'FormatError',
      path,
      ...facts,
    );
    assert.equal(seen, [entries[0]]);
  }
});

test('an empty log gives nothing, and what is no log is refused', async () => {
  for (const content of ['', '\n', 'step,loss\n', '[]', trainerState([])]) assert.equal(await read(content), []);
  await assertFails(read('Dear reader,\nthis is a letter.\n'), 'FormatError', 'expected a log');
  await assertFails(read(lines[0], { columns: ['lost'] }), 'FormatError', '"lost"', '"loss"');
  await assertFails(read('epoch_loss\n0_1.5\n'), 'FormatError', 'line 2', '--separator');
  await assertFails(read(serializeStats(moments(1))), 'FormatError', 'got statistics', 'loadStats');
  await assertFails(read('[1,2,3]\n'), 'FormatError', 'expected a JSON object');
  await assertFails(readLog(folderWith()), 'FormatError', 'folder');
  await assertFails(readLog(join(folderWith(), 'absent.csv')), 'Error', 'absent.csv', 'ENOENT');
});

test('bad arguments throw at the call', () => {
  assertThrows(() => readLog('a', { folow: true } as any), 'TypeError', 'readLog', '"folow"');
  assertThrows(() => readLog('a', { separator: ';;' }), 'RangeError', 'one character');
  assertThrows(() => readLog('a', { encoding: 'klingon' }), 'RangeError', '"klingon"');
  assertThrows(() => readLog(7 as any), 'TypeError', 'path');
});

for (const kind of ['logs', 'tfevents']) {
  const folder = sampleFolder(test, kind);
  for (const name of folder ? readdirSync(folder).filter((file) => !file.endsWith('.expected.json')) : []) {
    test(`the sample ${name} gives its expected series`, async () => {
      const { rows, series } = JSON.parse(readFileSync(join(folder!, `${name}.expected.json`), 'utf8'));
      const log = await collect(readLog(join(folder!, name)));
      if (rows) assert.is(log.length, rows);
      const names = new Set(log.flatMap(({ metrics }) => Object.keys(metrics)));
      assert.equal(
        [...names].sort(),
        Object.keys(series)
          .filter((key) => key !== 'step' && key !== 'epoch')
          .sort(),
      );
      for (const [key, expected] of Object.entries<any>(series)) {
        const valueOf = (entry: LogEntry) => (key === 'step' || key === 'epoch' ? entry[key] : entry.metrics[key]);
        const points = log.filter((entry) => valueOf(entry) !== undefined);
        const values = points.map(valueOf) as number[];
        const mean = values.reduce((sum, value) => sum + value) / values.length;
        assert.is(values.length, expected.count, key);
        assertClose(
          [values[0], values.at(-1), mean],
          [expected.first, expected.last, expected.mean].map(Number),
          1e-12,
          key,
        );
        if ('lastStep' in expected)
          assert.equal([points[0].step, points.at(-1)!.step], [expected.firstStep, expected.lastStep]);
      }
    });
  }
}

test.run();
