import { appendFileSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readLog, type LogEntry, type ReadLogOptions } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { LogParser } from '../../src/runs/logs/log-parser.js';
import { assertFails, collect } from '../support/assertions.js';
import { fileWith, trainerRuns, until } from '../support/logs.js';

/** Each metric's points, as "step:value step:value". */
function seriesOf(entries: LogEntry[]): Record<string, string> {
  const series: Record<string, string> = {};
  for (const { step, phase, metrics } of entries) {
    for (const [metric, value] of Object.entries(metrics)) {
      const name = phase ? `${phase}/${metric}` : metric;
      series[name] = `${series[name] ?? ''} ${step}:${value}`.trim();
    }
  }
  return series;
}

const read = async (text: string, options?: ReadLogOptions) =>
  seriesOf(await collect(readLog(fileWith(text), options)));

const BACK = '\b'.repeat(60);
const BOLD = (text: string) => `\x1b[1m${text}\x1b[0m`;
const KERAS_SUMMARY = `Model: "sequential"
_________________________________________________________________
 Layer (type)                Output Shape              Param #
=================================================================
 dense (Dense)               (None, 64)                50240
 loss_head (Dense)           (None, 10)                650
=================================================================
Total params: 50,890
Trainable params: 50,890
`;
const TORCH_MODEL = `Net(
  (conv1): Conv2d(1, 32, kernel_size=(3, 3), stride=(1, 1), padding=1)
  (bn1): BatchNorm2d(32, eps=1e-05, momentum=0.1, affine=True)
  (bn2): BatchNorm2d(64, eps=1e-05, momentum=0.1, affine=True)
  (loss): CrossEntropyLoss(label_smoothing=0.1)
)
`;
const LIGHTNING_SUMMARY = `GPU available: True (cuda), used: True
  | Name  | Type    | Params | Mode
------------------------------------
0 | layer | Linear  | 5      | train
1 | loss  | MSELoss | 0      | train
5         Trainable params
`;

