export { REGRESSION_METRICS } from './snapshot.js';
export * from './statistic.js';
export type * from './types.js';
