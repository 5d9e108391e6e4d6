export { toNdarray } from '../src/tensor/index.js';
export type { LogEntry } from '../src/training/log-entry.js';
