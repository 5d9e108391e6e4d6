import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { lastValueFrom, toArray } from 'rxjs';
import { fromFit, type FitEntry } from 'rxjs-metrics/tfjs';
import { randomFrom } from '../tensors.js';
import type { Data } from './data.js';

tf.enableProdMode(); // Silences the advice to install tfjs-node.

type Layer = tf.layers.Layer;
type OptimizerName = 'sgd' | 'momentum' | 'adam' | 'adamax' | 'adagrad' | 'rmsprop';

/** One training. The default is a network of `units`, whose layers are `hidden1`, `hidden2`, …, and `output`. */
export interface Design {
  data: Data;
  optimizer: [OptimizerName, number];
  units?: number[];
  /** For every hidden layer. */
  dense?: Partial<Parameters<typeof tf.layers.dense>[0]>;
  /** In place of `units`: the layers before `output`, or a function from the input to the tensor before it. */
  hidden?: (input: tf.SymbolicTensor) => Layer[] | tf.SymbolicTensor;
  output?: Partial<Parameters<typeof tf.layers.dense>[0]>;
  loss?: tf.ModelCompileArgs['loss'];
  steps?: number;
  batchSize?: number;
  /** How many samples to train on. */
  samples?: number;
  /** Whether to validate after each epoch, on up to 100 other samples. */
  validate?: boolean;
  /** The learning rate rises in a straight line over this many steps. */
  warmUp?: number;
  /** Early stopping's patience, on the validation loss. */
  patience?: number;
  /** The wasm back end has no gradients for convolutions and embeddings. */
  backend?: 'cpu';
}

function build({ data, units = [16], dense, hidden, output }: Design): tf.LayersModel {
  const input = tf.input({ shape: data.shape });
  const layers =
    hidden?.(input) ??
    units.map((count, place) =>
      tf.layers.dense({ name: `hidden${place + 1}`, units: count, activation: 'relu', ...dense }),
    );
  const outputs = data.ys[0].length;
  const head = tf.layers.dense({
    name: 'output',
    units: outputs,
    activation: outputs > 1 ? 'softmax' : 'linear',
    ...output,
  });
  const last = Array.isArray(layers) ? layers.reduce((x, layer) => layer.apply(x) as tf.SymbolicTensor, input) : layers;
  return tf.model({ inputs: input, outputs: head.apply(last) as tf.SymbolicTensor });
}

function setLearningRate(optimizer: tf.Optimizer, learningRate: number): void {
  if ('setLearningRate' in optimizer) (optimizer as tf.SGDOptimizer).setLearningRate(learningRate);
  else Object.assign(optimizer, { learningRate });
}

/** TF.js draws its initial weights, its shuffling and its dropout from `Math.random`. */
export async function seeded<Result>(seed: number, work: () => Promise<Result>): Promise<Result> {
  const { random } = Math;
  Math.random = randomFrom(seed);
  try {
    return await work();
  } finally {
    Math.random = random;
  }
}

/** The entries of one watched run. */
export async function train(design: Design, seed: number): Promise<FitEntry[]> {
  await tf.setBackend(design.backend ?? 'wasm');
  return seeded(seed, async () => {
    const { data, steps = 200, batchSize = 32, samples = 256, validate, warmUp, patience } = design;
    const order = [...tf.util.createShuffledIndices(data.xs.length)];
    const tensorsOf = (rows: number[]): [tf.Tensor, tf.Tensor] => [
      tf.tensor(
        rows.flatMap((row) => data.xs[row]),
        [rows.length, ...data.shape],
      ),
      tf.tensor(rows.map((row) => data.ys[row])),
    ];
    const [training, validation] = [order.slice(0, samples), order.slice(samples, samples + 100)].map(tensorsOf);

    const model = build(design);
    const [name, learningRate] = design.optimizer;
    const optimizer = name === 'momentum' ? tf.train.momentum(learningRate, 0.9) : tf.train[name](learningRate);
    const loss = design.loss ?? (data.ys[0].length > 1 ? 'categoricalCrossentropy' : 'meanSquaredError');
    model.compile({ optimizer, loss });

    let step = 0;
    const onBatchBegin = () => {
      if (warmUp) setLearningRate(optimizer, learningRate * Math.min(1, ++step / warmUp));
    };
    const stopping = patience ? [tf.callbacks.earlyStopping({ patience })] : [];
    const log$ = fromFit(model, ...training, {
      epochs: Math.ceil(steps / Math.ceil(samples / batchSize)),
      batchSize,
      validationData: validate ? validation : undefined,
      callbacks: [new tf.CustomCallback({ onBatchBegin }, 'never'), ...stopping],
      verbose: 0,
      watchLayers: true,
    });
    const entries = await lastValueFrom(log$.pipe(toArray()));
    tf.dispose([training, validation]);
    optimizer.dispose();
    model.dispose();
    return entries;
  });
}
