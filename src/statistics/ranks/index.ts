export * from './compare.js';
export * from './distances.js';
export * from './float32.js';
export * from './intervals.js';
export * from './p-values.js';
export * from './quantile.js';
export * from './sample.js';
