export { aBinLimit, DEFAULT_MAX_BINS, distributionForm, distributionKind, sortedBinsOf } from './kind.js';
export * from './statistic.js';
export type * from './types.js';
