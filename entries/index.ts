export { toNdarray } from '../src/tensor/index.js';
export type { LogEntry } from '../src/training/log-entry.js';
export { batches } from '../src/training/index.js';
export type { Batch, BatchDtype, BatchDtypes, Batches, BatchOptions, DataSet } from '../src/training/index.js';
export * from './operators.js';
