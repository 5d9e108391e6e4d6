import { checkValue, isObject, type Rule } from '../../core/checks/index.js';

const isLayerStats = (layer: unknown): boolean =>
  isObject(layer) && Object.values(layer).every((stats) => stats === undefined || Object(stats).kind === 'moments');

const summarizedLayers: Rule = {
  expected: 'what summarizeLayers gives',
  hasType: (layers) => isObject(layers) && Object.values(layers).every(isLayerStats),
  hint: () => 'write layers: await summarizeLayers({name: {weights, gradients, activations}})',
};

export const checkLayers = (layers: unknown): void => checkValue('layers', layers, summarizedLayers);
