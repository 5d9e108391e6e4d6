import * as tf from '@tensorflow/tfjs';
import { cars, carsInMpg, forecast, penguins, penguinSex, rawPenguins, slopes, weather, weatherIds } from './data.js';
import type { Design } from './train.js';

const { layers } = tf;
const relu = (units: number, more = {}) => layers.dense({ units, activation: 'relu', ...more });
const squaredError = (ys: tf.Tensor, predictions: tf.Tensor) => predictions.sub(ys).square().mean();
const crossEntropy = (ys: tf.Tensor, predictions: tf.Tensor) => tf.metrics.categoricalCrossentropy(ys, predictions);

function residual(input: tf.SymbolicTensor): tf.SymbolicTensor {
  let x = layers.dense({ units: 8 }).apply(input);
  for (let block = 0; block < 2; block++) {
    const branch = layers.dense({ units: 8, kernelInitializer: 'zeros' }).apply(relu(8).apply(x));
    x = layers.add().apply([x, branch] as tf.SymbolicTensor[]);
  }
  return x as tf.SymbolicTensor;
}

/** Runs that learn, and that nobody should be told about. */
export const HEALTHY: Record<string, Design> = {
  'a linear classifier from zeros': {
    data: penguins,
    optimizer: ['sgd', 0.5],
    units: [],
    output: { kernelInitializer: 'zeros' },
    validate: true,
  },
  'two ReLU layers': { data: penguins, optimizer: ['adam', 0.01], units: [16, 16], validate: true },
  'tanh with momentum': { data: weather, optimizer: ['momentum', 0.05], dense: { activation: 'tanh' }, validate: true },
  'sigmoids throughout': {
    data: penguinSex,
    optimizer: ['rmsprop', 0.02],
    units: [8, 8],
    dense: { activation: 'sigmoid' },
    output: { activation: 'sigmoid' },
    loss: 'binaryCrossentropy',
  },
  'a confident sigmoid output': {
    data: { ...penguins, ys: penguins.ys.map((ys) => [ys[2]]) },
    optimizer: ['adam', 0.03],
    units: [8],
    output: { activation: 'sigmoid' },
    loss: 'binaryCrossentropy',
  },
  'a long plateau after convergence': { data: cars, optimizer: ['sgd', 0.1], units: [], steps: 1000, validate: true },
  'a warm-up over most of the run': { data: penguins, optimizer: ['adam', 0.003], warmUp: 300, steps: 360 },
  'a slow learner': { data: weather, optimizer: ['adam', 0.0003], steps: 300 },
  'sparse ReLUs': {
    data: penguins,
    optimizer: ['adam', 0.01],
    units: [48],
    dense: { biasInitializer: tf.initializers.constant({ value: -0.5 }) },
  },
  'a frozen layer': {
    data: penguins,
    optimizer: ['adagrad', 0.2],
    hidden: () => [relu(32, { trainable: false }), relu(8)],
  },
  'batches of one': { data: weather, optimizer: ['sgd', 0.02], batchSize: 1, steps: 512 },
  'a noisy regression': { data: cars, optimizer: ['sgd', 0.02], batchSize: 2, steps: 384, validate: true },
  'a negative loss': {
    data: cars,
    optimizer: ['adam', 0.01],
    loss: (ys, predictions) => squaredError(ys, predictions).log(),
  },
  'a loss in millions': {
    data: penguins,
    optimizer: ['sgd', 1e-7],
    loss: (ys, predictions) => crossEntropy(ys, predictions).mul(1e6),
  },
  'a loss in millionths': {
    data: cars,
    optimizer: ['sgd', 3e4],
    loss: (ys, predictions) => squaredError(ys, predictions).mul(1e-6),
  },
  'targets in their own unit': { data: carsInMpg, optimizer: ['adam', 0.03], validate: true },
  'an absolute error': {
    data: cars,
    optimizer: ['adamax', 0.02],
    dense: { activation: 'elu' },
    loss: 'meanAbsoluteError',
  },
  'dropout and weight decay': {
    data: weather,
    optimizer: ['adam', 0.01],
    validate: true,
    hidden: () => [relu(32, { kernelRegularizer: tf.regularizers.l2({ l2: 1e-3 }) }), layers.dropout({ rate: 0.5 })],
  },
  'raw inputs into batch normalization': {
    data: rawPenguins,
    optimizer: ['sgd', 0.1],
    steps: 120,
    hidden: () => [layers.batchNormalization(), relu(8)],
  },
  'layer normalization': {
    data: cars,
    optimizer: ['sgd', 0.03],
    steps: 120,
    hidden: () => [layers.dense({ units: 16 }), layers.layerNormalization(), layers.leakyReLU()],
  },
  'six ReLU layers': {
    data: penguins,
    optimizer: ['sgd', 0.05],
    steps: 120,
    units: Array(6).fill(12),
    dense: { kernelInitializer: 'heNormal' },
  },
  'residual blocks from zeros': { data: cars, optimizer: ['sgd', 0.03], steps: 120, hidden: residual },
  'a convolution': {
    data: slopes,
    optimizer: ['adam', 0.01],
    backend: 'cpu',
    steps: 96,
    batchSize: 16,
    hidden: () => [
      layers.conv2d({ filters: 4, kernelSize: 3, activation: 'relu' }),
      layers.maxPooling2d({ poolSize: 2 }),
      layers.flatten(),
    ],
  },
  'an embedding': {
    data: weatherIds,
    optimizer: ['adam', 0.02],
    backend: 'cpu',
    steps: 96,
    hidden: () => [layers.embedding({ inputDim: 5, outputDim: 4 }), layers.flatten()],
  },
  'an LSTM': { data: forecast, optimizer: ['adam', 0.02], steps: 64, hidden: () => [layers.lstm({ units: 6 })] },
  'a simple RNN': {
    data: forecast,
    optimizer: ['sgd', 0.05],
    steps: 96,
    hidden: () => [layers.simpleRNN({ units: 6 })],
  },
};