/** What is printed, and the series that a person would read in it. */
const SAMPLES: Record<string, [string, Record<string, string>]> = {
  'pairs with spaces': [
    'epoch 1 loss 0.5 acc 0.7\nepoch 2 loss 0.3 acc 0.8',
    { loss: '1:0.5 2:0.3', acc: '1:0.7 2:0.8' },
  ],
  'pairs with colons, in a run of one epoch': [
    'Epoch 1/15 loss: 1.51 val_loss: 0.66\n',
    { loss: '1:1.51', val_loss: '1:0.66' },
  ],
  'pairs with equals signs': [
    'step=1 loss=0.5 foo=2\nstep=2 loss=nan foo=-inf\n',
    { loss: '1:0.5 2:NaN', foo: '1:2 2:-Infinity' },
  ],
  'no step at all': [
    '[1,  2000] loss: 2.2\n[1,  4000] loss: 1.8\n[2,  2000] loss: 1.5\n',
    { loss: '0:2.2 1:1.8 2:1.5' },
  ],
  'a counter with no name': ['[3/10] loss: 2.2\n[4/10] loss: 1.8\n', { loss: '3:2.2 4:1.8' }],
  'Keras 2, with a summary, backspaces and an evaluation': [
    `${KERAS_SUMMARY}Epoch 1/2\n\r  1/100 [..............] - ETA: 9s - loss: 2.3 - accuracy: 0.1${BACK}` +
      `\r100/100 [==============] - ETA: 0s - loss: 0.9 - accuracy: 0.6${BACK}` +
      '\r100/100 [==============] - 2s 5ms/step - loss: 0.9 - accuracy: 0.6 - val_loss: 0.8\n' +
      'Epoch 1: val_loss improved from inf to 0.80000, saving model to best.h5\n' +
      `Epoch 2/2\n\r  1/100 [..............] - ETA: 1s - loss: 0.1 - accuracy: 0.9${BACK}` +
      '\r100/100 [==============] - 1s 4ms/step - loss: 0.5 - accuracy: 0.8 - val_loss: 0.6\n' +
      'Epoch 2: val_loss improved from 0.80000 to 0.60000, saving model to best.h5\n' +
      '\r 1/20 [>.............] - ETA: 0s - loss: 0.2 - accuracy: 0.5\r20/20 [==============] - 0s 1ms/step - loss: 0.7 - accuracy: 0.7\n',
    { loss: '1:0.9 2:0.5', accuracy: '1:0.6 2:0.8', val_loss: '1:0.8 2:0.6' },
  ],
  'Keras 2 that starts with backspaces': [
    `Epoch 1/1\n\r1/2 [=====>......] - loss: 2.3${BACK}\r2/2 [============] - loss: 2.1\n`,
    { loss: '1:2.1' },
  ],
  'Keras 3, in colour': [
    [1, 2]
      .map(
        (epoch) =>
          `Epoch ${epoch}/2\n\r${BOLD(' 1/50')} \x1b[37m━━━━━━\x1b[0m ${BOLD('1:05')} 1s/step - loss: 9.0${BACK}` +
          `\r${BOLD('50/50')} \x1b[32m━━━━━━\x1b[0m ${BOLD('2s')} 5ms/step - loss: 0.${epoch} - learning_rate: 1.0000e-03\n`,
      )
      .join(''),
    { loss: '1:0.1 2:0.2', learning_rate: '1:0.001 2:0.001' },
  ],
  'Keras with verbose=2': [
    'Epoch 1/2\n469/469 - 2s - 5ms/step - loss: 0.5\nEpoch 2/2\n469/469 - 1s - 3ms/step - loss: 0.25\n',
    { loss: '1:0.5 2:0.25' },
  ],
  'tqdm, with a line written above the bar': [
    '\rEpoch 1:   0%|          | 0/4 [00:00<?, ?it/s]\rEpoch 1:  50%|█████     | 2/4 [00:01<00:01,  2.00it/s, loss=0.1]' +
      '\r          \rSaved checkpoint 3\n\rEpoch 1: 100%|██████████| 4/4 [00:02<00:00,  2.00it/s, loss=0.7]\nval_acc: 0.5\n' +
      '\rEpoch 2:  25%|##5       | 1/4 [00:01<00:01,  2.00it/s, loss=0.2]\rEpoch 2: 100%|##########| 4/4 [00:02<00:00,  1.10s/it, loss=0.4]\nval_acc: 0.75\n',
    { loss: '1:0.7 2:0.4', val_acc: '1:0.5 2:0.75' },
  ],
  'tqdm with no description': [
    [0.7, 0.4]
      .map(
        (loss) => `\r 50%|█  | 1/2 [00:01<00:01, 2.0it/s, loss=9]\r100%|██| 2/2 [00:02<00:00, 2.0it/s, loss=${loss}]\n`,
      )
      .join(''),
    { loss: '0:0.7 1:0.4' },
  ],
  'a line that is joined to a bar': [
    '\r 50%|█ | 1/2 [00:01<00:01, 2.0it/s]step 1 loss 0.5\n\r100%|██| 2/2 [00:02<00:00, 2.0it/s]step 2 loss 0.25\n',
    { loss: '1:0.5 2:0.25' },
  ],
  'a line that is drawn over': [
    'epoch 1 loss 0.9\repoch 1 loss 0.8\nepoch 2 loss 0.1\repoch 2 loss 0.6\n',
    { loss: '1:0.8 2:0.6' },
  ],
  "Hugging Face's dicts, among bars": [
    "{'loss': 2.1, 'learning_rate': 5e-05, 'epoch': 0.5}\n 50%|█████     | 5/10 [00:01<00:01,  4.0it/s]" +
      "{'loss': nan, 'learning_rate': '2e-05', 'note': \"it's\", 'best': None, 'epoch': 1.0}\n{'eval_loss': 1.5, 'epoch': 1.0}\n",
    { loss: '0.5:2.1 1:NaN', learning_rate: '0.5:0.00005 1:0.00002', eval_loss: '1:1.5' },
  ],
  'dicts of tensors, after a step': [
    "step 10: {'loss': tensor(0.5000, device='cuda:0', grad_fn=<NllLossBackward0>), 'val': {'f1': np.float64(0.25)}, 'shape': (3,)}\n",
    { loss: '10:0.5', 'val/f1': '10:0.25' },
  ],
  nanoGPT: [
    'tokens per iteration will be: 16,384\nnumber of parameters: 10.65M\nnum decayed parameter tensors: 26, with 10,740,096 parameters\n' +
      'step 0: train loss 4.28, val loss 4.29\niter 0: loss 4.27, time 1200.50ms, mfu -100.00%\niter 10: loss 3.14, time 1.5s, mfu 12.50%\n' +
      'step 20: train loss 2.5, val loss 2.6\nsaving checkpoint to out-1\n',
    {
      loss: '0:4.27 10:3.14',
      time: '0:1200.5 10:1500',
      mfu: '0:-1 10:0.125',
      'train loss': '0:4.28 20:2.5',
      'val loss': '0:4.29 20:2.6',
    },
  ],
  Megatron: [
    '  loss_scale ...................... 4096\n  lr .............................. 0.00015\n' +
      [100, 200]
        .map(
          (step) =>
            ` [2024-03-01 10:00:0${step / 100}] iteration      ${step}/  500000 | consumed samples:  ${step * 8} | elapsed time per iteration (ms): 250.5 | ` +
            `learning rate: 1.500E-04 | lm loss: ${step / 50}.000000E+00 | number of nan iterations:   0 |\n` +
            ` validation loss at iteration ${step} | lm loss value: 6.5E+00 |\n`,
        )
        .join(''),
    {
      'consumed samples': '100:800 200:1600',
      'elapsed time per iteration (ms)': '100:250.5 200:250.5',
      'learning rate': '100:0.00015 200:0.00015',
      'lm loss': '100:2 200:4',
      'number of nan iterations': '100:0 200:0',
      'validation lm loss value': '100:6.5 200:6.5',
    },
  ],
  "Python's logging": [
    '2024-03-01 10:00:00,001 - root - INFO - Namespace(epoch=10, lr=0.1, loss=1)\n'.repeat(2) +
      '2024-03-01 10:00:05,120 - root - INFO - epoch 1 loss: 0.5 eta: 0:12:33\n' +
      'INFO:trainer:epoch 2 loss: 0.4 eta: 0:10:01\n' +
      'I0301 10:00:15.123456 140213 train.py:45] epoch 3, loss=0.3, time=1709287215.1\n' +
      'Mar 1 10:00:20 host python[812]: [rank 0] INFO epoch 4 loss 0.2 time=1709287220.1 (cuda:0)\n' +
      'Mar 1 10:00:25 host python[812]: [rank 0] 03/01/2024 10:00:25 epoch 5 INFO loss 0.1 (cuda:0)\n',
    { loss: '1:0.5 2:0.4 3:0.3 4:0.2 5:0.1' },
  ],
  "steps that start over in each epoch, under a model's layers": [
    `${TORCH_MODEL}Epoch [1/2], Step [100/250], Loss: 0.9\nEpoch [1/2], Step [200/250], Loss: 0.8\nEpoch [2/2], Step [100/250], Loss: 0.7\n`,
    { Loss: '100:0.9 200:0.8 350:0.7' },
  ],
  "PyTorch's MNIST example": [
    [1, 2]
      .map(
        (epoch) =>
          `Train Epoch: ${epoch} [0/1000 (0%)]\tLoss: 0.${epoch}9\nTrain Epoch: ${epoch} [640/1000 (64%)]\tLoss: 0.${epoch}5\n\n` +
          `Test set: Average loss: 0.${epoch}, Accuracy: ${epoch}5/100 (${epoch}5%)\n\n`,
      )
      .join(''),
    {
      Loss: '0:0.19 640:0.15 1000:0.29 1640:0.25',
      'Test Average loss': '640:0.1 1640:0.2',
      'Test Accuracy': '640:0.15 1640:0.25',
    },
  ],
  'meters with the same names in training and validation': [
    [0, 1]
      .map(
        (epoch) =>
          `Epoch: [${epoch}][ 10/50]\tLoss 6.5e+00 (7.0e+00)\tAcc@1   1.50 (  1.00)\nTest: [ 0/20]\tLoss 5.5 (5.0)\tAcc@1   2.50 (  2.00)\n`,
      )
      .join(''),
    { Loss: '10:6.5 60:6.5', 'Acc@1': '10:1.5 60:1.5', 'Test Loss': '10:5 60:5', 'Test Acc@1': '10:2 60:2' },
  ],
  'the batches of a validation, of which the last mean counts': [
    [0, 1]
      .map(
        (epoch) =>
          `Train: ${epoch} [  32/33 (100%)]  Loss: 1.5 (4.0)\nTest: [   0/7]  Time: 2  Loss:  0.1 ( 0.1)\nTest: [   7/7]  Time: 1  Loss:  0.9 ( 0.${5 - epoch})\n`,
      )
      .join(''),
    { Loss: '32:1.5 65:1.5', 'Test Time': '32:1 65:1', 'Test Loss': '32:0.5 65:0.4' },
  ],
  'steps in thousands': [
    'INFO train.py:357 step:800 loss:1.5\nINFO train.py:357 step:1K loss:1.25\n',
    { loss: '800:1.5 1000:1.25' },
  ],
  'a phase before the names': [
    [0, 1]
      .map((epoch) => `Epoch ${epoch}/24\n----------\ntrain Loss: 0.5 Acc: 0.7\nval Loss: 0.4 Acc: 0.8\n\n`)
      .join('') + 'Training complete in 1m 5s\nBest val Acc: 0.8\n',
    { 'train Loss': '0:0.5 1:0.5', Acc: '0:0.7 1:0.7', 'val Loss': '0:0.4 1:0.4', 'val Acc': '0:0.8 1:0.8' },
  ],
  'one name twice in a line': [
    'epoch 1 train_loss 0.5 acc 0.7 val_loss 0.4 acc 0.8\n',
    { train_loss: '1:0.5', acc: '1:0.7', val_loss: '1:0.4', 'val acc': '1:0.8' },
  ],
  'the step between a name and its value': [
    'Cost after iteration 0: 0.69\nCost after iteration 100: 0.58\n',
    { Cost: '0:0.69 100:0.58' },
  ],
  XGBoost: [
    '[0]\ttrain-rmse:0.5\teval-rmse:0.6\n[1]\ttrain-rmse:0.4\teval-rmse:0.55\n',
    { 'train-rmse': '0:0.5 1:0.4', 'eval-rmse': '0:0.6 1:0.55' },
  ],
  'sentences with numbers': [
    `${LIGHTNING_SUMMARY}lr: 0.1\n${[1, 2]
      .map(
        (epoch) =>
          `Epoch ${epoch} loss 0.${epoch}\nEpoch ${epoch} took 35 seconds\nEpoch ${epoch} processed 500 batches\nEpoch ${epoch} finished in 12.3s\n` +
          `Validation loss decreased (0.5 --> 0.4).  Saving model ...\nThe loss is 0.5\nSaving best model with loss: 0.05\n` +
          `Epoch ${epoch}, global step 50: 'loss' reached 0.5 (best 0.5), saving model to 'a.ckpt' as top 1\nEarlyStopping counter: 1 out of 7\n` +
          `Loaded 5000 samples at step 7\nEpoch ${epoch}: reducing learning rate of group 0 to 1.0e-04.\nNew best loss 0.01 at epoch 1\n`,
      )
      .join('')}Final accuracy: 0.9\n`,
    { loss: '1:0.1 2:0.2' },
  ],
  'a configuration in JSON above the text': [
    '{\n  "lr": 0.1,\n  "loss_weight": 2\n}\nepoch 1 loss 0.5\nepoch 2 loss 0.25\n',
    { loss: '1:0.5 2:0.25' },
  ],
  'text among JSON Lines': [
    'Using cuda\n{"step": 1, "loss": 0.5}\nSaved checkpoint\n[INFO] step 1 loss 9\n 50%|█ | 1/2 [00:01<00:01]{"step": 2, "loss": 0.25}\n',
    { loss: '1:0.5 2:0.25' },
  ],
  'more lines above the log than are held': [
    `${'loading a shard\n'.repeat(3000)}step 1 loss 0.5\nstep 2 loss 0.25\n`,
    { loss: '1:0.5 2:0.25' },
  ],
  'a long printed tensor below the lines': [
    `step 1 loss 0.5\nstep 2 loss 0.25\n${'  [0.1, 0.2, 0.3],\n'.repeat(1200)}`,
    { loss: '1:0.5 2:0.25' },
  ],
  'decimal commas': ['epoch 1 loss 0,5\nepoch 2 loss 0,125\n', { loss: '1:0.5 2:0.125' }],
};

