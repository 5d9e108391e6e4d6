import {
  aName,
  checkOptions,
  checkValue,
  numberRule,
  shapeError,
  within,
  withinKey,
  type Rule,
  type Rules,
} from '../../core/checks/index.js';
import {
  isRecord,
  isTensor,
  locateElements,
  shapeText,
  type NestedArray,
  type StridedTensor,
  type TensorLike,
  type TypedArray,
} from '../../core/tensor/index.js';
import type { Moments } from '../../statistics/index.js';
import { isList } from '../read-all.js';
import { measureMoments, measureSaturation, whenReady, type Eventually } from './measure.js';
import type { Layers, LayerStats } from './types.js';

/** What `summarizeLayers` takes of one layer. Each field is optional, and takes one tensor or a list of them. */
export interface LayerTensors<Tensor = TensorLike> {
  /** A batch of the model's inputs, for a layer that multiplies them by its weights. Not ids for an embedding. */
  readonly inputs?: Tensor | readonly Tensor[];
  readonly weights?: Tensor | readonly Tensor[];
  readonly gradients?: Tensor | readonly Tensor[];
  /** The weights after the step, less those before it. */
  readonly updates?: Tensor | readonly Tensor[];
  /** The layer's outputs for a batch, after its activation. */
  readonly activations?: Tensor | readonly Tensor[];
  /** Such as `'relu'`. With `'tanh'`, `'sigmoid'` or their hard forms, saturation is measured. */
  readonly activation?: string;
  /** The axis of the units in `activations` and of the features in `inputs`. By default the last. */
  readonly featureAxis?: number;
}

const someTensors: Rule = { expected: 'a tensor or a list of tensors', hasType: isTensor };

const layerRules = (): Rules<LayerTensors> => ({
  inputs: someTensors,
  weights: someTensors,
  gradients: someTensors,
  updates: someTensors,
  activations: someTensors,
  activation: aName,
  featureAxis: numberRule('an integer', Number.isInteger),
});

const someLayers: Rule = { expected: 'a record of layers by name', hasType: isRecord };

/**
 * Makes the `layers` of a log entry, which `diagnose` reads, in a loop of your own. List the layers from the inputs to
 * the outputs. The tensors are read before the call returns, and none is kept or disposed.
 *
 * A TF.js tensor on a GPU is reduced there, and the result is then a promise: `await` it wherever that may be so. Its
 * means and standard deviations are within 1e-5 standard deviations of the exact ones, on a GPU that has float32.
 * TF.js's WebGL back end gives no `min` above 1e20, and no `max` below −1e20.
 *
 * @throws `ShapeError` for `activations` or `inputs` of rank 1 with no `featureAxis`.
 *
 * @example
 * ```ts
 * import { summarizeLayers } from 'rxjs-metrics';
 *
 * const { hidden } = summarizeLayers({ hidden: { activations: [[0, 1], [0, 3]], activation: 'relu' } });
 * console.log(...hidden.activations!.mean.data); // → 0 2
 * ```
 */
export function summarizeLayers(
  layers: Readonly<Record<string, LayerTensors<TypedArray | NestedArray | StridedTensor>>>,
): Layers;
export function summarizeLayers(layers: Readonly<Record<string, LayerTensors>>): Layers | Promise<Layers>;
export function summarizeLayers(layers: Readonly<Record<string, LayerTensors>>): Eventually<Layers> {
  return within('summarizeLayers', () => {
    checkValue('layers', layers, someLayers);
    return eachField(layers, (layer, name) => withinKey(name, () => summarizeLayer(layer)));
  });
}

/** A record of each field's result, without those that are `undefined`. */
function eachField<Field, Result>(
  record: Readonly<Record<string, Field>>,
  convert: (field: Field, key: string) => Eventually<Result> | undefined,
): Eventually<Record<string, Result>> {
  const started = Object.entries(record).flatMap(([key, field]) => {
    const result = convert(field, key);
    return result === undefined ? [] : [whenReady([result], ([ready]) => [key, ready] as const)];
  });
  return whenReady(started, (entries) => Object.fromEntries(entries));
}

const listOf = (tensors: unknown): unknown[] => (isList(tensors) ? tensors : [tensors]);

function summarizeLayer(layer: LayerTensors): Eventually<LayerStats> {
  checkValue('the layer', layer, { expected: 'an object such as {weights, gradients}', hasType: isRecord });
  checkOptions(layer, layerRules());
  const { inputs, weights, gradients, updates, activations, activation, featureAxis } = layer;
  const fields = { inputs, weights, gradients, updates, activations, saturation: activation && activations };

  return eachField(fields, (field, name): Eventually<Moments> | undefined => {
    // `[]` is what a layer has for the weights that it lacks.
    if (!field || (Array.isArray(field) && field.length === 0)) return undefined;
    const tensors = listOf(field);
    return within(name, () => {
      if (name === 'saturation') return measureSaturation(tensors, activation!);
      if (name !== 'inputs' && name !== 'activations') return measureMoments(tensors, null);
      if (featureAxis === undefined) tensors.forEach(checkBatch);
      return measureMoments(tensors, featureAxis ?? -1);
    });
  });
}

function checkBatch(tensor: unknown): void {
  const { shape, dims } = tensor as { shape?: number[]; dims?: number[] };
  const lengths = shape ?? dims ?? locateElements(tensor).shape;
  if (lengths.length > 1) return;
  throw shapeError(
    `expected a batch of shape [samples, units], got ${shapeText(lengths)}; ` +
      'reshape the outputs of one unit to [samples, 1], or give featureAxis: 0 for one sample',
  );
}
