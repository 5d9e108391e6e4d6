export * from './correlation.js';
export * from './statistic.js';
export type * from './types.js';
