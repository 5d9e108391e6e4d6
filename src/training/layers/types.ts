import type { Float64NdArray } from '../../core/tensor/index.js';
import type { Moments } from '../../statistics/index.js';

/** One layer at one training step. It is a record of ordinary snapshots, so it can be drawn, saved and merged. */
export type LayerStats = {
  /** By feature, where the layer takes the model's inputs. */
  readonly inputs?: Moments<Float64NdArray>;
  /** All its weights together, before the step. */
  readonly weights?: Moments<number>;
  /** A frozen layer has none. */
  readonly gradients?: Moments<number>;
  /** What the step added to the weights. */
  readonly updates?: Moments<number>;
  /** Its outputs, by unit or channel. */
  readonly activations?: Moments<Float64NdArray>;
  /** For a bounded activation: 1 for each output in the outer 5 % of its range, else 0. So `mean` is their share. */
  readonly saturation?: Moments<number>;
};

/** The layers of a model by name, from its inputs to its outputs. */
export type Layers = Readonly<Record<string, LayerStats>>;
