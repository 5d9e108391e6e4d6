import type { LayerTensors } from '../training/layers/index.js';
import type { ModelLayer, Tensor, Variable } from './model-layers.js';
import { replaceMethod } from './replace-method.js';

export interface Optimizer {
  applyGradients(gradients: readonly { name: string; tensor: Tensor | null }[]): void;
}

/** A shared layer is called several times in a step. */
interface Calls {
  readonly inputs: Tensor[];
  readonly outputs: Tensor[];
}

/**
 * Holds on to the tensors of one training step, until it is known whether they are wanted. That computes nothing.
 */
export class StepTensors {
  private readonly held: Tensor[] = [];
  private readonly calls = new Map<ModelLayer, Calls>();
  private readonly gradients = new Map<string, Tensor>();
  private readonly weightsBefore = new Map<Variable, Tensor>();
  /** Outputs with nothing of the model's inputs in them but what weights have made of those. */
  private readonly learned = new Set<Tensor>();
  /** The features of a flattened image are its channels, and not its pixels. */
  private readonly unflattened = new Map<Tensor, Tensor>();

  constructor(private readonly layers: readonly ModelLayer[]) {}

  /** Runs the step. The layers and the optimizer are observed only meanwhile, so no prediction or validation is seen. */
  observe<Result>(optimizer: Optimizer, step: () => Result): Result {
    const restores = this.layers.map((one) =>
      replaceMethod(one.layer, 'apply', (apply) => (inputs, options) => {
        const outputs = apply(inputs, options);
        this.addCall(one, [inputs].flat(), [outputs].flat());
        return outputs;
      }),
    );
    restores.push(
      replaceMethod(optimizer, 'applyGradients', (applyGradients) => (gradients) => {
        for (const { name, tensor } of gradients) if (tensor) this.gradients.set(name, this.share(tensor));
        for (const variable of this.layers.flatMap(({ variables }) => variables)) {
          if (this.gradients.has(variable.name)) this.weightsBefore.set(variable, this.share(variable));
        }
        applyGradients(gradients);
      }),
    );
    try {
      return step();
    } finally {
      for (const restore of restores) restore();
    }
  }

  /** For `summarizeLayers`, in the order that the layers ran. */
  byLayer(): Record<string, LayerTensors> {
    const isChannelsFirst = this.layers.some(({ layer }) => layer.dataFormat === 'channelsFirst');
    return Object.fromEntries(
      [...this.calls].map(([{ name, variables, activation }, { inputs, outputs }]) => {
        const trained = variables.filter((variable) => this.weightsBefore.has(variable));
        const before = trained.map((variable) => this.weightsBefore.get(variable)!);
        const featureAxis = isChannelsFirst && outputs[0].shape.length > 3 ? 1 : -1;
        const tensors: LayerTensors = {
          inputs: alike(inputs, featureAxis),
          weights: trained.length > 0 ? before : variables,
          gradients: trained.map((variable) => this.gradients.get(variable.name)!),
          updates: trained.map((variable, place) => this.own(variable.sub(before[place]))),
          activations: alike(outputs, featureAxis),
          activation,
          featureAxis,
        };
        return [name, tensors];
      }),
    );
  }

  dispose(): void {
    for (const tensor of this.held.splice(0)) tensor.dispose();
  }

  private addCall(layer: ModelLayer, inputs: Tensor[], outputs: Tensor[]): void {
    const fromData = inputs.find((input) => !this.learned.has(input));
    if (layer.variables.length > 0 || !fromData) for (const output of outputs) this.learned.add(output);
    else if (layer.isFlatten) this.unflattened.set(outputs[0], this.hold(fromData));
    if (!layer.isReported) return;

    const calls = this.calls.get(layer) ?? { inputs: [], outputs: [] };
    this.calls.set(layer, calls);
    // Any further outputs are a recurrent layer's states.
    calls.outputs.push(this.hold(outputs[0]));
    if (fromData?.dtype === 'float32' && layer.isSensitiveToScale)
      calls.inputs.push(this.unflattened.get(fromData) ?? this.hold(fromData));
  }

  private hold(tensor: Tensor): Tensor {
    return this.own(tensor.clone());
  }

  /** On wasm a clone is a copy, and this is none. It is not for the forward pass, whose tape would keep the tensor. */
  private share(tensor: Tensor): Tensor {
    return this.own(tensor.reshape([...tensor.shape]));
  }

  /** `kept` is all that `tf.keep` sets. */
  private own(tensor: Tensor): Tensor {
    tensor.kept = true;
    this.held.push(tensor);
    return tensor;
  }
}

/** The batches with as many units as the first: a shared layer with no weights may be used at several widths. */
function alike(tensors: readonly Tensor[], axis: number): Tensor[] {
  return tensors.filter(({ shape }) => shape.length > 1 && shape.at(axis) === tensors[0].shape.at(axis));
}
