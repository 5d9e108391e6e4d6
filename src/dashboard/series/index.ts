// What the page needs. What only a recording needs of snapshots is in statistics/.
export * from './axis.js';
export * from './buckets.js';
export * from './csv.js';
export * from './format.js';
export * from './history.js';
export * from './metric-form.js';
export * from './name-filter.js';
export * from './points.js';
export * from './align-runs.js';
export * from './clock.js';
export * from './page-ring.js';
export * from './point-series.js';
export * from './thinner.js';
export * from './time-of-day.js';
