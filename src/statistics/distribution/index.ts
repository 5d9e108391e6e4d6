export { aBinLimit, DEFAULT_MAX_BINS, distributionKind, sortedBinsOf } from './kind.js';
export * from './statistic.js';
export type * from './types.js';
