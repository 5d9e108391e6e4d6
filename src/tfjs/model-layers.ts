// What `watchLayers` knows of a TF.js `LayersModel`.
import type { DeviceTensor } from '../training/layers/device-moments.js';

export interface Tensor extends DeviceTensor {
  readonly dtype: string;
  kept?: boolean;
  reshape(shape: number[]): Tensor;
  clone(): Tensor;
  sub(other: DeviceTensor | number): Tensor;
  dataSync(): unknown;
}

export interface Variable extends Tensor {
  readonly name: string;
  assign(value: Tensor): void;
}

/** A recurrent layer has its activation in its `cell`, and a wrapper such as `Bidirectional` in its `layer`. */
interface Activated {
  readonly activation?: { getClassName?(): string };
  readonly cell?: Activated;
  readonly layer?: Activated;
}

export interface Layer extends Activated {
  readonly name: string;
  /** A model has these. */
  readonly layers?: readonly Layer[];
  readonly weights: readonly { read(): Variable }[];
  readonly dataFormat?: string;
  apply(inputs: Tensor | Tensor[], options?: object): Tensor | Tensor[];
  getClassName(): string | undefined;
}

/** A layer that is no model, with what stays the same throughout a run. */
export interface ModelLayer {
  readonly layer: Layer;
  /** Its own name, or its path where nested models have several layers of that name. */
  readonly name: string;
  readonly variables: readonly Variable[];
  readonly activation?: string;
  /** One that only rearranges, drops or joins values would repeat what the layer before it shows. */
  readonly isReported: boolean;
  /** Whether its outputs have the scale of its inputs, times its weights. Embedding and normalization take any. */
  readonly isSensitiveToScale: boolean;
  readonly isFlatten: boolean;
}

const PASSES_VALUES_ON =
  /^(InputLayer|Flatten|Reshape|Permute|RepeatVector|Masking|Rescaling|Resizing|CenterCrop|CategoryEncoding|Concatenate|Add|Average|Maximum|Minimum|Multiply|GaussianNoise|Random\w+|\w*(Dropout|Pooling|Padding|Cropping|UpSampling)(\dD)?)$/;
const TAKES_ANY_SCALE = /Embedding|Normalization/;

function activationOf({ activation, cell, layer }: Activated): string | undefined {
  const inner = cell ?? layer;
  return inner ? activationOf(inner) : activation?.getClassName?.();
}

/** Every layer once, those of nested models too. */
export function layersOf(model: Layer): ModelLayer[] {
  const paths = new Map<Layer, string>();
  function visit({ layers = [] }: Layer, prefix: string): void {
    for (const layer of layers) {
      if ('fit' in layer) visit(layer, `${prefix}${layer.name}/`);
      else if (!paths.has(layer)) paths.set(layer, prefix + layer.name);
    }
  }
  visit(model, '');
  const names = [...paths.keys()].map(({ name }) => name);

  return [...paths].map(([layer, path]) => {
    const className = layer.getClassName() ?? '';
    return {
      layer,
      name: names.indexOf(layer.name) === names.lastIndexOf(layer.name) ? layer.name : path,
      variables: layer.weights.map((weight) => weight.read()),
      activation: activationOf(layer),
      isReported: !PASSES_VALUES_ON.test(className),
      isSensitiveToScale: layer.weights.length > 0 && !TAKES_ANY_SCALE.test(className),
      isFlatten: className === 'Flatten',
    };
  });
}
