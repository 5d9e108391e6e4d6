import * as tf from '@tensorflow/tfjs';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { from, lastValueFrom, tap } from 'rxjs';
import { readTensors, windowedMean } from 'rxjs-metrics';
import { readLog, writeLog } from 'rxjs-metrics/node';
import { fromFit, fromFitDataset } from 'rxjs-metrics/tfjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { seeded } from '../support/zoo/train.js';

await tf.setBackend('cpu');

const { layers } = tf;
const dense = (name: string, units: number, more = {}) => layers.dense({ name, units, ...more });
const chain = (input: any, ...all: tf.layers.Layer[]) => all.reduce((x, layer) => layer.apply(x), input);
const sequential = (...all: tf.layers.Layer[]) => tf.sequential({ layers: all });

/** Each with its layers as they are reported: `+` for the model's inputs, `!` for no gradients, and the units. */
const MODELS: Record<string, [() => tf.LayersModel, string]> = {
  'convolution, normalization and dropout': [
    () =>
      sequential(
        layers.conv2d({ name: 'conv', inputShape: [5, 5, 2], filters: 3, kernelSize: 2 }),
        layers.batchNormalization({ name: 'norm' }),
        layers.reLU({ name: 'relu' }),
        layers.maxPooling2d({ poolSize: 2 }),
        layers.flatten(),
        layers.dropout({ rate: 0.5 }),
        dense('out', 1),
      ),
    'conv+2 3, norm 3, relu! 3, out 1',
  ],
  'channels first': [
    () =>
      sequential(
        layers.conv2d({ name: 'conv', inputShape: [2, 5, 5], filters: 3, kernelSize: 2, dataFormat: 'channelsFirst' }),
        layers.flatten(),
        dense('out', 1),
      ),
    'conv+2 3, out 1',
  ],
  'a flattened image': [() => sequential(layers.flatten({ inputShape: [4, 4, 3] }), dense('out', 1)), 'out+3 1'],
  'embedding and recurrence': [
    () =>
      sequential(
        layers.embedding({ name: 'embedding', inputShape: [3], inputDim: 2, outputDim: 4 }),
        layers.bidirectional({ name: 'both', layer: layers.gru({ units: 2, returnSequences: true }) as tf.RNN }),
        layers.lstm({ name: 'lstm', units: 3, dropout: 0.3 }),
        layers.layerNormalization({ name: 'norm' }),
        dense('out', 1),
      ),
    'embedding 4, both 4, lstm 3, norm 3, out 1',
  ],
  'nested models with a frozen layer and a repeated name': [
    () => {
      const inner = tf.sequential({
        name: 'inner',
        layers: [dense('frozen', 4, { inputShape: [2], trainable: false }), dense('out', 3)],
      });
      const input = tf.input({ shape: [2] });
      return tf.model({ inputs: input, outputs: chain(input, inner, dense('out', 1)) });
    },
    'frozen+2! 4, inner/out 3, out 1',
  ],
  'a layer that two inputs share': [
    () => {
      const inputs = [tf.input({ shape: [2] }), tf.input({ shape: [2] })];
      const shared = dense('shared', 3, { activation: 'tanh' });
      const both = inputs.map((input) => shared.apply(input));
      return tf.model({ inputs, outputs: chain(both, layers.concatenate(), dense('out', 1)) });
    },
    'shared+2 3, out 1',
  ],
};

const fieldsOf = (model: tf.LayersModel) =>
  [model, (model as any).model ?? {}, model.optimizer, ...model.layers].map((part) =>
    Object.keys(part).filter((key) => typeof part[key] === 'function' && key !== 'testFunction'),
  );

function trainOnce(create: () => tf.LayersModel, args: object) {
  return seeded(1, async () => {
    const model = create();
    model.compile({ optimizer: tf.train.adam(0.05), loss: 'meanSquaredError' });
    const xs = model.inputs.map(({ shape }) => tf.randomUniform([12, ...(shape.slice(1) as number[])], 0, 2));
    const ys = tf.randomNormal([12, 1]);
    const [tensorsBefore, fieldsBefore] = [tf.memory().numTensors, fieldsOf(model)];
    const entries = await collect(fromFit(model, xs, ys, { epochs: 2, batchSize: 4, validationSplit: 0.3, ...args }));
    assert.equal(fieldsOf(model), fieldsBefore);
    const weights = model.getWeights().map((weight) => Array.from(weight.dataSync()));
    return { entries, weights, newTensors: tf.memory().numTensors - tensorsBefore };
  });
}

for (const [name, [create, expected]] of Object.entries(MODELS)) {
  test(`with ${name}, watching changes no bit and leaves no tensor`, async () => {
    const unwatched = await trainOnce(create, {});
    const watched = await trainOnce(create, { watchLayers: { every: 1 } });
    assert.equal(watched.weights, unwatched.weights);
    assert.is(watched.newTensors, unwatched.newTensors);
    const described = Object.entries(watched.entries[0].layers!).map(
      ([layer, { inputs, gradients, activations }]) =>
        `${layer}${inputs ? `+${inputs.mean.size}` : ''}${gradients ? '' : '!'} ${activations!.mean.size}`,
    );
    assert.is(described.join(', '), expected);
  });
}

