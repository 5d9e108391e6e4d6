import * as tf from '@tensorflow/tfjs';
import { summarizeLayers, type Layers } from 'rxjs-metrics';
import { SPECIES } from './data.js';

// Silences TF.js's advice to install its native backend, which so small a model does not need.
tf.enableProdMode();

interface Matrix {
  data: Float32Array;
  shape: [number, ...number[]];
}

export interface Examples {
  xs: Matrix;
  ys: Matrix;
}

const toTensor = ({ data, shape }: Matrix): tf.Tensor => tf.tensor(data, shape);

/** A small network. Its first weights are seeded, so that runs can be repeated. */
export class Classifier {
  private readonly optimizer = tf.train.sgd(0.05);
  private readonly model: tf.Sequential;

  constructor(features: number) {
    this.model = tf.sequential({
      layers: [
        tf.layers.dense({
          inputShape: [features],
          units: 16,
          activation: 'tanh',
          kernelInitializer: tf.initializers.glorotUniform({ seed: 1 }),
        }),
        tf.layers.dense({ units: SPECIES.length, kernelInitializer: tf.initializers.glorotUniform({ seed: 2 }) }),
      ],
    });
  }

  /** Takes one step of gradient descent, and gives the batch's loss. */
  train(batch: Examples): number {
    return tf.tidy(() => this.optimizer.minimize(() => this.crossEntropy(batch), true)!.dataSync()[0]);
  }

  /** What goes into and comes out of each layer, for `diagnose`. */
  async inspect({ xs }: Examples): Promise<Layers> {
    const [hidden, output] = tf.tidy(() => [this.model.layers[0].apply(toTensor(xs)) as tf.Tensor, this.predict(xs)]);
    const layers = await summarizeLayers({
      hidden: { inputs: xs, activations: hidden, activation: 'tanh' },
      output: { activations: output },
    });
    tf.dispose([hidden, output]);
    return layers;
  }

  /** A score for each species, for each bird. */
  logits({ xs }: Examples): number[][] {
    return tf.tidy(() => this.predict(xs).arraySync() as number[][]);
  }

  private crossEntropy({ xs, ys }: Examples): tf.Scalar {
    return tf.losses.softmaxCrossEntropy(toTensor(ys), this.predict(xs));
  }

  private predict(xs: Matrix): tf.Tensor {
    return this.model.apply(toTensor(xs)) as tf.Tensor;
  }
}
