import { aPositiveInteger, checkOptions, checkValue, isObject, typeError, within } from '../core/checks/index.js';
import { summarizeLayers, type Layers } from '../training/layers/index.js';
import { layersOf, type Layer, type ModelLayer } from './model-layers.js';
import { replaceMethod } from './replace-method.js';
import { StepTensors, type Optimizer } from './step-tensors.js';

/** One batch in `every` gets `layers`: by default 20. */
export type WatchLayers = boolean | { readonly every?: number };

const DEFAULT_EVERY = 20;

/** A loss this many times the highest of the steps that were summarized has blown up. */
const JUMP = 10;

/** A loss may overflow a step or two before any layer does. */
const NON_FINITE_STEPS = 3;

interface Trainer extends Layer {
  /** A `Sequential` trains through this one. */
  readonly model?: Trainer;
  readonly optimizer: Optimizer;
  makeTrainFunction(): (batch: unknown) => unknown;
}

export function checkWatchLayers(option: unknown, model: object): void {
  if (option === undefined || option === false) return;
  checkValue('watchLayers', option, {
    expected: 'true, false or {every}',
    hasType: (value) => value === true || isObject(value),
  });
  if (option !== true) within('watchLayers', () => checkOptions(option, { every: aPositiveInteger }));
  if (typeof (model as Partial<Trainer>).makeTrainFunction !== 'function') {
    throw typeError('expected a TF.js LayersModel for watchLayers, got another kind of model; use summarizeLayers');
  }
}

/**
 * Looks inside a model during one `fit`. A blow-up spreads to every layer within a step or two, so each step's tensors
 * are held until its loss is known, and a step whose loss has blown up is summarized whether or not it was due.
 */
export class LayerWatcher {
  private readonly every: number;
  private readonly trainer: Trainer;
  private readonly layers: readonly ModelLayer[];
  private restore: (() => void) | undefined;
  private latest: StepTensors | undefined;
  private highestLoss = 0;
  private nonFiniteSteps = 0;

  /** Make it just before `fit` is called, and call `dispose` once that has settled. */
  constructor(model: object, option: Exclude<WatchLayers, false>) {
    this.every = (option === true ? undefined : option.every) ?? DEFAULT_EVERY;
    this.trainer = (model as Trainer).model ?? (model as Trainer);
    this.layers = layersOf(this.trainer);
    if (this.layers.some(({ variables }) => variables.some((variable) => typeof variable.sub !== 'function'))) {
      throw typeError(
        'watchLayers: expected tensors with methods such as sub(), got ones without; ' +
          "import '@tensorflow/tfjs-core/dist/public/chained_ops/register_all_chained_ops'",
      );
    }
    this.restore = replaceMethod(this.trainer, 'makeTrainFunction', (makeTrainFunction) => () => {
      // `fit` asks once. A `trainOnBatch` in one of its callbacks is no step of this run.
      this.restoreModel();
      const train = makeTrainFunction();
      return (batch) => {
        this.latest = new StepTensors(this.layers);
        return this.latest.observe(this.trainer.optimizer, () => train(batch));
      };
    });
  }

  /** Call it after each batch. */
  layersAt(step: number, loss: number): Layers | Promise<Layers> | undefined {
    const size = Math.abs(loss);
    const hasBlownUp = Number.isFinite(size)
      ? size > JUMP * this.highestLoss
      : this.nonFiniteSteps++ < NON_FINITE_STEPS;
    try {
      if (!this.latest || !(hasBlownUp || step % this.every === 0)) return undefined;
      if (size > this.highestLoss) this.highestLoss = size;
      return summarizeLayers(this.latest.byLayer());
    } finally {
      this.latest?.dispose();
    }
  }

  dispose(): void {
    this.restoreModel();
    this.latest?.dispose();
  }

  private restoreModel(): void {
    this.restore?.();
    this.restore = undefined;
  }
}
