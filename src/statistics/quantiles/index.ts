export * from './options.js';
export * from './quantile.js';
export * from './statistic.js';
export type { Quantiles, QuantilesOf, SketchOptions } from './types.js';