for (const [manner, [text, series]] of Object.entries(SAMPLES)) {
  test(`console text is read: ${manner}`, async () => {
    assert.equal(await read(text), series);
    assert.equal(await read(`\ufeff${text.replaceAll('\n', '\r\n')}`), series);
    const entries: LogEntry[] = [];
    const parser = new LogParser((entry) => entries.push(entry));
    for (const byte of Buffer.from(text)) parser.push(Uint8Array.of(byte));
    parser.end();
    assert.equal([seriesOf(entries), parser.isTrainingLog], [series, true]);
  });
}

test('what real trainers print gives the values that they report, to the digits shown', async () => {
  for (const trainer of ['hugging-face', 'lightning']) {
    const { metric, values } = JSON.parse(readFileSync(trainerRuns(`${trainer}-console.expected.json`), 'utf8'));
    const entries = await collect(readLog(trainerRuns(`${trainer}-console/train.log`)));
    const printed = entries.flatMap(({ metrics }) => metrics[metric] ?? []);
    assert.is(printed.length, values.length);
    printed.forEach((value, at) => assert.ok(Math.abs(value / values[at] - 1) < 5e-3, `${value} for ${values[at]}`));
  }
});

test('a table stays a table under a title with pairs, and with pairs in its cells', async () => {
  const series = { loss: '1:0.5 2:0.25' };
  assert.equal(await read('Final loss: 0.25\nstep,loss\n1,0.5\n2,0.25\n'), series);
  assert.equal(await read('step,note,loss\n1,acc=high,0.5\n2,acc=high,0.25\n'), series);
  const notes = Array.from({ length: 1500 }, (_, step) => `"a, b",c,d,${step},1\n`).join('');
  assert.is((await collect(readLog(fileWith(`A title\n\nx,y,z,at,value,\n${notes}`)))).length, 1500);
  assert.equal(await read('1 loss 0.5\n2 loss 0.25\n'), series);
});

