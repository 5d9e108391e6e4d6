export * from './options.js';
export * from './statistic.js';
export type * from './types.js';
