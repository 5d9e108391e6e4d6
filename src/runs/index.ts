export * from './compare-runs.js';
export * from './groups.js';
export * from './log-summary.js';
export * from './metric-names.js';
export * from './metric-summary.js';
export * from './purges.js';
export * from './repeats.js';
export * from './run-summary.js';
