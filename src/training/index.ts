export * from './batches.js';
export * from './data-set.js';
export type * from './log-entry.js';
