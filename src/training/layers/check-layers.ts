import { checkValue, isObject, type Rule } from '../../core/checks/index.js';
import type { Layers } from './types.js';

const isLayerStats = (layer: unknown): boolean =>
  isObject(layer) && Object.values(layer).every((stats) => stats === undefined || Object(stats).kind === 'moments');

export const isLayers = (layers: unknown): layers is Layers =>
  isObject(layers) && Object.values(layers).every(isLayerStats);

const summarizedLayers: Rule = {
  expected: 'what summarizeLayers gives',
  hasType: isLayers,
  hint: () => 'write layers: await summarizeLayers({name: {weights, gradients, activations}})',
};

export const checkLayers = (layers: unknown): void => checkValue('layers', layers, summarizedLayers);
