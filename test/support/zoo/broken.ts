import * as tf from '@tensorflow/tfjs';
import { randomFrom } from '../tensors.js';
import {
  cars,
  carsInMpg,
  forecast,
  penguins,
  penguinSex,
  rawCars,
  rawPenguins,
  rawSlopes,
  slopes,
  weather,
  type Data,
} from './data.js';
import type { Design } from './train.js';

export interface Broken extends Design {
  problem: string;
  /** Where the fault was put. With several, any of them is right. */
  layers?: string[];
  /** The message's advice, followed, and the words of the message that give it. */
  cure: Partial<Design>;
  advice: RegExp;
}

const { layers } = tf;
const normal = (stddev: number) => tf.initializers.randomNormal({ stddev });
const constant = (value: number) => tf.initializers.constant({ value });
const dense = (name: string, activation: any, more = {}) => layers.dense({ name, units: 16, activation, ...more });
const hiddenLayers = (count: number) => Array.from({ length: count }, (_, place) => `hidden${place + 1}`);
const convolution = (more = {}) => [
  layers.conv2d({ name: 'conv', filters: 4, kernelSize: 3, activation: 'relu', ...more }),
  layers.flatten(),
];
const withInputs = (data: Data, change: (value: number, row: number, column: number) => number): Data => ({
  ...data,
  xs: data.xs.map((values, row) => values.map((value, column) => change(value, row, column))),
});
/** Each sample gets the target of an unrelated one. */
function mismatched(data: Data): Data {
  const random = randomFrom(1);
  return { ...data, ys: data.ys.map(() => data.ys[Math.floor(random() * data.ys.length)]) };
}
const onImages = { backend: 'cpu', batchSize: 8, samples: 128, steps: 64 } as const;

class Root extends layers.Layer {
  static className = 'Root';
  constructor(private readonly floor: number) {
    super({ name: 'root' });
  }
  override call(inputs: tf.Tensor | tf.Tensor[]) {
    return [inputs].flat()[0].maximum(this.floor).sqrt();
  }
}

const LOWER_RATE = /lower the learning rate/i;

const nonFinite: Record<string, Omit<Broken, 'problem'>> = {
  'a missing value': {
    data: withInputs(cars, (value, row, column) => (row % 50 === 7 && column === 2 ? NaN : value)),
    optimizer: ['sgd', 0.03],
    dense: { activation: 'tanh' },
    steps: 24,
    layers: ['hidden1'],
    advice: /missing values/,
    cure: { data: cars },
  },
  'the root of a negative number': {
    data: cars,
    optimizer: ['sgd', 0.01],
    steps: 24,
    hidden: () => [dense('hidden1', 'tanh'), new Root(-Infinity), dense('hidden2', 'tanh')],
    layers: ['root'],
    advice: /root/,
    cure: { hidden: () => [dense('hidden1', 'tanh'), new Root(0.01), dense('hidden2', 'tanh')] },
  },
  'the logarithm of a negative output': {
    data: carsInMpg,
    optimizer: ['sgd', 0.001],
    steps: 24,
    loss: (ys, predictions) => predictions.log().sub(ys.log()).square().mean(),
    layers: ['output'],
    advice: /the loss/,
    cure: { loss: 'meanSquaredError' },
  },
};

const deadUnits: typeof nonFinite = {
  'a negative bias': {
    data: penguins,
    optimizer: ['adam', 0.01],
    steps: 96,
    hidden: () => [dense('hidden1', 'relu'), dense('hidden2', 'relu', { biasInitializer: constant(-4) })],
    layers: ['hidden2'],
    advice: /leaky ReLU/,
    cure: {
      hidden: () => [
        dense('hidden1', 'relu'),
        dense('hidden2', 'linear', { biasInitializer: constant(-4) }),
        layers.leakyReLU(),
      ],
    },
  },
  'weights of zero': {
    data: cars,
    optimizer: ['sgd', 0.03],
    steps: 96,
    dense: { kernelInitializer: 'zeros' },
    layers: ['hidden1'],
    advice: /initializer/,
    cure: { dense: {} },
  },
  'units killed by large steps': {
    data: withInputs(cars, (value) => value + 5),
    optimizer: ['adam', 0.5],
    units: [16, 16],
    steps: 120,
    layers: hiddenLayers(2),
    advice: LOWER_RATE,
    cure: { optimizer: ['adam', 0.005] },
  },
  'dead filters': {
    data: slopes,
    optimizer: ['adam', 0.01],
    ...onImages,
    hidden: () => convolution({ biasInitializer: constant(-8) }),
    layers: ['conv'],
    advice: /initializer/,
    cure: { hidden: () => convolution() },
  },
};

