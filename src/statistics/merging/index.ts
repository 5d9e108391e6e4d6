export * from './combine-stats.js';
export * from './ledger.js';
export * from './backlog.js';
