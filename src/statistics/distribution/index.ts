export * from './statistic.js';
export type * from './types.js';
export { aBinLimit, DEFAULT_MAX_BINS, sortedBinsOf, type DistributionSummary } from './summary.js';