test('JSON stays JSON, with a row on each line of a document, with no step, and with the options of a table', async () => {
  const rows = (loss: number) => `[\n    {"step": 1, "loss": ${loss}},\n    {"step": 2, "loss": ${loss}}\n  ]`;
  assert.equal(await read(`{\n  "train": ${rows(3)},\n  "val": ${rows(4)}\n}\n`), {
    'train/loss': '1:3 2:3',
    'val/loss': '1:4 2:4',
  });
  assert.is((await collect(readLog(fileWith('{"loss": 1}\n'.repeat(1200))))).length, 1200);
  assert.equal(await read('{"step": 1, "loss": 2}\n', { separator: ';' }), { loss: '1:2' });
});

test('columns and step choose among the printed names', async () => {
  const text = 'epoch 1 tokens 500 loss 0.5 acc 0.7\nepoch 2 tokens 900 loss 0.25 acc 0.8\n';
  assert.equal(await read(text, { step: 'tokens', columns: ['loss'] }), { loss: '500:0.5 900:0.25' });
  await assertFails(read(text, { step: 'samples' }), 'FormatError', /samples.*tokens/);
  await assertFails(read(text, { columns: ['f1'] }), 'FormatError', /f1.*acc/);
});

test('a last line that stops in the middle is left out with a warning', async () => {
  const warnings: string[] = [];
  const text = 'epoch 1 loss 0.5 acc 0.7\nepoch 2 loss 0.4 acc 0.8\nepoch 3 loss 0';
  assert.equal(await read(text, { onWarning: (message) => warnings.push(message) }), {
    loss: '1:0.5 2:0.4',
    acc: '1:0.7 2:0.8',
  });
  assert.match(warnings.join(), 'line 3 is cut off');
});

