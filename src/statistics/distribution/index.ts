export * from './statistic.js';
export type * from './types.js';
export { aBinLimit, DEFAULT_MAX_BINS, sharedBinsOf, type DistributionSummary } from './summary.js';
