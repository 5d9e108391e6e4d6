import { readLog, writeTensorBoard, type LogEntry, type ReadLogOptions } from 'rxjs-metrics/node';
import { firstValueFrom, from, take, toArray } from 'rxjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, collect } from '../support/assertions.js';
import { fileWith, folderWith, scalarRecord } from '../support/logs.js';
import { seriesOfRuns } from '../support/runs.js';

/** Each entry as "step[/phase] name=value …", between semicolons. */
const spell = (entries: LogEntry[]) =>
  entries
    .map(({ step, phase, metrics }) =>
      [phase ? `${step}/${phase}` : step, ...Object.entries(metrics).map((metric) => metric.join('='))].join(' '),
    )
    .join('; ');

async function readPath(path: string, options?: ReadLogOptions) {
  const warnings: string[] = [];
  const entries = await collect(readLog(path, { ...options, onWarning: (message) => warnings.push(message) }));
  return { entries: spell(entries), warnings: warnings.join('\n') };
}

const read = (content: string | Uint8Array, options?: ReadLogOptions) => readPath(fileWith(content), options);
const lines = (...rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

const tables: Record<string, [text: string, entries: string]> = {
  'long form with no header': ['0 val 11.0\n0 probe 0.25\n1 val 9.7\n', '0 val=11; 0 probe=0.25; 1 val=9.7'],
  'long form with phases and no header': ['5 train loss 2\n5 val loss 3\n', '5/train loss=2; 5/val loss=3'],
  'names and values with no steps': ['loss,2\nacc,0.5\nloss,1\n', '0 loss=2; 1 acc=0.5; 2 loss=1'],
  'long form': ['step,name,value\n1,loss,4\n1,acc,0.5\n2,loss,3\n', '1 loss=4; 1 acc=0.5; 2 loss=3'],
  "MLflow's download": ['run_id,key,value,step,timestamp\nab,loss,2,7,99\n', '7 timestamp=99 loss=2'],
  'a value among other metrics': ['step,name,value,entropy\n1,ppo,4,2\n', '1 value=4 entropy=2'],
  'a split column': ['step,split,loss\n1,train,4\n1,val,5\n', '1/train loss=4; 1/val loss=5'],
  'a split that is a number': ['step,split,loss\n1,0,4\n', '1 split=0 loss=4'],
  "fastai's history": ['epoch,valid_loss,time\n0,1,00:12\n1,0.5,00:11\n', '0 valid_loss=1; 1 valid_loss=0.5'],
  "Spinning Up's progress": ['Epoch\tAverageEpRet\t\n3\t10.5\t\n', '3 AverageEpRet=10.5'],
  "Stable-Baselines3's progress": [
    'time/total_timesteps,loss\n2048,\n4096,2\n',
    '2048 time/total_timesteps=2048; 4096 time/total_timesteps=4096 loss=2',
  ],
  "Caffe's parsed log": ['NumIters,loss\n20.0,2\n', '20 NumIters=20 loss=2'],
  "TensorFlow's printed tensors": ['epoch,lr\n0,"tf.Tensor(0.5, shape=(), dtype=float32)"\n', '0 lr=0.5'],
  'a header with quotes and a comma': ['"a, ""b""",x\n1,2\n', '0 a, "b"=1 x=2'],
};

const jsonLines: Record<string, [text: string, entries: string]> = {
  'rows that each have a config': [
    lines({ reward: 1, config: { lr: 0.5 } }, { reward: 2, config: { lr: 0.5 } }),
    '0 reward=1 config/lr=0.5; 1 reward=2 config/lr=0.5',
  ],
  'settings above the rows': [lines({ config: 'a.py', lr: 0.5 }, { step: 1, loss: 2 }), '1 loss=2'],
  'a list above the rows': [lines({ classes: [0, 1] }, { step: 1, loss: 2 }), '1 loss=2'],
  'rows with lists': [lines({ reward: 1, losses: [1, 2] }, { reward: 2, losses: [3, 4] }), '0 reward=1; 1 reward=2'],
  'rows with a score for each class': [lines({ acc: { 0: 0.5 } }, { acc: { 0: 1 } }), '0 acc/0=0.5; 1 acc/0=1'],
  "LLaMA-Factory's steps": [lines({ current_steps: 5, epoch: 0, loss: 2 }), '5 current_steps=5 loss=2'],
  "the steps of Weights & Biases' history": [lines({ _step: 5, loss: 2 }), '5 _step=5 loss=2'],
  "RLlib's results": [
    lines({ training_iteration: 3, hist: { reward: [1, 2] }, reward: 2 }),
    '3 training_iteration=3 reward=2',
  ],
  "fairseq's rows": [lines({ epoch: 1, loss: '9.5', num_updates: '100' }), '100 loss=9.5 num_updates=100'],
  'long form beside the name of the run': [lines({ step: 1, name: 'a', metric: 'loss', value: 2 }), '1 loss=2'],
  'a printed tensor': [lines({ step: 1, loss: "tensor(0.5, device='cuda:0')" }), '1 loss=0.5'],
};

const documents: Record<string, [value: unknown, entries: string]> = {
  "Keras's history": [{ loss: [0.9, 0.5], val_loss: [1, 0.7] }, '0 loss=0.9 val_loss=1; 1 loss=0.5 val_loss=0.7'],
  'a history with its epochs and settings': [
    { params: { epochs: 2 }, epoch: [5, 6], history: { loss: [2, 1] } },
    '5 loss=2; 6 loss=1',
  ],
  'columns of text and of single elements': [
    { loss: ['2', '1'], acc: [[0.5], [1]] },
    '0 loss=2 acc=0.5; 1 loss=1 acc=1',
  ],
  'columns with gaps': [{ loss: [2, 1], val_loss: [null, 3] }, '0 loss=2; 1 loss=1 val_loss=3'],
  'phases with steps of their own': [
    { train: { step: [1, 2], loss: [4, 3] }, val: { step: [2], loss: [5] } },
    '1 train/loss=4; 2 train/loss=3; 2 val/loss=5',
  ],
  "XGBoost's results": [{ train: { rmse: [2] }, eval: { rmse: [3] } }, '0 train/rmse=2 eval/rmse=3'],
  "Sacred's metrics": [{ loss: { steps: [10, 20], timestamps: ['a', 'b'], values: [2, 1] } }, '10 loss=2; 20 loss=1'],
  "tensorboardX's export": [{ loss: [[1600000000.5, 10, 2]] }, '10 loss=2'],
  'pairs of step and value': [
    {
      loss: [
        [8, 2],
        [9, 1],
      ],
    },
    '8 loss=2; 9 loss=1',
  ],
  "pandas' columns": [{ loss: { 0: 0.9, 1: 0.5 } }, '0 loss=0.9; 1 loss=0.5'],
  "pandas' index": [{ 3: { loss: 2 }, 4: { loss: 1 } }, '3 loss=2; 4 loss=1'],
  "pandas' split": [{ columns: ['epoch', 'loss'], index: [0], data: [[7, 2]] }, '7 loss=2'],
  "pandas' table": [{ schema: { fields: [{ name: 'loss' }] }, data: [{ loss: 2 }, { loss: 1 }] }, '0 loss=2; 1 loss=1'],
  'a key for each epoch': [{ epoch_1: { loss: 2 }, epoch_2: { loss: 1 } }, '1 loss=2; 2 loss=1'],
  'a list of rows for each phase': [
    { train: [{ epoch: 1, loss: 2 }], val: [{ epoch: 1, loss: 3 }] },
    '1/train loss=2; 1/val loss=3',
  ],
  "MLflow's reply": [{ metrics: [{ key: 'loss', value: 2, step: 5 }] }, '5 loss=2'],
  "CatBoost's log": [
    {
      meta: { iteration_count: 2 },
      iterations: [
        { learn: [4], iteration: 0 },
        { learn: [3], iteration: 1 },
      ],
    },
    '0 learn=4; 1 learn=3',
  ],
  "CatBoost's log of several metrics": [
    { meta: { test_metrics: [{ name: 'Logloss' }, { name: 'AUC' }] }, iterations: [{ test: [4, 0.5], iteration: 0 }] },
    '0 test/Logloss=4 test/AUC=0.5',
  ],
  "TensorBoard's download": [
    [
      [1600000000.5, 1, 2.5],
      [1600000001.5, 2, 2],
    ],
    '1 Value=2.5; 2 Value=2',
  ],
  'rows below their names': [
    [
      ['step', 'loss'],
      [5, 2],
    ],
    '5 loss=2',
  ],
  "skorch's history": [[{ batches: [{ loss: 9 }], epoch: 1, loss: 2 }], '1 loss=2'],
};

/** As Windows saves it. */
const resaved = (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');

for (const [name, [text, entries]] of Object.entries({ ...tables, ...jsonLines })) {
  test(`a log of ${name} is read, clean and as Windows saves it`, async () => {
    for (const content of [text, text.trimEnd(), resaved(text)])
      assert.equal(await read(content), { entries, warnings: '' });
  });
}

for (const [name, [value, entries]] of Object.entries(documents)) {
  test(`a document of ${name} is read on one line, indented, and when followed`, async () => {
    const forms = [JSON.stringify(value), JSON.stringify(value, null, 2)];
    for (const content of [...forms, `${forms[0]}\n`, resaved(forms[1])]) {
      assert.equal(await read(content), { entries, warnings: '' });
    }
    for (const content of forms) {
      const followed$ = readLog(fileWith(content), { follow: true }).pipe(take(entries.split(';').length), toArray());
      assert.is(spell(await firstValueFrom(followed$)), entries);
    }
  });
}

test("TensorBoard's download keeps its times", async () => {
  const [{ time }] = await collect(readLog(fileWith('[[1600000000.5,1,2.5]]')));
  assert.is(time, 1600000000500);
});

test('numbers beside the lists of a document are final results or parameters', async () => {
  const [run] = Object.values(await seriesOfRuns(fileWith('{"lr": 0.5, "loss": [2, 1], "test_acc": 0.75}')));
  assert.equal(run, { lr: 0.5, loss: '0:2 1:1', test_acc: '1:0.75' });
});

test('what is left out gets a warning', async () => {
  const cases: [string, string, RegExp][] = [
    ['{"notes": [["a", "b"]]}', '', /no numbers/],
    ['Steps,loss\n100,2\n200,1\n', '0 Steps=100 loss=2; 1 Steps=200 loss=1', /^[^\n]*"Steps".*--step\)[^\n]*$/],
    ['r,l\n9,90\n5625\n12,120\n', '0 r=9 l=90; 1 r=12 l=120', /line 3 /],
    ['#Iters Loss\n0 9\n10 8\n30\n', '0 Iters=0 Loss=9; 10 Iters=10 Loss=8', /line 4 /],
  ];
  for (const [content, entries, warning] of cases) {
    const result = await read(content);
    assert.is(result.entries, entries);
    assert.match(result.warnings, warning);
  }
});

test('a row that was cut off in its step, and appended to, is left out with a warning', async () => {
  const { entries, warnings } = await read('step,loss\n100,9\n110,8\n120,7\n13110,6\n120,5\n');
  assert.is(entries, '100 loss=9; 110 loss=8; 120 loss=7; 120 loss=5');
  assert.match(warnings, /line 5 .*13110/);
});

test('a leap in the steps is kept unless the next row goes on from its last digits', async () => {
  const top = 'step,loss\n100,9\n110,8\n120,7\n1000,6\n';
  const entries = '100 loss=9; 110 loss=8; 120 loss=7; 1000 loss=6';
  assert.equal(await read(top), { entries, warnings: '' });
  assert.equal(await read(`${top}2000,5\n`), { entries: `${entries}; 2000 loss=5`, warnings: '' });
  assert.equal(await read(`${top}130,5\n`), { entries: `${entries}; 130 loss=5`, warnings: '' });
});

test('a column of times, or of labels at rising steps, tells no series apart', async () => {
  assert.is((await read('epoch,at,loss\n1,Mon 10:01,4\n1,Mon 10:02,3\n')).warnings, '');
  assert.is((await read('step,file,loss\n1,cat,4\n2,dog,3\n')).warnings, '');
});

test('columns chooses among the metrics of long form, or takes its values as they are', async () => {
  const log = 'step,name,value\n1,loss,4\n2,acc,0.5\n';
  assert.is((await read(log, { columns: ['acc'] })).entries, '1; 2 acc=0.5');
  assert.is((await read(log, { columns: ['value'] })).entries, '1 value=4; 2 value=0.5');
});

test('the option step names the column of the step, which a row may leave empty', async () => {
  assert.is(
    (await read('Tokens,step,loss\n100,1,2\n,2,1\n', { step: 'tokens' })).entries,
    '100 step=1 loss=2; 100 step=2 loss=1',
  );
  assert.is((await read('epoch,step,loss\n3,100,2\n', { step: 'epoch' })).entries, '3 step=100 loss=2');
  assert.is((await read('[[10,2],[20,1]]', { step: '0' })).entries, '10 1=2; 20 1=1');
  for (const content of ['step,loss\n1,2\n', '{"step":1,"loss":2}']) {
    await assertFails(read(content, { step: 'tokens' }), 'FormatError', '"tokens"', '--step', '"loss"');
  }
});

const goodRows: Record<string, Buffer[]> = {
  CSV: ['step,loss\n1,9\n', '2,8\n', '3,7\n'].map((text) => Buffer.from(text)),
  'JSON Lines': [1, 2, 3].map((step) => Buffer.from(lines({ step, loss: 10 - step }))),
  'an event file': [1, 2, 3].map((step) => scalarRecord(step, 10 - step)),
};
for (const [name, rows] of Object.entries(goodRows)) {
  test(`the NUL bytes that a crash leaves in ${name} are a warning, wherever they stand`, async () => {
    for (const hole of [Buffer.alloc(37), Buffer.alloc(200_000)]) {
      const cutOff = Buffer.concat([rows[1].subarray(0, -3), hole]);
      const places = [
        [hole, ...rows],
        [rows[0], hole, ...rows.slice(1)],
        [...rows, hole],
        [...rows, cutOff],
        [rows[0], cutOff, ...rows.slice(1)],
      ];
      for (const parts of places) {
        const { entries, warnings } = await read(Buffer.concat(parts));
        assert.is(entries, '1 loss=9; 2 loss=8; 3 loss=7');
        assert.match(warnings, /^[^\n]*NUL bytes[^\n]*$/);
      }
    }
  });
}

test('what systems and tools leave beside an event file is passed over', async () => {
  const name = 'events.out.tfevents.1.host';
  const sideFiles = [`._${name}`, `${name}\uf03aZone.Identifier`, `${name}.md5`, `${name}.bak`, `${name}~`];
  const run = folderWith({
    [name]: scalarRecord(1, 9),
    ...Object.fromEntries(sideFiles.map((side) => [side, '\0\x05junk'])),
  });
  assert.equal(await readPath(run), { entries: '1 loss=9', warnings: '' });
});

test('tags that are alike, long or many keep their own names', async () => {
  // "Aa" and "BB" have the same hash.
  const tags = ['Aa', 'BB', 'Aa', 'エラー', 'x'.repeat(300), ...Array.from({ length: 5000 }, (_, at) => `layer${at}`)];
  const run = folderWith();
  await collect(from(tags.map((tag, step) => ({ step, metrics: { [tag]: 1 } }))).pipe(writeTensorBoard(run)));
  const names = (await collect(readLog(run))).flatMap(({ metrics }) => Object.keys(metrics));
  assert.equal(names, tags);
});

test('an event keeps its step, its time and its tag, whatever number of bytes they take', async () => {
  const steps = [0, 1, 127, 128, 2 ** 14, 2 ** 21, 2 ** 28 - 1, 2 ** 28, 2 ** 40, -1];
  const tags = Array.from({ length: 140 }, (_, length) => 'x'.repeat(length + 1));
  const entries = steps.flatMap((step) => tags.map((tag) => ({ step, time: 1500, metrics: { [tag]: -0.75 } })));
  const run = folderWith();
  await collect(from(entries).pipe(writeTensorBoard(run)));
  assert.equal(await collect(readLog(run)), entries);
});

test('rows of several runs are an error that names the column, by which they can then be told apart', async () => {
  const texts = {
    model: 'step,model,loss\n1,0,4\n1,1,5\n2,0,3\n2,1,6\n',
    fold: lines(
      ...[0, 1].flatMap((fold) => [1, 2].map((step) => ({ fold, step, loss: 5 - step + 2 * fold * (step - 0.5) }))),
    ),
    seed: 'seed 0 epoch 1 loss 4\nseed 0 epoch 2 loss 3\nseed 1 epoch 1 loss 5\nseed 1 epoch 2 loss 6\n',
  };
  for (const [name, text] of Object.entries(texts)) {
    const path = fileWith(text);
    for (const columns of [undefined, ['loss']]) {
      await assertFails(readLog(path, { columns }), 'FormatError', `runColumns: ["${name}"]`);
      await assertFails(readLog(path, { columns, runColumns: ['misspelt'] }), 'FormatError', `"${name}"`);
      const entries = await collect(readLog(path, { columns, runColumns: [name] }));
      assert.is(spell(entries.filter(({ run }) => run === `${name}=1`)), '1 loss=5; 2 loss=6');
      assert.is((await collect(readLog(path, { columns, runColumns: [] }))).length, 4);
    }
  }
});

test.run();
