export * from './batches.js';
export * from './data-set.js';
export * from './patience.js';
export * from './read-all.js';
export * from './read-number.js';
export * from './evaluation-total.js';
export * from './spikes.js';
