export { REGRESSION_FIGURES } from './snapshot.js';
export * from './statistic.js';
export type * from './types.js';
