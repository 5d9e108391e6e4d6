export * from './add-batch-axis.js';
export * from './assert-shape.js';
export * from './clamp-bounds.js';
export * from './fill.js';
export * from './shapes.js';
export type { ReduceOptions, VarianceOptions } from './read-reduction.js';
export * from './reductions.js';