const saturated: typeof nonFinite = {
  'tanh with large weights': {
    data: weather,
    optimizer: ['sgd', 0.05],
    steps: 96,
    dense: { activation: 'tanh', kernelInitializer: normal(20) },
    layers: ['hidden1'],
    advice: /smaller weights/,
    cure: { dense: { activation: 'tanh' } },
  },
  'a sigmoid with a large bias': {
    data: penguins,
    optimizer: ['sgd', 0.1],
    steps: 96,
    hidden: () => [dense('hidden1', 'relu'), dense('hidden2', 'sigmoid', { biasInitializer: constant(7) })],
    layers: ['hidden2'],
    advice: /normalization/,
    cure: {
      hidden: () => [
        dense('hidden1', 'relu'),
        dense('hidden2', 'linear', { biasInitializer: constant(7) }),
        layers.batchNormalization(),
        layers.activation({ activation: 'sigmoid' }),
      ],
    },
  },
  'a recurrent layer with large weights': {
    data: forecast,
    optimizer: ['sgd', 0.01],
    steps: 64,
    hidden: () => [layers.simpleRNN({ name: 'rnn', units: 6, kernelInitializer: normal(20) })],
    layers: ['rnn'],
    advice: /smaller weights/,
    cure: { hidden: () => [layers.simpleRNN({ units: 6 })] },
  },
};

const heRelu = { dense: { kernelInitializer: 'heNormal' } };

const vanishingGradients: typeof nonFinite = {
  'eight sigmoids': {
    data: penguins,
    optimizer: ['sgd', 0.05],
    steps: 64,
    units: Array(8).fill(8),
    dense: { activation: 'sigmoid' },
    layers: ['hidden1'],
    advice: /ReLU/,
    cure: heRelu,
  },
  'six sigmoids in a regression': {
    data: cars,
    optimizer: ['momentum', 0.005],
    steps: 64,
    units: Array(6).fill(12),
    dense: { activation: 'sigmoid' },
    layers: ['hidden1'],
    advice: /ReLU/,
    cure: heRelu,
  },
  'a softmax over one unit': {
    data: penguinSex,
    optimizer: ['adam', 0.01],
    output: { activation: 'softmax' },
    loss: 'binaryCrossentropy',
    steps: 64,
    layers: ['output'],
    advice: /last activation/,
    cure: { output: { activation: 'sigmoid' } },
  },
  'small weights in a deep network': {
    data: weather,
    optimizer: ['sgd', 0.05],
    steps: 64,
    units: Array(5).fill(12),
    dense: { activation: 'tanh', kernelInitializer: normal(0.02) },
    layers: hiddenLayers(5),
    advice: /heNormal/,
    cure: heRelu,
  },
};

const explodingGradients: typeof nonFinite = {
  'large weights in a deep ReLU network': {
    data: cars,
    optimizer: ['adam', 0.001],
    steps: 48,
    units: Array(6).fill(16),
    dense: { kernelInitializer: normal(2) },
    layers: [...hiddenLayers(6), 'output'],
    advice: /heNormal/,
    cure: heRelu,
  },
  'large weights in a deep tanh network': {
    data: cars,
    optimizer: ['sgd', 1e-4],
    steps: 48,
    units: Array(14).fill(24),
    dense: { activation: 'tanh', kernelInitializer: normal(1.5) },
    layers: hiddenLayers(3),
    advice: /heNormal/,
    cure: heRelu,
  },
  'an unstable descent': {
    data: cars,
    optimizer: ['sgd', 0.3],
    steps: 48,
    units: [8],
    dense: { activation: 'linear', kernelInitializer: normal(0.6) },
    layers: ['hidden1', 'output'],
    advice: LOWER_RATE,
    cure: { optimizer: ['sgd', 0.03] },
  },
  'a recurrence that amplifies': {
    data: forecast,
    optimizer: ['sgd', 1e-3],
    steps: 24,
    hidden: () => [layers.simpleRNN({ name: 'rnn', units: 8, activation: 'relu', recurrentInitializer: normal(3) })],
    layers: ['rnn', 'output'],
    advice: /initializer/,
    cure: { hidden: () => [layers.simpleRNN({ units: 8, activation: 'relu' })] },
  },
};

const anyLayer = [...hiddenLayers(2), 'output'];

const updatesTooLarge: typeof nonFinite = {
  'Adam at 3': {
    data: weather,
    optimizer: ['adam', 3],
    units: [16, 16],
    steps: 64,
    layers: anyLayer,
    advice: LOWER_RATE,
    cure: { optimizer: ['adam', 0.03] },
  },
  'SGD at 30': {
    data: weather,
    optimizer: ['sgd', 30],
    dense: { activation: 'tanh' },
    steps: 64,
    layers: anyLayer,
    advice: LOWER_RATE,
    cure: { optimizer: ['sgd', 0.3] },
  },
  'RMSprop at 0.5': {
    data: cars,
    optimizer: ['rmsprop', 0.5],
    units: [16, 16],
    dense: { activation: 'elu' },
    steps: 64,
    layers: anyLayer,
    advice: LOWER_RATE,
    cure: { optimizer: ['rmsprop', 0.005] },
  },
};

const RAISE_RATE = /raise the learning rate/i;

