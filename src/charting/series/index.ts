export * from './align-runs.js';
export * from './clock.js';
export * from './page-ring.js';
export * from './point-series.js';
export * from './thinner.js';
export * from './timeline.js';
