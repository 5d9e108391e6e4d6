export * from './compare.js';
export * from './distances.js';
export * from './intervals.js';
export * from './quantile.js';