const updatesTooSmall: typeof nonFinite = {
  'SGD at 1e-5': {
    data: penguins,
    optimizer: ['sgd', 1e-5],
    steps: 128,
    layers: anyLayer,
    advice: RAISE_RATE,
    cure: { optimizer: ['sgd', 0.01] },
  },
  'Adam at 1e-7': {
    data: cars,
    optimizer: ['adam', 1e-7],
    steps: 128,
    layers: anyLayer,
    advice: RAISE_RATE,
    cure: { optimizer: ['adam', 1e-3] },
  },
  'a tiny loss': {
    data: cars,
    optimizer: ['sgd', 0.01],
    steps: 128,
    loss: (ys, predictions) => predictions.sub(ys).square().mean().mul(1e-5),
    layers: anyLayer,
    advice: RAISE_RATE,
    cure: { optimizer: ['sgd', 1000] },
  },
};

const STANDARDIZE = /standardize/i;

const unscaledInputs: typeof nonFinite = {
  'body mass in grams': {
    data: rawPenguins,
    optimizer: ['sgd', 0.05],
    dense: { activation: 'tanh' },
    steps: 64,
    layers: ['hidden1'],
    advice: STANDARDIZE,
    cure: { data: penguins },
  },
  'weight in pounds': {
    data: rawCars,
    optimizer: ['sgd', 0.01],
    steps: 24,
    layers: ['hidden1'],
    advice: STANDARDIZE,
    cure: { data: cars },
  },
  'heights in metres': {
    data: rawSlopes,
    optimizer: ['adam', 0.01],
    ...onImages,
    steps: 16,
    hidden: () => convolution(),
    layers: ['conv'],
    advice: STANDARDIZE,
    cure: { data: slopes },
  },
  'inputs in millionths': {
    data: withInputs(penguins, (value) => value * 1e-6),
    optimizer: ['sgd', 0.05],
    steps: 64,
    layers: ['hidden1'],
    advice: STANDARDIZE,
    cure: { data: penguins },
  },
};

const diverged: typeof nonFinite = {
  'a linear model past its stable rate': {
    data: cars,
    optimizer: ['sgd', 0.3],
    units: [],
    steps: 64,
    advice: LOWER_RATE,
    cure: { optimizer: ['sgd', 0.03] },
  },
  'too much momentum': {
    data: carsInMpg,
    optimizer: ['momentum', 0.1],
    dense: { activation: 'linear' },
    steps: 64,
    advice: LOWER_RATE,
    cure: { optimizer: ['momentum', 0.001] },
  },
  'a rate that warms up too far': {
    data: cars,
    optimizer: ['sgd', 1],
    warmUp: 120,
    units: [],
    steps: 120,
    advice: LOWER_RATE,
    cure: { optimizer: ['sgd', 0.1] },
  },
};

const memorizing = { optimizer: ['adam', 0.01] as Design['optimizer'], validate: true, batchSize: 100, steps: 120 };

const overfitting: typeof nonFinite = {
  'forty days of weather': {
    data: weather,
    ...memorizing,
    samples: 40,
    units: [32, 32],
    advice: /stop early/i,
    cure: { patience: 2 },
  },
  'sixty penguins': {
    data: penguinSex,
    ...memorizing,
    optimizer: ['adam', 0.02],
    samples: 60,
    steps: 160,
    units: [32, 32],
    output: { activation: 'sigmoid' },
    loss: 'binaryCrossentropy',
    advice: /stop early/i,
    cure: { patience: 2 },
  },
  'thirty forecasts': {
    data: { ...forecast, shape: [16] },
    ...memorizing,
    optimizer: ['adam', 0.02],
    samples: 30,
    units: [32],
    dense: { activation: 'tanh' },
    advice: /more data/,
    cure: { samples: 1200 },
  },
};

const notLearning: typeof nonFinite = {
  'targets of other samples': {
    data: mismatched(cars),
    optimizer: ['sgd', 0.02],
    units: [4],
    dense: { activation: 'tanh' },
    output: { kernelInitializer: 'zeros' },
    steps: 320,
    advice: /targets belong/,
    cure: { data: cars },
  },
  'labels of other samples': {
    data: mismatched(penguinSex),
    optimizer: ['sgd', 0.05],
    units: [8],
    output: { activation: 'sigmoid' },
    loss: 'binaryCrossentropy',
    steps: 320,
    advice: /targets belong/,
    cure: { data: penguinSex },
  },
  'a sigmoid for a mileage': {
    data: carsInMpg,
    optimizer: ['adam', 0.01],
    output: { activation: 'sigmoid' },
    steps: 320,
    advice: /last activation/,
    cure: { output: {} },
  },
};

const BY_PROBLEM = {
  'non-finite': nonFinite,
  'dead-units': deadUnits,
  saturated,
  'vanishing-gradients': vanishingGradients,
  'exploding-gradients': explodingGradients,
  'updates-too-large': updatesTooLarge,
  'updates-too-small': updatesTooSmall,
  'unscaled-inputs': unscaledInputs,
  diverged,
  overfitting,
  'not-learning': notLearning,
};

/** Runs with one fault put in. */
export const BROKEN: Record<string, Broken> = Object.fromEntries(
  Object.entries(BY_PROBLEM).flatMap(([problem, designs]) =>
    Object.entries(designs).map(([name, design]) => [name, { ...design, problem }]),
  ),
);