test('text with no metric, and a line past the limit, are refused', async () => {
  for (const repeats of [1, 2000]) {
    await assertFails(
      read('Using cuda\nLoaded 5 files\n'.repeat(repeats)),
      'FormatError',
      /line \d: .*"epoch 1 loss 0.5"/,
    );
  }
  await assertFails(read(`step 1 loss 0.5\n${'x'.repeat(9 * 2 ** 20)}`), 'FormatError', /line 2: .*8 MiB/);
});

test('in the output of a running trainer, no line is an error, and none hides the next', () => {
  const layouts = [
    ['Using cuda\nstep,loss\n1,0.5\n', '2,0.25\n'],
    ['{"step": 1, "loss": 0.5}\n', '{"step": 2, "loss": 0.25}\n'],
    ['step 1 loss 0.5\n', 'step 2 loss 0.25\n'],
  ];
  const faults = [
    'Saved checkpoint',
    'Saved, done',
    'Saved, at 0.5s',
    '{"step": 7,',
    'x'.repeat(9 * 2 ** 20),
    'caf\xe9',
  ];
  for (const [first, last] of layouts) {
    const entries: LogEntry[] = [];
    const warnings: string[] = [];
    const parser = new LogParser((entry) => entries.push(entry), {
      isMixed: true,
      onWarning: (text) => warnings.push(text),
    });
    const bytes = Buffer.from(`${first}${faults.join('\n')}\n${last}`, 'latin1');
    for (let at = 0; at < bytes.length; at += 2 ** 16) {
      parser.push(bytes.subarray(at, at + 2 ** 16));
      parser.pause();
    }
    assert.equal(seriesOf(entries), { loss: '1:0.5 2:0.25' });
    assert.match(warnings.join(), /8 MiB.*UTF-8/);
  }
});

test('followed text gives a line at once, and a bar when it is left', async () => {
  const path = fileWith(
    `${LIGHTNING_SUMMARY}Epoch 1/3\n2/2 [======] - loss: 0.9\nEpoch 2/3\n\r1/2 [==>...] - loss: 7\r2/2 [======] - loss: 8\r2/2 [=`,
  );
  const entries: LogEntry[] = [];
  const following = readLog(path, { follow: true }).subscribe((entry) => entries.push(entry));
  try {
    await sleep(300);
    appendFileSync(path, '=====] - loss: 0.5\n');
    await until(() => entries.length === 2);
    appendFileSync(path, 'Epoch 3/3\nloss: 0.25\n');
    await until(() => entries.length === 3);
    assert.equal(seriesOf(entries), { loss: '1:0.9 2:0.5 3:0.25' });
  } finally {
    following.unsubscribe();
  }
});

test.run();