/** y = 2x + 1 on x = 1 and 3, with targets of 0. */
function line(loss: any = 'meanSquaredError') {
  const weights = [tf.tensor([[2]]), tf.tensor([1])];
  const model = sequential(dense('line', 1, { inputShape: [1], weights }));
  model.compile({ optimizer: tf.train.sgd(1 / 64), loss });
  return { model, xs: tf.tensor([[1], [3]]), ys: tf.zeros([2, 1]) };
}

test('the statistics are those of the training batch and of the weights before its step', async () => {
  const { model, xs, ys } = line();
  const validationData: [tf.Tensor, tf.Tensor] = [tf.tensor([[100]]), tf.tensor([[0]])];
  const [{ layers }] = await collect(fromFit(model, xs, ys, { watchLayers: true, validationData }));
  const ranges = Object.values(layers!.line).map(({ min, max }) => [plain(min), plain(max)].flat());
  // The outputs are 3 and 7, so the gradients are 3 + 7 for the bias and 3 + 21 for the kernel.
  assert.equal(Object.keys(layers!.line), ['inputs', 'weights', 'gradients', 'updates', 'activations']);
  assertClose(
    ranges,
    [
      [1, 3],
      [1, 2],
      [10, 24],
      [-24 / 64, -10 / 64],
      [3, 7],
    ],
    0,
  );
});

test('a shared layer counts the samples of each use', async () => {
  const { entries } = await trainOnce(MODELS['a layer that two inputs share'][0], { watchLayers: true });
  assert.is(entries[0].layers!.shared.activations!.count, 8);
});

test('the first batch has layers, and one in every so many after it, in fit and fitDataset', async () => {
  const { model, xs, ys } = line();
  const stepsOf = async (log$: any) =>
    (await collect<any>(log$)).filter(({ layers }) => layers).map(({ step }) => step);
  const dataset = tf.data.array([{ xs: [1], ys: [1] }]).batch(1);
  assert.equal(await stepsOf(fromFit(model, xs, ys, { epochs: 41, watchLayers: true })), [0, 20, 40]);
  assert.equal(await stepsOf(fromFitDataset(model, dataset, { epochs: 7, watchLayers: { every: 3 } })), [0, 3, 6]);
  assert.equal(await stepsOf(fromFit(model, xs, ys, { watchLayers: false })), []);
});

test('the step at which the loss turns NaN has layers, though it was not due', async () => {
  const { model } = line();
  const xs = tf.tensor([1, 1, 1, NaN], [4, 1]);
  const entries = await collect(
    fromFit(model, xs, tf.zeros([4, 1]), { batchSize: 1, shuffle: false, watchLayers: true }),
  );
  const { inputs, weights } = entries[3].layers!.line;
  assert.equal([plain(inputs!.mean), Number.isFinite(weights!.mean)], [[NaN], true]);
});

test('after a stop or an error, the model is as it was and no tensor is left', async () => {
  async function leftBy(watchLayers: boolean, ending: 'stop' | 'loss' | 'callback' | 'data') {
    let calls = 0;
    const { model, xs, ys } = line((targets: tf.Tensor, outputs: tf.Tensor) => {
      if (ending === 'loss' && ++calls === 3) throw new Error('failed');
      return outputs.sub(targets).square().mean();
    });
    const callbacks = { onBatchEnd: async () => assert.ok(ending !== 'callback', 'failed') };
    const [tensors, fields] = [tf.memory().numTensors, fieldsOf(model)];
    const log$ = fromFit(model, xs, ending === 'data' ? [ys, ys] : ys, { epochs: 9, watchLayers, callbacks });
    if (ending === 'stop') await lastValueFrom(log$.pipe(tap(({ step }) => step === 2 && log$.stop())));
    else await assertFails(log$, ending === 'callback' ? 'Assertion' : 'Error');
    assert.equal(fieldsOf(model), fields);
    return tf.memory().numTensors - tensors;
  }
  // TF.js itself leaves some after an error.
  for (const ending of ['stop', 'loss', 'callback', 'data'] as const) {
    assert.is(await leftBy(true, ending), await leftBy(false, ending), ending);
  }
});

test('entries with layers pass unharmed through writeLog, readTensors and the statistics', async () => {
  const { model, xs, ys } = line();
  const entries = await collect(fromFit(model, xs, ys, { epochs: 2, watchLayers: { every: 1 } }));
  const folder = mkdtempSync(join(tmpdir(), 'layers-'));
  try {
    const file = join(folder, 'log.jsonl');
    const passed = await collect(from(entries).pipe(writeLog(file)));
    assert.is(passed[0].layers, entries[0].layers);
    assert.equal(
      (await collect(readLog(file))).map(({ metrics }) => metrics),
      entries.map(({ metrics }) => metrics),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
  assert.equal(await collect(from(entries).pipe(readTensors())), entries);
  const means = await collect(
    from(entries).pipe(windowedMean(1, { select: ({ layers }) => layers?.line.gradients!.mean })),
  );
  assert.is(means[0], 17);
});

test('a bad watchLayers is refused at once', () => {
  const { model, xs, ys } = line();
  const watching = (watchLayers: any) => () => fromFit(model, xs, ys, { watchLayers });
  assertThrows(watching(10), 'TypeError', 'fromFit', 'watchLayers', '{every}');
  assertThrows(watching({ every: 0 }), 'RangeError', 'every', 'a positive integer');
  assertThrows(watching({ each: 2 }), 'TypeError', '"each"');
});

test.run();
