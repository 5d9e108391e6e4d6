export * from './combine-stats.js';
export * from './merged-total.js';
export * from './backlog.js';
