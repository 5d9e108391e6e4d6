export { innerEndOfKey, outerEndOfKey, valueOfKey } from './keys.js';
export { binsOf } from './snapshot.js';
export * from './statistic.js';
export type { Quantiles, QuantilesByType, SketchOptions } from './types.js';
