export * from './errors.js';
export * from './list-names.js';
export * from './options.js';
export * from './records.js';
export * from './secrets.js';
