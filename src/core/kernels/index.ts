export * from './add-moments.js';
export * from './moment-table.js';
export * from './rescale.js';
export * from './rounding.js';
export * from './row-sorter.js';
export * from './softmax.js';
export * from './add-products.js';
export * from './sum-features.js';
